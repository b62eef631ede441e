"""An encoder that trains along with the network."""

from dataclasses import replace

import numpy as np
import pytest
from support import chains, conllu

import congruo
from congruo.coref.lang import LANGUAGES
from congruo.coref.scorers.model import load_model
from congruo.coref.scorers.neural.encoder.adapter import MATRICES, Adapter, factor_names
from congruo.coref.scorers.neural.encoder.context import Context, Encoder, read_excerpts
from congruo.coref.scorers.neural.encoder.runtime import Transformer, load_transformer
from congruo.coref.training.contexts import scale
from congruo.coref.training.examples import annotate, make_example
from congruo.coref.training.packing import packed
from congruo.formats.conllu import read_conllu

STORY = ("Mary/(e1) bought a car .", "Someone/(e1) was happy .")
SIZES = dict.fromkeys(MATRICES[:4], (32, 32)) | {MATRICES[4]: (64, 32), MATRICES[5]: (32, 64)}


def random_adapter(seed):
    random, factors = np.random.default_rng(seed), {}
    for matrix, (outputs, inputs) in SIZES.items():
        for name, shape in zip(factor_names(matrix), [(outputs, 2), (2, inputs)], strict=True):
            factors[name] = random.normal(0, 0.2, (3, *shape)).astype(np.float32)
    return Adapter.among(factors)


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "c.conllu"
    path.write_text("".join(conllu(*STORY, name=f"doc{k}") for k in range(6)))
    return path


def test_training_sees_of_several_texts_what_inference_sees_of_each(tiny, tmp_path, monkeypatch):
    import torch

    from congruo.coref.training.torch_backend import TorchBackend
    from congruo.coref.training.torch_encoder import TorchEncoder

    path, english = tmp_path / "c.conllu", LANGUAGES["en"]
    path.write_text(conllu(*STORY, name="short") + conllu(*STORY * 130, name="three-windows"))
    texts = [t for d in read_conllu(path) for t in annotate(d, english, english.lexicon, False)]
    fingerprint = load_transformer(tiny[0], 3).fingerprint
    plain = Encoder(tiny[0], 3, [0, 5, 11], fingerprint, groups=[[1], [2, 3]], window=510, rank=2)
    adapted = replace(plain, adapter=random_adapter(0))
    spread = scale([text.analysis for text in texts], adapted, None)

    def joined(examples):
        (example,) = packed(examples, 10**6)
        return example

    def at_inference(encoder):
        read = [Context(t.analysis, read_excerpts(t.analysis, encoder), spread) for t in texts]
        return joined(map(make_example, texts, [{}] * 2, read, [2] * 2))

    ops = TorchBackend(1, np.random.default_rng(0))
    ops.precision = torch.float32
    monkeypatch.setattr(ops, "dropout", lambda x, share: x)
    trained = TorchEncoder(plain, ops)
    for name, factor in trained.parameters.items():
        factor.detach().copy_(ops.tensor(adapted.adapter.factors[name]))
    example = joined(
        replace(make_example(t, {}, None, 2), windows=list(plain.windows(t.analysis)), scale=spread)
        for t in texts
    )
    vectors, features = map(ops.numbers, trained.context(example))

    def differences(expected):
        own = np.abs(features - expected.features)[example.candidates >= 0]
        return np.abs(vectors - expected.inputs.context).mean(), own[:, -9:].mean()

    assert len(example.windows) == 4
    assert np.less(differences(at_inference(adapted)), (1, 0.01)).all()  # it rounds to bytes
    assert np.greater(differences(at_inference(plain)), (5, 0.03)).all()


def test_two_adapters_do_not_share_a_graph_in_the_cache(tiny, tmp_path, monkeypatch):
    from congruo.coref.scorers.neural.encoder import runtime

    monkeypatch.setenv("CONGRUO_CACHE", str(tmp_path))
    monkeypatch.setattr(runtime, "_locate", lambda _, file, __: runtime.Path(tiny[0], file))
    first, second, again = (
        Transformer("on/the-hub", 3, adapter=random_adapter(seed)).run([4, 6, 8]).states[-1]
        for seed in (0, 1, 0)
    )
    assert len(list(tmp_path.glob("encoders/*.onnx"))) == 2
    assert np.array_equal(first, again)
    assert not np.allclose(first, second, atol=0.1)


def test_a_model_keeps_its_adapter_also_when_it_is_adapted(tiny, run, corpus, tmp_path):
    encoder = f"{tiny[0]},layers=2,rank=2"
    assert run("train", corpus, "--encoder", encoder, "--epochs", 6, "-o", tmp_path / "a")[0] == 0
    assert (
        run("train", corpus, "--from", tmp_path / "a", "--epochs", 1, "-o", tmp_path / "b")[0] == 0
    )
    first, second = (load_model(tmp_path / name).encoder for name in "ab")
    assert all(factor.any() and len(factor) == 2 for factor in first.adapter.factors.values())
    assert first == second
    assert "with an adapter of rank 2" in (tmp_path / "b" / "README.md").read_text()
    resolved = congruo.load(tmp_path / "b")("Mary bought a car. Someone was happy.")
    assert chains(resolved) == [["Mary", "Someone"]]

    with np.load(weights := tmp_path / "a" / "weights.npz") as stored:
        kept = {name: stored[name] for name in stored if not name.startswith("adapter")}
    np.savez(weights, **kept)
    with pytest.raises(congruo.CongruoError, match="lacks the array adapter"):
        congruo.load(tmp_path / "a")


def test_a_trained_model_can_get_an_adapter_once(tiny, run, corpus, tmp_path):
    frozen, adapted = tmp_path / "frozen", tmp_path / "adapted"
    assert run("train", corpus, "--encoder", tiny[0], "--epochs", 6, "-o", frozen)[0] == 0
    assert run("train", corpus, "--from", f"{frozen},rank=2", "--epochs", 2, "-o", adapted)[0] == 0
    before, after = load_model(frozen).encoder, load_model(adapted).encoder
    assert replace(after, rank=0, adapter=before.adapter) == before
    assert all(factor.any() for factor in after.adapter.factors.values())
    resolved = congruo.load(adapted)("Mary bought a car. Someone was happy.")
    assert chains(resolved) == [["Mary", "Someone"]]

    code, _, error = run("train", corpus, "--from", f"{adapted},rank=2", "-o", tmp_path / "again")
    assert code != 0
    assert "no adapter yet" in error


def test_layers_below_those_that_the_network_reads_stay_as_they_are(tiny, corpus):
    from congruo.coref.training.torch_backend import TorchBackend
    from congruo.coref.training.torch_encoder import TorchEncoder

    english, fingerprint = LANGUAGES["en"], load_transformer(tiny[0], 3).fingerprint
    (text,) = annotate(read_conllu(corpus)[0], english, english.lexicon, False)
    encoder = Encoder(tiny[0], 3, [5, 11], fingerprint, groups=[[2], [3]], window=510, rank=2)
    trained = TorchEncoder(encoder, ops := TorchBackend(1, np.random.default_rng(0)))
    with ops.computing():
        vectors, _ = trained.read(
            list(encoder.windows(text.analysis)), len(text.analysis.markables)
        )
    vectors[:, 0].sum().backward()
    for up, down in (map(trained.parameters.get, factor_names(matrix)) for matrix in MATRICES):
        assert not down[0].any()
        assert [bool(layer.any()) for layer in up.grad[:2]] == [False, True]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--encoder", "x,rank=0"], "rank is no whole number"),
        (["--encoder", "x,layers=many"], "layers is no whole number"),
        (["--encoder", "x,depth=2"], "encoder option"),
        (["--encoder", "x,rank=2", "--networks", 2], "trains with one network"),
        (["--from", "en,rank=2"], "a model that has an encoder"),
        (["--from", "en,layers=2"], "model option"),
    ],
)
def test_wrong_options_are_refused_at_once(run, corpus, tmp_path, options, cause):
    code, _, error = run("train", corpus, *options, "-o", tmp_path / "model")
    assert code != 0
    assert cause in error
