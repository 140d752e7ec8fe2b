"""The systems that an experiment can compare with the baseline, and the labels that they read.

The functions that run as steps import their tools late, so that planning does not wait for them.
"""

import random
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from factorize.errors import FactorizeError
from factorize.evaluation.texts import RESERVED_NAMES
from factorize.formats.files import write_lines
from factorize.formats.lines import in_batches, read_aligned, read_lines
from factorize.jobs.store import step_version
from factorize.labelling.factors.moses import split_factors
from factorize.labels import NULL
from factorize.preparation.manifest import SPLITS
from factorize.systems.texts import checked_factored_lines
from factorize.tenses import target_language
from factorize.text.escaping import split_tokens

if TYPE_CHECKING:
    from factorize.tenses.predictor import TenseSettings

BASELINE = "baseline"
ASPECT = "aspect"
TENSE = "tense"
SHUFFLED = "shuffled"
ORACLE = "oracle"
ORACLE_TENSE = "oracle-tense"
CONTROLS = (SHUFFLED, ORACLE, ORACLE_TENSE)  # no labeller could give their labels to new text
_BACKOFF = "+backoff"
_SHARES_WEIGHTS = "shared-weights"
_BUILT_IN_NAMES = (BASELINE, ASPECT, "backoff", _SHARES_WEIGHTS, *CONTROLS)


@dataclass(frozen=True)
class System:
    name: str
    labels: str  # whose source text it reads
    backoff: bool = False
    tuned: bool = False  # else each run borrows the weights of the baseline's run
    # It has the baseline's table and a tense score, in place of a table of labelled words.
    scores_tense: bool = False

    @property
    def is_oracle(self) -> bool:
        return self.labels in (ORACLE, ORACLE_TENSE)


def choose_systems(
    names: Iterable[str], variants: Collection[str] = (), *, tune_all: bool = False
) -> list[System]:
    """List the baseline, then the named systems, then any variant that is not among them."""
    for variant in variants:
        is_taken = variant in (*_BUILT_IN_NAMES, *RESERVED_NAMES)
        if is_taken or not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", variant):
            raise FactorizeError(
                f"--variant {variant}: name it with up to 40 small letters, digits and hyphens, "
                f"and not {', '.join(RESERVED_NAMES)} or the name of a built-in system."
            )
    systems = [_system(name, variants, tune_all) for name in dict.fromkeys([BASELINE, *names])]
    unused = [name for name in variants if all(system.labels != name for system in systems)]
    return systems + [_system(name, variants, tune_all) for name in unused]


def _system(name: str, variants: Collection[str], tune_all: bool) -> System:
    if name in (BASELINE, ASPECT):
        return System(name, name, tuned=True)
    if name == _SHARES_WEIGHTS:
        return System(name, ASPECT)
    if name in (TENSE, ORACLE_TENSE) and name not in variants:
        return System(name, name, tuned=tune_all, scores_tense=True)
    labels = ASPECT if name == "backoff" else name.removesuffix(_BACKOFF)
    if labels in (ASPECT, *CONTROLS, *variants):
        return System(name, labels, backoff=name != labels, tuned=tune_all)
    if labels == TENSE:
        raise FactorizeError(f"--system {name}: tense has every phrase, so it needs no back-off.")
    known = ", ".join(dict.fromkeys([TENSE, *_BUILT_IN_NAMES, *variants]))
    raise FactorizeError(f"--system {name}: no such system. Choose from {known}.")


@dataclass(frozen=True)
class VerbTools:
    """How the verbs of each side are found."""

    language: str
    tagger: str = "builtin"
    tagger_model: str | None = None
    tagger_sha256: str = ""  # part of a step's inputs, so that a changed tagger runs it again

    def tense_settings(self) -> "TenseSettings":
        from factorize.tenses.predictor import TenseSettings

        return TenseSettings(self.language, self.tagger, self.tagger_model)


@step_version(4)
def project_split(
    source: Path, target: Path, tools: VerbTools, jobs: int, shards: str, output: str
) -> None:
    """Label each verb with the tense and the position of its translation in the reference.

    The folder `shards` lies outside the step's own, so that a stopped run resumes from it.
    """
    from factorize.jobs.workers import local_workers
    from factorize.tenses.predictor import project_tenses

    settings = tools.tense_settings()
    pairs = ((english, translation) for english, translation in read_aligned(source, target))
    with local_workers(jobs) as workers:
        write_lines(Path(output), project_tenses(pairs, settings, Path(shards), workers))
    shutil.rmtree(shards, ignore_errors=True)


def keep_tenses(projected: list[Path]) -> None:
    """Label each split with the tenses of its references."""

    def without_positions(line: str) -> str:
        return " ".join(token.rpartition("|")[0] for token in split_tokens(line))

    for split, text in zip(SPLITS, projected, strict=True):
        write_lines(Path(split), map(without_positions, read_lines(text)))


@step_version(2)
def learn_predictor(
    projected: Path, tools: VerbTools, model: str, summary: str, balance: float
) -> None:
    """Train the classifier that predicts the tense from the English alone."""
    from factorize.tenses.predictor import train_tense_model

    settings = replace(tools.tense_settings(), balance=balance)
    learnt = train_tense_model(read_lines(projected), Path(model), settings)
    write_lines(Path(summary), [learnt.summary])


def predict_tenses(manifest: Path, model: Path, raw: Path, plain: Path, output: str) -> None:
    """Label a split with the predicted tenses, exactly as `factorize translate` would."""
    from factorize.preparation.new_text import Preparation

    preparation = Preparation.open(manifest.parent, plain=True).with_models([model])
    batches = in_batches(read_lines(raw))
    lines = (line for batch in batches for line in preparation.factored(batch.lines))
    pairs = zip(lines, (line for line, _ in read_aligned(plain, raw)), strict=True)
    write_lines(Path(output), checked_factored_lines(pairs, raw, factor_count=2))


def _with_shuffled_labels(text: Path, seed: str) -> Iterator[str]:
    """Read the text twice, so that only its verbs are held in memory."""
    from factorize.labelling.source_verbs import factored_sentences

    labels = []
    verbs_in_line = defaultdict(list)  # the positions of each verb's words, by line number
    for batch in in_batches(read_lines(text)):
        sentences = factored_sentences(batch.lines, str(text))
        for number, sentence in enumerate(sentences, batch.first_line):
            for verb in sentence.verbs:
                labels.append(sys.intern(verb.label))
                verbs_in_line[number].append(verb.indices)
    random.Random(seed).shuffle(labels)
    remaining = iter(labels)
    for number, line in enumerate(read_lines(text), 1):
        label_at: dict[int, str] = {}
        for positions in verbs_in_line.get(number, ()):
            label_at |= dict.fromkeys(positions, next(remaining))
        words = enumerate(split_factors(line)[0])
        yield " ".join(f"{word}|{label_at.get(position, NULL)}" for position, word in words)


def shuffle_labels(labelled: list[Path]) -> None:
    """Shuffle the labels among the verbs of each split."""
    for split, text in zip(SPLITS, labelled, strict=True):
        write_lines(Path(split), _with_shuffled_labels(text, seed=split))


def label_from_tenses(labelled: list[Path], tenses: list[Path], language_code: str) -> None:
    """Read boundedness off the reference's tense; where that says nothing, keep the label."""
    language = target_language(language_code)
    boundedness = {
        language.abbreviations[tense]: label for tense, label in language.boundedness.items()
    }

    def relabelled(labelled_line: str, tense_line: str) -> str:
        words, labels = split_factors(labelled_line)
        tokens = zip(words, labels, split_factors(tense_line)[1], strict=True)
        return " ".join(
            f"{word}|{boundedness.get(tense[0], own[0])}" for word, own, tense in tokens
        )

    for split, *texts in zip(SPLITS, labelled, tenses, strict=True):
        write_lines(Path(split), (relabelled(*lines) for lines in read_aligned(*texts)))
