#!/usr/bin/env bash
# Train, tune and run one system with plain Moses commands.
#
#     bash run.sh baseline|aspect|backoff [OPTIONS FOR mert-moses.pl]
#
# Add +classes to the name, as in aspect+classes, for a second language model over word classes.
set -euo pipefail

# Absolute paths without spaces. `factorize moses-config` fills them in.
moses=/path/to/mosesdecoder
work=/path/to/work
prepared=/path/to/prepared
language=fr
# The same without a region: fr for fr-CA.
detokenizer_language=fr
lm_text=$prepared/train.$language
# Word links of the training pairs, in this file plus .grow-diag-final-and
alignment=$work/aligned
# A target word and its class on each line. Any other word is of the class c0.
classes=$work/classes

system=${1:-}
# The target's factors: the word, and perhaps its class.
if [[ $system == *+classes ]]; then output=0,1; else output=0; fi
case ${system%+classes} in
  baseline)
    kind=""
    factors=(--alignment-factors 0-0 --translation-factors "0-$output" --reordering-factors 0-0) ;;
  aspect)
    # The word and its label together choose the translation. Without these flags, training
    # succeeds and ignores the label.
    kind=.factored
    factors=(--alignment-factors 0-0 --translation-factors "0,1-$output" --reordering-factors 0-0) ;;
  backoff)
    # As aspect, but a phrase never seen with these labels falls back to a table of bare words.
    kind=.factored
    factors=(--alignment-factors 0-0 --translation-factors "0,1-$output+0-$output"
             --reordering-factors 0-0 --decoding-steps t0:t1 --decoding-graph-backoff "0 1") ;;
  *)
    echo "usage: $0 baseline|aspect|backoff[+classes] [options for mert-moses.pl]" >&2
    exit 2 ;;
esac
shift

fail() { echo "$0: $1" >&2; exit 1; }
train=$prepared/train$kind
# Moses would lose or mispair sentences in silence.
for file in "$train.$language" "$alignment.grow-diag-final-and"; do
  [ "$(wc -l < "$file")" -eq "$(grep -c '' "$train.en")" ] ||
    fail "$file needs one line, with its newline, for each line of $train.en"
done
[ ! -e "$work/$system" ] || fail "remove $work/$system first, or Moses would reuse its old files"
mkdir -p "$work/$system/model"
cd "$work/$system"

"$moses/bin/lmplz" --order 3 --memory 1G --temp_prefix . --discount_fallback < "$lm_text" > lm.arpa
"$moses/bin/build_binary" lm.arpa lm.bin
models=(--lm "0:3:$PWD/lm.bin:8")

if [[ $system == *+classes ]]; then
  with_classes() {
    awk 'NR == FNR { class[$1] = $2; next }
         { for (i = 1; i <= NF; i++) $i = $i "|" ($i in class ? class[$i] : "c0"); print }' \
      "$classes" "$1"
  }
  with_classes "$train.$language" > "train.$language"
  ln -s "$train.en" train.en
  train=$PWD/train
  with_classes "$lm_text" | sed 's/[^ |]*|//g' |
    "$moses/bin/lmplz" --order 6 --memory 1G --temp_prefix . --discount_fallback --prune 0 0 0 1 \
      > classes.arpa
  "$moses/bin/build_binary" classes.arpa classes.bin
  models+=(--lm "1:6:$PWD/classes.bin:8")
fi

# Step 4 is the first after word alignment, so GIZA++ is not needed.
"$moses/scripts/training/train-model.perl" --first-step 4 --root-dir . --corpus "$train" \
  --f en --e "$language" --alignment-file "$alignment" --alignment-stem "$PWD/corpus" \
  --alignment grow-diag-final-and --reordering msd-bidirectional-fe \
  "${models[@]}" "${factors[@]}"

search="-search-algorithm 1 -cube-pruning-pop-limit 400 -stack 400 -threads ${THREADS:-1}"
"$moses/scripts/training/mert-moses.pl" "$prepared/tune$kind.en" "$prepared/tune.$language" \
  "$moses/bin/moses" model/moses.ini --working-dir "$PWD/tuning" --decoder-flags "$search" "$@"
[ -e tuning/run2.out ] || fail "MERT stopped at once: tuning/moses.ini has the untuned weights"

"$moses/scripts/training/filter-model-given-input.pl" filtered tuning/moses.ini "$prepared/test$kind.en"
"$moses/bin/moses" -config filtered/moses.ini < "$prepared/test$kind.en" > test.tokens
"$moses/scripts/recaser/detruecase.perl" < test.tokens |
  "$moses/scripts/tokenizer/detokenizer.perl" -l "$detokenizer_language" > "test.$language"
