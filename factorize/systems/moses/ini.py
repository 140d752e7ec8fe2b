"""The decoder's configuration, and the weights in it."""

import math
from itertools import count, takewhile
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems.tuning import save_best, weight_lines

Weights = dict[str, list[float]]

CLASS_LM_WEIGHT = "LM1"
_UNTUNED_CLASS_LM = [0.25]
_PHRASE_SCORES = 4
# Those of train-model.perl.
UNTUNED: Weights = {
    "UnknownWordPenalty0": [1],
    "WordPenalty0": [-1],
    "PhrasePenalty0": [0.2],
    "TranslationModel0": [0.2] * _PHRASE_SCORES,
    "LexicalReordering0": [0.3] * 6,
    "Distortion0": [0.3],
    "LM0": [0.5],
}


def read_weights(ini: Path) -> Weights:
    """Read the section [weight], which may be all of the file or part of a moses.ini."""
    lines = weight_lines(ini)
    try:
        after_heading = lines[lines.index("[weight]") + 1 :]
        section = takewhile(lambda line: not line.startswith("["), after_heading)
        rows = (line.partition("=") for line in section)
        weights = {name.strip(): list(map(float, values.split())) for name, _, values in rows}
    except ValueError:
        weights = {}
    weights = {name: row for name, row in weights.items() if all(map(math.isfinite, row))}
    lacking = [name for name, row in UNTUNED.items() if len(weights.get(name, [])) < len(row)]
    if lacking:
        raise FactorizeError(
            f"{ini}: no section [weight] with the numbers for {', '.join(lacking)}. "
            "Give a file tuning/baseline-N/weights from an experiment with Moses."
        )
    return weights


def _section(weights: Weights) -> list[str]:
    return ["[weight]", *(f"{name}= {' '.join(map(str, row))}" for name, row in weights.items())]


def write_ini(
    factors: list[int],
    lm: Path,
    pop_limit: int,
    weights_from: Path | None,
    tense_weight: float | None = None,
    class_lm: Path | None = None,
) -> None:
    """Write the decoder's configuration, start.ini, with cube pruning.

    `factors` counts those of each table's source words. A second table is the back-off; where
    the weights come from a system without one, it takes the first table's. The tense
    score is a table's fifth, and weights without one get `tense_weight` times that of the
    language models together. With `class_lm`, the tables' target words have their classes.
    """
    weights = read_weights(weights_from) if weights_from else dict(UNTUNED)
    fluency = weights["LM0"][0]
    further_models = []
    if class_lm:
        fluency += weights.setdefault(CLASS_LM_WEIGHT, _UNTUNED_CLASS_LM)[0]
        Path("classes.bin").symlink_to(class_lm)
        further_models.append(f"KENLM name={CLASS_LM_WEIGHT} factor=1 path=classes.bin")
    if tense_weight is not None and len(weights["TranslationModel0"]) == _PHRASE_SCORES:
        fifth = tense_weight * fluency
        weights["TranslationModel0"] = [*weights["TranslationModel0"], fifth]
    Path("lm.bin").symlink_to(lm)  # a path in the configuration cannot hold a space
    scores = len(weights["TranslationModel0"])
    tables = []
    for number, width in enumerate(factors):
        weights.setdefault(f"TranslationModel{number}", weights["TranslationModel0"])
        tables.append(
            f"PhraseDictionaryMemory name=TranslationModel{number} num-features={scores} "
            f"path=phrases{number} input-factor={','.join(map(str, range(width)))} "
            f"output-factor={'0,1' if class_lm else 0}"
        )
    sections: dict[str, list[object]] = {
        "input-factors": [*range(factors[0])],
        "mapping": [f"{number} T {number}" for number in range(len(factors))],
        **({"decoding-graph-backoff": [0, 1]} if len(factors) > 1 else {}),
        "distortion-limit": [6],
        "search-algorithm": [1],
        "cube-pruning-pop-limit": [pop_limit],
        "stack": [pop_limit],
        "n-best-factor": [5],  # paths tried for each distinct translation; 20 is slow
        "verbose": [0],
        "xml-input": ["exclusive"],  # for the walls around tags; all other markup is escaped
        "feature": [
            "UnknownWordPenalty",
            "WordPenalty",
            "PhrasePenalty",
            *tables,
            "LexicalReordering name=LexicalReordering0 num-features=6 path=reordering "
            "type=wbe-msd-bidirectional-fe-allff input-factor=0 output-factor=0",
            "Distortion",
            "KENLM name=LM0 factor=0 path=lm.bin",
            *further_models,
        ],
    }
    lines: list[str] = []
    for name, values in sections.items():
        lines += [f"[{name}]", *map(str, values), ""]
    write_lines(Path("start.ini"), lines + _section(weights))


def save_best_weights(reference: str, output: str) -> None:
    """Save the weights of MERT's best iteration."""
    if not (Path("run1.out").exists() and Path("run1.weights.txt").exists()):
        raise FactorizeError("MERT did not run: it left no translations or no weights.")
    runs = list(takewhile(lambda run: Path(f"run{run}.out").exists(), count(1)))
    tried = [_section(read_weights(Path(f"run{run}.moses.ini"))) for run in runs]
    translations = [list(read_lines(Path(f"run{run}.out"))) for run in runs]
    save_best(tried, translations, list(read_lines(Path(reference))), Path(output))
