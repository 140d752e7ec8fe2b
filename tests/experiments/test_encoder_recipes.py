"""The networks that the recipes train give what the package computes from their weights."""

import numpy as np
import pytest

from factorize import FactorizeError
from factorize.labelling.classifier.features import encoder, window

torch = pytest.importorskip("torch", reason="the recipes train with torch")


def test_real_encoder_of_the_default_model_equals_its_torch_form():
    from experiments.recipes.boundedness.window_network import WindowNetwork

    chance = np.random.default_rng(1)
    torch.manual_seed(1)
    network = WindowNetwork(chance.normal(size=(50, 20)), outputs=1).eval()
    windows = chance.integers(1, 50, (30, window.BEFORE + 1 + window.AFTER), np.int32)
    for row in windows:
        row[: chance.integers(window.BEFORE + 1)] = window.PADDING
        row[window.BEFORE + 1 + chance.integers(window.AFTER + 1) :] = window.PADDING
    weights = network.export([f"word{number}" for number in range(50)])
    shipped = window.Network(weights)
    # Rounding the word vectors to 8 bits is checked apart, so that the rest can be held closer.
    rounded = torch.tensor(weights["words"] * weights["word_scales"])
    errors = (rounded - network.words(torch.arange(50))).abs().detach().numpy()
    assert (errors <= 0.51 * weights["word_scales"]).all()
    network.words = torch.nn.Embedding.from_pretrained(rounded)
    network.top = torch.nn.Identity()
    wanted = network(torch.tensor(windows).long()).detach().numpy()
    assert shipped.encode(windows) == pytest.approx(wanted, abs=0.003)


def test_real_encoder_with_adapters_equals_the_one_that_was_trained(tmp_path, monkeypatch):
    try:
        plain = encoder.load_encoder()
    except FactorizeError as error:
        pytest.skip(str(error))
    from experiments.recipes.boundedness.adapted_network import AdaptedNetwork
    from factorize.labelling.classifier.features import quantised

    if not quantised.is_supported():
        pytest.skip("needs an x86 CPU")
    torch.manual_seed(1)
    network = AdaptedNetwork().requires_grad_(False)
    for adapter in network.adapters.values():
        adapter.up.normal_(std=0.03)
    network.output = torch.nn.Identity()
    monkeypatch.setattr(encoder, "ADAPTERS", tmp_path / "adapters.npz")
    np.savez(encoder.ADAPTERS, **network.export())

    pieces = network.tokenizer("The road ran south")["input_ids"]
    with torch.no_grad():
        (trained,) = network(network.lower_states([pieces]), [len(pieces)], [3]).numpy()

    def distance(other):
        ((_, vectors),) = other.word_vectors([("The", "road", "ran", "south")])
        return abs(vectors[2, -encoder.LAYER_WIDTH :] - trained).mean()

    assert distance(encoder.Encoder(None, adapted=True, exact=True)) < 0.3 * distance(plain)
