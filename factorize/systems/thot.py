"""Training, tuning and translating with Thot, to which `word|LABEL` is one more word."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, starmap, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from factorize.errors import FactorizeError, import_extra
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.jobs.store import step_version
from factorize.labels import NULL
from factorize.systems.delivery import WALL
from factorize.systems.engine import (
    Call,
    CorpusSide,
    Model,
    SearchSettings,
    SharedData,
    Step,
    WholeVerbs,
    call,
)
from factorize.systems.notation import parse_links
from factorize.systems.phrases import (
    BARS,
    MAX_PHRASE_LENGTH,
    bare,
    phrases_in,
    substitute_labellings,
)
from factorize.systems.progress import report_progress
from factorize.systems.settings import refuse_windows
from factorize.systems.tense_score import TenseTable, labellings_in
from factorize.systems.texts import pieces
from factorize.systems.tuning import Candidates, save_best, weight_lines
from factorize.systems.verb_roles import source_verbs
from factorize.systems.whole_verbs import COMPLETION_SCORE, Candidate, Chooser
from factorize.systems.written import cut_short, require_room, require_whole_lines
from factorize.text.escaping import split_tokens

# Thot finds a model's files by their common prefix.
LM_FOLDER, MODEL_FOLDER = "counts", "tables"
LM, MODEL = f"{LM_FOLDER}/lm", f"{MODEL_FOLDER}/model"
_PHRASES = "model.ttable"
_SETTINGS = {
    "lambda": "0.7 0.7",
    "srcsegmlentable": "Uniform",
    "trgcutstable": "0.999",
    "trgsegmlentable": "Geometric",
}
_ORDER = 3
_LEXICON_PASSES = 4
_MAX_TRANSLATIONS = 20

# Word penalty, language model, target segment length, jump, source segment length, the two
# phrase models. An eighth, for sentence length, stays off.
UNTUNED = [1.0] * 7
# Thot returns nothing for a sentence of 200 tokens, and slows down well before that.
PIECE_TOKENS = 100
_CANDIDATES = 100
_SENTENCES_BETWEEN_REPORTS = 100
# Thot scales a phrase's counts to sum to 1, which undoes the tense score if all its translations
# have a wrong tense. So a phrase loses those that score below this, if its words can do without it.
_LEAST_TENSE_FACTOR = 0.01
# Thot ignores an entry whose count is below a millionth.
_LEAST_COUNT = 1e-4

# The search settings of SIL's own toolkit, sil-machine.
_WORDS_SKIPPED = 0  # so phrases are translated in their order
_WORST_OPTION_KEPT = 0.4  # a translation's probability, as a share of that of the phrase's best
_LONGEST_SOURCE_PHRASE = 10
_GREATEST_LENGTH_DIFFERENCE = 2  # between a phrase and its translation, in words
_TRANSLATION_AND_DISTORTION_HEURISTIC = 6  # estimates the cost of the words not yet translated
_STACK_SIZE = 10


@dataclass(frozen=True)
class Thot:
    search: SearchSettings

    def require_installed(self) -> None:
        refuse_windows()
        import_extra("thot", extra="thot", needed_for="--engine thot")

    def require_decoder(self) -> None:
        self.require_installed()

    def training_folder(self, folder: Path) -> Path:
        return folder.resolve()

    def check_weights(self, weights: Path) -> None:
        read_weights(weights)

    def language_model(self, shared: SharedData) -> Path:
        return shared.folder / "lm" / LM_FOLDER

    def shared_steps(self, shared: SharedData) -> list[Step]:
        if shared.users_lm:
            raise FactorizeError(
                "--lm needs Moses, since Thot cannot read KenLM's models. "
                "Give the text itself to `factorize prepare --monolingual`."
            )
        lm = self.language_model(shared)
        return [Step(lm.parent, [call(count_ngrams, shared.lm_texts)], [lm.name])]

    def class_model(self, folder: Path, shared: SharedData) -> None:
        """Thot takes one language model only."""

    def weighs_word_classes(self, weights: Path) -> bool:
        return False

    def train(self, folder: Path, shared: SharedData, source: CorpusSide) -> Step:
        corpus = source["train"], shared.target["train"], shared.links
        training = train if source.factors == 1 else train_labelled
        action = call(training, *corpus, [source["tune"], source["test"]])
        return Step(folder, [action], [MODEL_FOLDER])

    def train_unfiltered(self, folder: Path, shared: SharedData, source: CorpusSide) -> Step:
        corpus = source["train"], shared.target["train"], shared.links
        return Step(folder, [call(train, *corpus, None)], [MODEL_FOLDER])

    def tune(self, folder: Path, model: Model, source: Path, reference: Path, seed: int) -> Step:
        preparing, folders, text = _decoder_inputs(model, source)
        effort = self.search.tune_size, self.search.iterations
        tuning = call(tune, folders, text, reference, *effort, seed)
        return Step(folder, [*preparing, tuning], ["weights"])

    def translate(self, folder: Path, model: Model, weights: Path, text: Path) -> Step:
        preparing, folders, source = _decoder_inputs(model, text)
        whole_verbs = model.tense.whole_verbs if model.tense else None
        decoding = call(translate, folders, weights, source, whole_verbs)
        return Step(folder, [*preparing, decoding], ["tokens"])


def _decoder_inputs(model: Model, text: Path) -> tuple[list[Call], list[Path], str | Path]:
    """Give the actions that must come first, the folders to link to, and the text to read."""
    if model.backoff:
        raise FactorizeError("back-off needs true factors, so it needs --engine moses.")
    tables = model.tables / MODEL_FOLDER
    if not model.tense:
        return [], [model.lm, tables], text
    tense = model.tense
    arguments = tables, tense.table, tense.weight, text, "input"
    lm_for_completions = model.lm if tense.whole_verbs else None
    scoring = call(apply_tense_score, *arguments, tense.whole_verbs, lm_for_completions)
    return [scoring], [model.lm], "input"


def count_ngrams(texts: list[Path]) -> None:
    """Count the 3-grams of the target text."""
    counts: Counter[tuple[str, ...]] = Counter()
    seen: set[str] = set()
    for line in chain.from_iterable(map(read_lines, texts)):
        words = ["<s>"]
        for word in split_tokens(line):
            # Each word's first use stands for the words that the model will not know.
            words.append(word if word in seen else "<unk>")
            seen.add(word)
        words.append("</s>")
        counts[()] += len(words)
        for order in range(1, _ORDER + 1):
            counts.update(zip(*(words[start:] for start in range(order)), strict=False))
    # A line has an n-gram, the count of its history, and its own count.
    ngrams = sorted(filter(None, counts), key=len)
    lines = (f"{' '.join(ngram)} {counts[ngram[:-1]]} {counts[ngram]}" for ngram in ngrams)
    write_lines(Path(LM), lines)
    # The order, then 3 buckets of history counts, 10 wide, each with its interpolation weight.
    write_lines(Path(f"{LM}.weights"), [f"{_ORDER} 3 10" + " 0.5" * 3 * _ORDER])
    write_lines(Path(f"{LM}.wp"), ["unused"])  # for word prediction; Thot requires the file


def _giza_lines(source: Path, target: Path, links: Path) -> Iterator[str]:
    """Write the links as GIZA++ does, with our target as the source: Thot's model is inverse."""
    for source_line, target_line, link_line in read_aligned(source, target, links):
        words = split_tokens(target_line)
        linked: list[list[str]] = [[] for _ in words]
        for i, j in parse_links(link_line):
            linked[j].append(str(i + 1))
        entries = (f"{word} ({{ {' '.join(to)} }})" for word, to in zip(words, linked, strict=True))
        yield from ("# 1", source_line, " ".join(["NULL ({ })", *entries]))


def _train_lexicon(source: Path, target: Path, prefix: str) -> None:
    import thot

    model = thot.alignment.FastAlignModel()
    for pair in read_aligned(source, target):
        model.add_sentence_pair(*map(split_tokens, pair))
    model.start_training()
    for done in range(_LEXICON_PASSES):
        report_progress("learning a lexicon", done / _LEXICON_PASSES)
        model.train()
    model.end_training()
    _save_lexicon(model, prefix)


def _save_lexicon(model: Any, prefix: str) -> None:
    """Save a lexicon, and load it again to see that it is whole."""
    import thot

    def last_entries(lexicon: Any) -> object:
        """Thot stops writing a file at the first failure, so a cut one lacks its end."""
        sizes = lexicon.src_vocab_size, lexicon.trg_vocab_size
        words = lexicon.get_src_word(sizes[0] - 1), lexicon.get_trg_word(sizes[1] - 1)
        known = filter(None, map(lexicon.get_translations, reversed(range(sizes[0]))))
        return sizes, words, next(known, None), lexicon.alignment_log_prob(1, 2, 2, 1)

    saved = thot.alignment.FastAlignModel()
    is_loaded = model.print(prefix) and saved.load(prefix)
    require_room(Path(prefix).parent)
    if not is_loaded or last_entries(saved) != last_entries(model):
        raise cut_short(f"the lexicon {prefix}")
    require_whole_lines(Path(f"{prefix}.size_counts"))


def train(source: Path, target: Path, links: Path, texts: list[Path] | None) -> None:
    """Train the lexicons and the phrase table. Given texts, keep only the phrases in them."""
    import thot

    Path(MODEL_FOLDER).mkdir()
    _train_lexicon(source, target, f"{MODEL}_invswm")
    _train_lexicon(target, source, f"{MODEL}_swm")
    write_lines(Path("giza"), _giza_lines(source, target, links))
    parameters = thot.translation.PhraseExtractParameters()
    parameters.max_target_phrase_length = MAX_PHRASE_LENGTH
    model = thot.translation.PhraseModel()
    report_progress("extracting phrases")
    model.build("giza", parameters, pseudo_ml=False)
    report_progress("saving phrases")
    if not model.print_phrase_table("table", n=_MAX_TRANSLATIONS):
        raise cut_short("the phrase table")
    require_room(Path())
    require_whole_lines(Path("table"))
    rows = _usable_rows(Path("table"), texts) if texts else read_lines(Path("table"))
    write_lines(Path(f"{MODEL}.ttable"), rows)
    for suffix, setting in _SETTINGS.items():
        write_lines(Path(f"{MODEL}.{suffix}"), [setting])


@step_version(2)
def train_labelled(source: Path, target: Path, links: Path, texts: list[Path]) -> None:
    """Train on labelled words, and keep the texts' phrases with whatever labels they were seen.

    It is apart from `train` so that its version redoes only the tables of labelled words.
    """
    train(source, target, links, texts)


def _usable_rows(table: Path, texts: Sequence[str | Path]) -> Iterator[str]:
    usable = set(map(bare, phrases_in(texts)))
    with table.open("rb") as rows:
        kept = (row for row in rows if bare(row.split(BARS, 2)[1]) in usable)
        yield from (row.decode().rstrip("\n") for row in kept)


class _Entry(NamedTuple):
    """A row of the phrase table, without its source."""

    target: bytes
    target_count: float
    pair_count: float

    def row(self, source: bytes) -> str:
        pair = BARS.join([self.target, source]).decode()
        return f"{pair} ||| {self.target_count} {self.pair_count}"


def _entries_for(text: str | Path, tables: Path) -> dict[bytes, list[_Entry]]:
    """Read the entries of the text's phrases, by source phrase, whatever labels that has."""
    entries = defaultdict(list)
    for row in _usable_rows(tables / _PHRASES, [text]):
        target, source, counts = row.encode().split(BARS)
        entries[source].append(_Entry(target, *map(float, counts.split())))
    return dict(entries)


def _select_phrases(tables: Path, text: str | Path) -> None:
    """Make a model in this folder for the text, in which no label makes a known word unknown."""
    entries, phrases = _entries_for(text, tables), phrases_in([text])
    labellings: dict[bytes, dict[bytes, list[_Entry]]] = defaultdict(dict)
    for source, translations in entries.items():
        labellings[bare(source)][source] = translations
    for phrase, substitute in substitute_labellings(phrases, labellings.__getitem__):
        entries[phrase] = entries[substitute]
    usable = (source for source in entries if source in phrases)
    _replace_phrases(tables, (entry.row(source) for source in usable for entry in entries[source]))


def _replace_phrases(tables: Path, rows: Iterable[str]) -> None:
    """Make a model in this folder that has these phrases, and links to the rest of `tables`."""
    write_lines(Path(f"{MODEL}.ttable"), rows)
    for file in tables.iterdir():
        if file.suffix != ".ttable":
            Path(MODEL_FOLDER, file.name).symlink_to(file)


def _vocabulary(lm: Path) -> set[str]:
    """List the words that the language model knows. Its file starts with them."""
    rows = map(split_tokens, read_lines(lm / Path(LM).name))
    return {row[0] for row in takewhile(lambda row: len(row) == 3, rows)}


@step_version(2)
def apply_tense_score(
    tables: Path,
    tenses: Path,
    weight: float,
    text: Path,
    output: str,
    whole_verbs: WholeVerbs | None = None,
    lm: Path | None = None,
) -> None:
    """Copy the tables for a labelled text, with each count multiplied by its tense score.

    Thot takes no further feature. Only verbs keep their labels, so that its lexicons know the rest.
    """
    write_lines(Path(output), (line.replace(f"|{NULL}", "") for line in read_lines(text)))
    labellings = labellings_in(output)
    scores, entries = TenseTable(tenses, labellings), _entries_for(output, tables)
    chooser = Chooser.load(whole_verbs) if whole_verbs else None
    # The language model finds an unknown word likelier than most, so it would choose a rare `avez`.
    vocabulary = _vocabulary(lm) if lm else set()

    def scored(phrase: bytes, source: bytes) -> dict[_Entry, float]:
        known = {entry.target for entry in entries[source]}
        completed = {
            entry._replace(target=whole): COMPLETION_SCORE
            for entry in entries[source]
            for whole in (chooser.completions(phrase, entry.target) if chooser else ())
            if whole not in known and whole.partition(b" ")[0].decode() in vocabulary
        }
        return {entry: scores.score(phrase, entry.target) for entry in entries[source]} | completed

    def rows(phrase: bytes, source: bytes) -> Iterator[str]:
        tense_scores = scored(phrase, source)
        words = source.split()
        # Without this phrase a word would be left in English, so its best tense must do.
        is_needed = len(words) == 1 or not all(word in entries for word in words)
        best = max(tense_scores.values()) if is_needed else 1
        for entry, score in tense_scores.items():
            factor = (score / best) ** weight
            if is_needed or factor >= _LEAST_TENSE_FACTOR:
                count = max(_LEAST_COUNT, entry.pair_count * factor)
                yield entry._replace(pair_count=count).row(phrase)

    phrases = ((phrase, source) for source in entries for phrase in labellings[source])
    _replace_phrases(tables, chain.from_iterable(starmap(rows, phrases)))


def _load(folders: list[Path], text: str | Path) -> Any:
    """Load the language model, and the tables that the text needs."""
    import thot

    lm, *tables = folders  # there are no tables if `apply_tense_score` has written them already
    Path(lm.name).symlink_to(lm)
    for folder in tables:
        _select_phrases(folder, text)
    model = thot.translation.SmtModel(thot.alignment.AlignmentModelType.FAST_ALIGN)
    if not (model.load_translation_model(MODEL) and model.load_language_model(LM)):
        raise FactorizeError(f"Thot cannot load the model beside {lm}.")
    model.non_monotonicity = _WORDS_SKIPPED
    model.w = _WORST_OPTION_KEPT
    model.a = _LONGEST_SOURCE_PHRASE
    model.e = _GREATEST_LENGTH_DIFFERENCE
    model.heuristic = _TRANSLATION_AND_DISTORTION_HEURISTIC
    return model


def _decoder(model: Any, weights: Sequence[float]) -> Any:
    import thot

    model.weights = [*weights, 0.0]
    decoder = thot.translation.SmtDecoder(model)
    decoder.s = _STACK_SIZE
    decoder.is_breadth_first = True
    return decoder


def _batches(
    sentences: list[str], task: str, passes_done: int = 0, passes: int = 1
) -> Iterator[list[str]]:
    """Hand out the sentences a few at a time, and report the progress of all passes over them."""
    for start in range(0, len(sentences), _SENTENCES_BETWEEN_REPORTS):
        report_progress(task, (passes_done + start / len(sentences)) / passes)
        yield sentences[start : start + _SENTENCES_BETWEEN_REPORTS]


def _words(translation: Any) -> str:
    """Join the translation's words, less the label of any unknown word, which Thot copies."""
    return " ".join(token.partition("|")[0] for token in translation.target)


def _candidate(translation: Any) -> Candidate:
    """Thot counts source words from 1, and gives the end of each phrase in the target."""
    sources = (range(first - 1, last) for first, last in translation.source_segmentation)
    targets = starmap(range, pairwise([0, *translation.target_segment_cuts]))
    return Candidate(split_tokens(_words(translation)), list(zip(sources, targets, strict=True)))


def _with_whole_verbs(
    decoder: Any, batches: Iterable[list[str]], whole_verbs: WholeVerbs
) -> Iterator[str]:
    chooser = Chooser.load(whole_verbs)
    for batch in batches:
        lists = decoder.translate_n_batch(batch, whole_verbs.n_best)
        for sentence, found in zip(batch, lists, strict=True):
            verbs = source_verbs(split_tokens(sentence))
            yield " ".join(chooser.best(verbs, map(_candidate, found)))


def read_weights(path: Path) -> list[float]:
    """Read a file that `tune` wrote."""
    try:
        weights = list(map(float, weight_lines(path)))
    except ValueError:
        weights = []
    if len(weights) != len(UNTUNED) or not all(map(math.isfinite, weights)):
        raise FactorizeError(
            f"{path}: Thot's weights are {len(UNTUNED)} numbers, one a line. "
            "Give a file tuning/baseline-N/weights from an experiment with Thot."
        )
    return weights


@step_version(3)
def translate(
    folders: list[Path], weights: Path, source: str | Path, whole_verbs: WholeVerbs | None = None
) -> None:
    """Translate with Thot."""
    model = _load(folders, source)  # the decoder does not keep it alive
    decoder = _decoder(model, read_weights(weights))
    # Thot keeps the phrases in their order, so it needs no walls.
    lines = [pieces(line.replace(WALL, ""), PIECE_TOKENS) for line in read_lines(Path(source))]
    sentences = [piece for line in lines for piece in line]
    batches = _batches(sentences, "decoding")
    done: Iterator[str]
    if whole_verbs:
        done = _with_whole_verbs(decoder, batches, whole_verbs)
    else:
        done = (_words(best) for batch in batches for best in decoder.translate_batch(batch))
    write_lines(Path("tokens"), (" ".join(islice(done, len(line))) for line in lines))


def tune(
    folders: list[Path], source: str | Path, reference: Path, size: int, iterations: int, seed: int
) -> None:
    """Tune Thot's weights for BLEU, on the n-best lists of all iterations so far."""
    pairs = islice(read_aligned(Path(source), reference), size)
    usable = [pair for pair in pairs if len(pieces(pair[0], PIECE_TOKENS)) == 1]
    if not usable:
        raise FactorizeError(f"no sentence of the tuning set has 1 to {PIECE_TOKENS} tokens.")
    sentences, references = map(list, zip(*usable, strict=True))
    model, candidates = _load(folders, source), Candidates(references)
    tried, outputs = [UNTUNED], []
    for iteration in range(1, iterations + 1):
        weights = tried[-1]
        decoder = _decoder(model, weights)
        lists = [
            found
            for batch in _batches(sentences, "tuning", iteration - 1, iterations)
            for found in decoder.translate_n_batch(batch, _CANDIDATES)
        ]
        outputs.append([_words(found[0]) if found else "" for found in lists])
        for number, found in enumerate(lists):
            for translation in found:
                unweighted = translation.score_components[: len(weights)]
                candidates.add(number, _words(translation), unweighted)
        if iteration < iterations:
            # Only the word penalty can reward: the search needs the other scores to be costs.
            bounds = [(-3.0, 3.0)] + [(0.0, 2.0)] * (len(UNTUNED) - 1)
            tried.append(candidates.best_weights(weights, bounds, seed))
    save_best([list(map(str, row)) for row in tried], outputs, references, Path("weights"))
