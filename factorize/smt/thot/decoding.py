"""Translating with Thot, and tuning its weights on n-best lists."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from factorize.corpus.escaping import split_tokens
from factorize.corpus.lines import read_lines
from factorize.errors import FactorizeError
from factorize.files import write_lines
from factorize.smt.thot.training import LM, MODEL
from factorize.smt.tuning import Candidates, best_iteration

# Word penalty, language model, target segment length, jump, source segment length, the two
# phrase models. An eighth, for sentence length, stays off.
UNTUNED = [1.0] * 7
# Thot returns nothing for a sentence of 200 tokens, and slows down well before that.
PIECE_TOKENS = 100
_CANDIDATES = 100
# Thot reports weighted scores, from which a weight of zero could not be divided out.
_SMALLEST_WEIGHT = 1e-3


def _load(folders: list[Path]) -> Any:
    import thot

    for folder in folders:
        Path(folder.name).symlink_to(folder)
    model = thot.translation.SmtModel(thot.alignment.AlignmentModelType.FAST_ALIGN)
    if not (model.load_translation_model(MODEL) and model.load_language_model(LM)):
        raise FactorizeError(f"Thot cannot load the model in {folders[-1]}.")
    # The search settings of SIL's own toolkit, sil-machine.
    model.non_monotonicity, model.w, model.a, model.e, model.heuristic = 0, 0.4, 10, 2, 6
    return model


def _decoder(model: Any, weights: Sequence[float]) -> Any:
    import thot

    model.weights = [*weights, 0.0]
    decoder = thot.translation.SmtDecoder(model)
    decoder.s, decoder.is_breadth_first = 10, True
    return decoder


def _words(translation: Any) -> str:
    """Thot copies an unknown `word|LABEL` whole."""
    return " ".join(token.partition("|")[0] for token in translation.target)


def _pieces(line: str) -> list[str]:
    """None for an empty line, on which Thot crashes."""
    tokens = split_tokens(line)
    return [" ".join(tokens[n : n + PIECE_TOKENS]) for n in range(0, len(tokens), PIECE_TOKENS)]


def translate(folders: list[Path], weights: Path, source: Path) -> None:
    """Translate with Thot."""
    model = _load(folders)  # the decoder does not keep it alive
    decoder = _decoder(model, list(map(float, read_lines(weights))))
    lines = list(map(_pieces, read_lines(source)))
    done = map(_words, decoder.translate_batch([piece for line in lines for piece in line]))
    write_lines(Path("tokens"), (" ".join(islice(done, len(line))) for line in lines))


def tune(
    folders: list[Path], source: Path, reference: Path, size: int, iterations: int, seed: int
) -> None:
    """Tune Thot's weights for BLEU, on the n-best lists of all iterations so far."""
    pairs = islice(zip(read_lines(source), read_lines(reference), strict=True), size)
    usable = [pair for pair in pairs if len(_pieces(pair[0])) == 1]
    if not usable:
        raise FactorizeError(f"no sentence of the tuning set has 1 to {PIECE_TOKENS} tokens.")
    sentences, references = map(list, zip(*usable, strict=True))
    model, candidates = _load(folders), Candidates(references)
    tried, outputs = [UNTUNED], []
    for iteration in range(1, iterations + 1):
        weights = tried[-1]
        lists = _decoder(model, weights).translate_n_batch(sentences, _CANDIDATES)
        outputs.append([_words(found[0]) if found else "" for found in lists])
        for number, found in enumerate(lists):
            for translation in found:
                scores = zip(translation.score_components, weights, strict=False)
                candidates.add(number, _words(translation), [s / w for s, w in scores])
        if iteration < iterations:
            # Only the word penalty can reward: the search needs the other scores to be costs.
            bounds = [(-3.0, 3.0)] + [(_SMALLEST_WEIGHT, 2.0)] * (len(UNTUNED) - 1)
            best = candidates.best_weights(weights, bounds, seed)
            tried.append([w if abs(w) >= _SMALLEST_WEIGHT else _SMALLEST_WEIGHT for w in best])
    write_lines(Path("weights"), map(str, tried[best_iteration(outputs, references)]))
