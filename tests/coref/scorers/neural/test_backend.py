from dataclasses import replace

import numpy as np
import pytest
from support import ROOT, analysed

from congruo.coref.scorers.neural.backend import Backend
from congruo.coref.scorers.neural.draft import Draft
from congruo.coref.scorers.neural.features.candidates import candidates, far_candidates
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.pairs import pair_features
from congruo.coref.scorers.neural.features.table import Table
from congruo.coref.scorers.neural.network import Network
from congruo.coref.scorers.neural.shape import FAST, Shape, array_lengths

NOTHING = np.zeros((0, 2), np.intp)


def passes(backend, shape, analysis, block_size):
    """The scores of the first pass, and the finalists and scores of the second."""
    table, network = Table(analysis), Network(backend, shape)
    inputs = Inputs.of(analysis, table, {"pos NOUN Sing": 3}, None, shape.generation)
    encoding = network.encode(inputs, analysis.lexicon, [1, 2])
    draft, found = Draft(table.profiles), []
    for start in range(0, table.size, block_size):
        block = range(start, min(start + block_size, table.size))
        options = candidates(table, far_candidates(table), block, NOTHING)
        features = pair_features(table, block, options, None, shape.generation)
        first, second = network.rank(encoding, block, options, features, draft)
        order = np.argsort(second.candidates, axis=1)
        fine = np.take_along_axis(backend.numbers(second.scores), order, axis=1)
        found.append((backend.numbers(first.scores), np.sort(second.candidates, axis=1), fine))
    return [np.vstack(part) for part in zip(*found, strict=True)]


def test_blocks_are_piled_in_their_order():
    rows = np.arange(14, dtype=np.float32).reshape(7, 2)
    assert np.array_equal(Backend({}).piled(iter(np.split(rows, [3, 6])), rows.shape), rows)


@pytest.mark.parametrize("shape", [Shape(), FAST, replace(FAST, depth=2)])
def test_numpy_in_blocks_computes_both_passes_as_pytorch_does_at_once(shape):
    torch = pytest.importorskip("torch", reason="training needs PyTorch")
    from congruo.coref.training.torch_backend import TorchBackend

    torch.manual_seed(0)
    trainable = TorchBackend(symbols=4, random=np.random.default_rng(0))
    trainable.dropout, trainable.precision = (lambda x, share: x), torch.float32
    analysis = analysed("en", (ROOT / "examples" / "lighthouse.txt").read_text(encoding="utf-8"))
    first, finalists, second = passes(trainable, shape, analysis, 1000)
    weights = {name: weight.detach().numpy() for name, weight in trainable.parameters().items()}
    found = passes(Backend(weights), shape, analysis, 7)
    assert found[0] == pytest.approx(first, abs=1e-3)
    assert np.array_equal(found[1], finalists)
    assert found[2][finalists >= 0] == pytest.approx(second[finalists >= 0], abs=1e-3)
    assert second[finalists >= 0].std() > 0.003
    lengths = {name: len(weight) for name, weight in weights.items()}
    assert lengths.items() <= array_lengths(shape, 4, has_encoder=False).items()
