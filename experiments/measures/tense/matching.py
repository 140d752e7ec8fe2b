"""How many English verbs are matched with a verb of the translation, and how often rightly.

wmt14-tenses.tsv has model labels: the line, the main verb's position among its Moses tokens, and
the tense that translates it in the reference, or `none` if no verb does.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from experiments.data import UN_HELD_OUT, lines_of
from experiments.results import publish
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.labelling.source_verbs import label_source
from factorize.tenses import LANGUAGES, target_language
from factorize.tenses.translations import EnglishVerb, SentencePair, translated_by
from factorize.text.tokenizer import tokenizer_for

LABELS = Path(__file__).with_name("wmt14-tenses.tsv")
WMT14 = ("system-outputs/wmt14-en-fr/src.en", "system-outputs/wmt14-en-fr/ref.fr")
FIRST_LINE, LAST_LINE = 501, 1000

Figure = tuple[str, str, int, int]  # the text, what is counted, the count and the total


def found_tenses(
    english: Sequence[str], target: Sequence[str], code: str, first_line: int = 1
) -> dict[tuple[int, int], str | None]:
    """Each verb's tense by its line and position, found as `compare` finds the reference's."""
    sentences = zip(label_source(english, "source"), target, strict=True)
    pairs = {
        line: SentencePair(
            sentence.tokens,
            tokenizer_for(code).tokenize(translation),
            [EnglishVerb(verb.indices, verb.head) for verb in sentence.verbs],
        )
        for line, (sentence, translation) in enumerate(sentences, first_line)
        if sentence.verbs
    }
    found = translated_by(list(pairs.values()), target_language(code), learn_from=len(pairs))
    return {
        (line, verb.head): match.tense if match else None
        for line, matches in zip(pairs, found, strict=True)
        for verb, match in zip(pairs[line].verbs, matches, strict=True)
    }


def _un_figures() -> Iterator[Figure]:
    for code in LANGUAGES:
        target = lines_of(UN_HELD_OUT.removesuffix("en") + code)
        found = found_tenses(lines_of(UN_HELD_OUT), target, code)
        text = f"Held-out UN text, {target_language(code).name}"
        yield text, "Verbs that were matched", sum(map(bool, found.values())), len(found)


def _wmt14_figures() -> Iterator[Figure]:
    english, french = (lines_of(name)[FIRST_LINE - 1 : LAST_LINE] for name in WMT14)
    found = found_tenses(english, french, "fr", FIRST_LINE)
    rows = [line.split("\t") for line in read_lines(LABELS)][1:]
    labelled = [
        (tense, found[int(line), int(head)])
        for line, head, tense in rows
        if (int(line), int(head)) in found
    ]
    matched = [(wanted, given) for wanted, given in labelled if given]
    ((commonest, times),) = Counter(wanted for wanted, _ in matched).most_common(1)
    text = "WMT14, French"
    yield text, "Verbs that were matched", sum(map(bool, found.values())), len(found)
    yield text, "Labelled verbs that were matched", len(matched), len(labelled)
    yield text, "Of those, in the right tense", sum(a == b for a, b in matched), len(matched)
    yield text, f"Trivial: always {commonest}", times, len(matched)


def main() -> None:
    cells = [
        [text, name, f"{count}/{total}", f"{count / total:.1%}"]
        for text, name, count, total in (*_un_figures(), *_wmt14_figures())
    ]
    publish("tense", "matching", Table("", ["Text", "Measure", "Verbs", "Share"], cells))


if __name__ == "__main__":
    main()
