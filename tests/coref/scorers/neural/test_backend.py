import numpy as np
import pytest
from support import ROOT, analysed

from congruo.coref.scorers.neural.backend import Backend
from congruo.coref.scorers.neural.features.candidates import candidates, far_candidates
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.pairs import pair_features
from congruo.coref.scorers.neural.features.table import Table
from congruo.coref.scorers.neural.network import Draft, Network


def scores(backend, analysis, block_size):
    table, network = Table(analysis), Network(backend)
    encoding = network.encode(
        Inputs.of(analysis, table, {"pos NOUN Sing": 3}, None), analysis.lexicon, [1, 2]
    )
    draft, found = Draft(table.profiles), []
    for start in range(0, table.size, block_size):
        block = range(start, min(start + block_size, table.size))
        options = candidates(table, far_candidates(table), block)
        first, _ = network.rank(
            encoding, block, options, pair_features(table, block, options), draft
        )
        found.append(backend.numbers(first.scores))
    return np.vstack(found)


def test_numpy_in_blocks_computes_what_pytorch_does_at_once():
    torch = pytest.importorskip("torch", reason="training needs PyTorch")
    from congruo.coref.training.torch_backend import TorchBackend

    torch.manual_seed(0)
    trainable = TorchBackend(symbols=4, random=np.random.default_rng(0))
    trainable.dropout = lambda x, share: x
    analysis = analysed("en", (ROOT / "examples" / "lighthouse.txt").read_text(encoding="utf-8"))
    expected = scores(trainable, analysis, 1000)
    weights = {name: weight.detach().numpy() for name, weight in trainable.parameters().items()}
    assert scores(Backend(weights), analysis, 7) == pytest.approx(expected, abs=1e-3)
