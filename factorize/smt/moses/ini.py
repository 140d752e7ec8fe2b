"""The decoder's configuration, and the weights in it."""

from itertools import count, takewhile
from pathlib import Path

from factorize.corpus.lines import read_lines
from factorize.files import write_lines
from factorize.smt.tuning import best_iteration

Weights = dict[str, list[float]]

# Those of train-model.perl.
UNTUNED: Weights = {
    "UnknownWordPenalty0": [1],
    "WordPenalty0": [-1],
    "PhrasePenalty0": [0.2],
    "TranslationModel0": [0.2] * 4,
    "LexicalReordering0": [0.3] * 6,
    "Distortion0": [0.3],
    "LM0": [0.5],
}


def read_weights(ini: Path) -> Weights:
    lines = list(read_lines(ini))
    section = lines[lines.index("[weight]") + 1 :]
    named = (line.split() for line in section if line.strip() and not line.startswith("#"))
    return {name.removesuffix("="): list(map(float, values)) for name, *values in named}


def _weight_lines(weights: Weights) -> list[str]:
    return ["[weight]", *(f"{name}= {' '.join(map(str, row))}" for name, row in weights.items())]


def write_ini(factors: list[int], lm: Path, pop_limit: int, weights_from: Path | None) -> None:
    """Write the decoder's configuration, start.ini, with cube pruning.

    `factors` counts those of each table's source words. A second table is the back-off; where
    the weights come from a system without one, it takes the first table's.
    """
    weights = read_weights(weights_from) if weights_from else dict(UNTUNED)
    tables = []
    for number, width in enumerate(factors):
        weights.setdefault(f"TranslationModel{number}", weights["TranslationModel0"])
        tables.append(
            f"PhraseDictionaryMemory name=TranslationModel{number} num-features=4 "
            f"path=phrases{number} input-factor={','.join(map(str, range(width)))} output-factor=0"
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
        "feature": [
            "UnknownWordPenalty",
            "WordPenalty",
            "PhrasePenalty",
            *tables,
            "LexicalReordering name=LexicalReordering0 num-features=6 path=reordering "
            "type=wbe-msd-bidirectional-fe-allff input-factor=0 output-factor=0",
            "Distortion",
            f"KENLM name=LM0 factor=0 path={lm}",
        ],
    }
    lines = [str(line) for name, values in sections.items() for line in (f"[{name}]", *values, "")]
    write_lines(Path("start.ini"), lines + _weight_lines(weights))


def save_best_weights(reference: str, output: str) -> None:
    """Save the weights of MERT's best iteration, unless those are the untuned ones."""
    outputs = takewhile(Path.exists, (Path(f"run{number}.out") for number in count(1)))
    translations = [list(read_lines(path)) for path in outputs]
    best = best_iteration(translations, list(read_lines(Path(reference))))
    write_lines(Path(output), _weight_lines(read_weights(Path(f"run{best + 1}.moses.ini"))))
