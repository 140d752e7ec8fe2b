"""A pretrained encoder's vectors for a verb in its sentence.

The feature set `roberta-1` takes the encoder as it is. `roberta-2` adds adapters that were trained
to tell boundedness. Stored models depend on every choice here, so another encoder or pooling needs
another name.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from factorize.errors import FactorizeError, import_extra
from factorize.jobs.machine import allowed_cores
from factorize.labelling.simple_past import FoundVerb

NAME = "FacebookAI/roberta-base"
REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
PIN = {"name": NAME, "revision": REVISION}
FOLDER_VARIABLE = "FACTORIZE_ENCODER"

LAYERS = (6, 9)
LAST_LAYER = LAYERS[-1]
LAYER_WIDTH = 768
WIDTH = LAYER_WIDTH * len(LAYERS)
# A verb's vector joins these parts. The second is a mean over the words within NEARBY of it.
PARTS = ("the verb", "the words around it")
DIMENSIONS = WIDTH * len(PARTS)
NEARBY = 8
# Each dimension's mean and deviation over training verbs: a few would otherwise drown the rest.
# The figures are part of `roberta-1`, so they are never computed again: stored models rely on them.
STATISTICS = Path(__file__).with_name("roberta_1.npy")
# Two thin matrices, `LAYER-NAME-down` and `-up`, for each linear layer that `roberta-2` tunes.
ADAPTERS = Path(__file__).parents[3] / "models" / "encoders" / "roberta-2.npz"

LENGTH = 8.0  # of a typical vector, once it is standardised

PASSAGE_WORDS = 60
LONGEST_WORD = 30  # characters
MOST_PIECES = 512
BATCH_PIECES = {"cpu": 900, "gpu": 16_000}
_ATTACHED = frozenset(", . ; : ? ! ) % n't 's 'd 'm 're 've 'll".split())  # noqa: SIM905

# What the pinned encoder gives for the first word of a passage. Any other weights give otherwise.
_PROBE = ("It", "ended", ".")
_PROBE_VALUES = (-0.603, 0.086, 0.299, 0.238, 0.461, 0.105)
# These show the 8-bit layers how large their inputs usually are.
CALIBRATION = (
    "When the talks ended in May, she said that nobody knew why the old ships were kept there.",
    "The Committee noted that 12 reports were submitted late, and it asked the States to reply.",
    'He walked slowly along the river and looked at the boats; " I didn\'t want this, " he cried.',
    "We stayed two nights (the room was small but clean) and loved the food!",
    "Prices rose by 3 per cent last year, while the law still protected small farmers.",
    "They often played cards after dinner.",
)

Passage = tuple[str, ...]
WordVectors = Callable[[Sequence[Passage]], Iterable[tuple[Passage, np.ndarray]]]


def passage_around(words: Sequence[str], head: int) -> tuple[Passage, int]:
    """Give the words that the encoder reads for a verb, and the verb's place among them.

    That is the whole sentence, unless it is long. Then it starts at a multiple of a fixed step,
    so that neighbouring verbs share a passage.
    """
    step = PASSAGE_WORDS // 3
    start = 0 if len(words) <= PASSAGE_WORDS else max(0, head // step - 1) * step
    return tuple(words[start : start + PASSAGE_WORDS]), head - start


def running_text(passage: Passage) -> tuple[str, list[int]]:
    """Join words as the encoder saw them in its training, and give the offset of each."""
    text, offsets = "", []
    for word in passage:
        if text and word not in _ATTACHED and not text.endswith("("):
            text += " "
        offsets.append(len(text))
        text += word[:LONGEST_WORD]
    return text, offsets


def pinned_roberta(layers: int, folder: str | None = None) -> tuple[Any, Any]:
    """Load the pinned encoder's tokeniser and first layers, from a folder or else from the hub."""
    import transformers

    # The library would list the upper layers, which are left out on purpose.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.RobertaTokenizerFast.from_pretrained(folder or NAME, revision=REVISION)
    network = transformers.RobertaModel.from_pretrained(
        folder or NAME,
        revision=REVISION,
        num_hidden_layers=layers,
        add_pooling_layer=False,
        use_safetensors=True,
    )
    return tokenizer, network.float().eval()


class Encoder:
    """The first layers of the pinned encoder, from a folder or else from the model hub.

    On an x86 CPU it computes in 8 bits, unless `exact` is set.
    """

    def __init__(self, folder: str | None, adapted: bool = False, exact: bool = False) -> None:
        self._torch = import_extra("torch", extra="large", needed_for="the encoder")
        import_extra("transformers", extra="large", needed_for="the encoder")
        if self._torch.get_num_threads() > (cores := allowed_cores()):
            self._torch.set_num_threads(cores)  # torch knows of no quota, and nothing of Slurm
        if folder and not Path(folder, "config.json").is_file():
            raise _unusable(folder, "it holds no config.json")
        try:
            self._tokenizer, network = pinned_roberta(LAST_LAYER, folder)
            self._device = self._best_device()
            self._network = network.to(self._device)
            self._states: Callable[[list[list[int]]], Sequence[Any]] = self._exact_states
            ((_, vectors),) = self.word_vectors([_PROBE])
        except Exception as error:  # the hub, the file formats and torch share no base class
            raise _unusable(folder, str(error).strip().partition("\n")[0][:120]) from error
        if not np.allclose(vectors[0, -len(_PROBE_VALUES) :], _PROBE_VALUES, atol=0.01):
            raise _unusable(folder, "it gives other vectors than the one that the model pins")
        from factorize.labelling.classifier.features import quantised  # it imports torch

        if adapted:
            self._add_adapters(list(map(quantised.linear_parts, self._network.encoder.layer)))
        if self._device == "cpu" and quantised.is_supported() and not exact:
            sample = self._pieces(CALIBRATION)["input_ids"]
            self._states = quantised.QuantisedNetwork(self._network, LAYERS, sample)
            del self._network  # its weights take four times the memory

    def _add_adapters(self, layers: list[dict[str, list[Any]]]) -> None:
        """Add the adapters to the weights, so that they cost no time afterwards."""
        with np.load(ADAPTERS) as stored:
            for name in (name.removesuffix("-up") for name in stored if name.endswith("-up")):
                down, up = (stored[f"{name}-{side}"].astype(np.float32) for side in ("down", "up"))
                change = self._torch.from_numpy(up.T @ down.T).to(self._device)
                number, linear_name = name.split("-")
                parts = layers[int(number)][linear_name]
                for part, of_part in zip(parts, change.chunk(len(parts)), strict=True):
                    part.weight.data += of_part

    def _best_device(self) -> str:
        if self._torch.cuda.is_available():
            return "cuda"
        return "mps" if self._torch.backends.mps.is_available() else "cpu"

    def word_vectors(self, passages: Sequence[Passage]) -> Iterator[tuple[Passage, np.ndarray]]:
        """Yield each passage with a vector for each word, in batches of about one length."""
        texts = [running_text(passage)[0] for passage in passages]
        lengths = [len(pieces) for pieces in self._pieces(texts)["input_ids"]] if texts else []
        waiting = sorted(zip(lengths, passages, strict=True), reverse=True)
        batch_pieces = BATCH_PIECES["cpu" if self._device == "cpu" else "gpu"]
        start = 0
        while start < len(waiting):
            end = start + batch_pieces // waiting[start][0]
            yield from self._encode([passage for _, passage in waiting[start:end]])
            start = end

    def _pieces(self, texts: Sequence[str]) -> Any:
        return self._tokenizer(list(texts), truncation=True, max_length=MOST_PIECES)

    def _exact_states(self, passages: list[list[int]]) -> Sequence[Any]:
        padded = self._tokenizer.pad({"input_ids": passages}, return_tensors="pt").to(self._device)
        with self._torch.inference_mode():
            states = self._network(**padded, output_hidden_states=True).hidden_states
            return self._torch.cat([states[layer] for layer in LAYERS], dim=-1).cpu()

    def _encode(self, batch: Sequence[Passage]) -> Iterator[tuple[Passage, np.ndarray]]:
        texts, offsets = zip(*map(running_text, batch), strict=True)
        pieces = self._pieces(texts)
        for number, states in enumerate(self._states(pieces["input_ids"])):
            # A word past MOST_PIECES takes the vector of the mark that opens the passage.
            first_pieces = [pieces.char_to_token(number, at) or 0 for at in offsets[number]]
            yield batch[number], states.numpy()[first_pieces]


def _unusable(folder: str | None, cause: str) -> FactorizeError:
    source = f"{folder} ({FOLDER_VARIABLE})" if folder else f"{NAME} on the model hub"
    return FactorizeError(
        f"{source}: cannot use this encoder: {cause.rstrip('.')}. Run "
        f"`hf download {NAME} --revision {REVISION} --local-dir DIR` where the hub can be "
        f"reached, and set {FOLDER_VARIABLE}=DIR."
    )


_encoder_from = cache(Encoder)


def load_encoder(adapted: bool = False) -> Encoder:
    """Load the encoder once a process, from the folder that the environment names, if any."""
    return _encoder_from(os.environ.get(FOLDER_VARIABLE), adapted)


def pooled_vectors(
    verbs: Sequence[FoundVerb], word_vectors: WordVectors, advance: Callable[[int], object]
) -> np.ndarray:
    """Give a row for each verb, encoding each passage once. `advance` is told of verbs done."""
    wanted = defaultdict(list)
    for row, verb in enumerate(verbs):
        passage, head = passage_around(verb.sentence.words, verb.group.head)
        wanted[passage].append((row, head))
    pooled = np.empty((len(verbs), DIMENSIONS), np.float32)
    for passage, vectors in word_vectors(list(wanted)):
        for row, head in wanted[passage]:
            nearby = vectors[max(0, head - NEARBY) : head + NEARBY + 1]
            pooled[row] = np.concatenate([vectors[head], nearby.mean(axis=0)])
        advance(len(wanted[passage]))
    return pooled


def standardised(pooled: np.ndarray) -> np.ndarray:
    """Centre and scale in place, so that one penalty suits both these and named features."""
    mean, deviation = np.load(STATISTICS)
    pooled -= mean
    pooled *= LENGTH / np.sqrt(DIMENSIONS) / deviation
    return pooled


def verb_vectors(verbs: Sequence[FoundVerb], advance: Callable[[int], object]) -> np.ndarray:
    """Give the features of `roberta-1`, a row for each verb."""
    return standardised(pooled_vectors(verbs, load_encoder().word_vectors, advance))


def adapted_vectors(verbs: Sequence[FoundVerb], advance: Callable[[int], object]) -> np.ndarray:
    """Give the features of `roberta-2`: the verb's own state in the last layer."""
    pooled = pooled_vectors(verbs, load_encoder(adapted=True).word_vectors, advance)
    return standardised(pooled)[:, WIDTH - LAYER_WIDTH : WIDTH].copy()
