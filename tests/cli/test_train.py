import numpy as np
import pytest
from support import chains, conllu, resolver

import congruo
from congruo.coref.scorers.model import load_model

NAMES = "Mary John Susan Peter Alice David Laura James".split()


@pytest.fixture
def corpus(tmp_path):
    """A scheme that no packaged model follows: "someone" is the person before."""
    documents = [
        conllu(f"{name}/(e1) bought a/(e2 car/e2) .", "Someone/(e1) was happy .", name=name)
        for name in NAMES
    ]
    (path := tmp_path / "train.conllu").write_text("".join(documents))
    return path


def test_training_learns_the_corpus_and_repeats_with_its_seed(run, corpus, tmp_path):
    pytest.importorskip("torch", reason="training needs PyTorch")
    weights = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        arguments = ["-o", tmp_path / name, "--seed", seed, "--epochs", 8, "--dev", corpus]
        status, out, errors = run("train", corpus, *arguments)
        assert (status, "Training: 64/64" in errors, "CoNLL F1 100.0" in out) == (0, True, True)
        weights.append(load_model(tmp_path / name).weights["own.weight"])
    assert np.array_equal(weights[0], weights[1])
    assert not np.array_equal(weights[0], weights[2])
    resolver = congruo.load(tmp_path / "a")
    assert chains(resolver("Helen bought a car. Someone was happy.")) == [["Helen", "Someone"]]
    assert "--seed 1" in (tmp_path / "a" / "README.md").read_text(encoding="utf-8")


def test_an_adapted_model_learns_the_corpus_and_keeps_what_it_knew(run, corpus, tmp_path):
    pytest.importorskip("torch", reason="training needs PyTorch")
    text = "Helen bought a car. Someone was happy."
    assert chains(resolver("en")(text)) == []
    status, out, _ = run("train", corpus, "--from", "en", "-o", tmp_path / "m", "--test", corpus)
    assert (status, "CoNLL F1 100.0" in out) == (0, True)
    adapted = congruo.load(tmp_path / "m")
    assert chains(adapted(text)) == [["Helen", "Someone"]]
    assert ["The women", "They"] in chains(adapted("The women found a key. They kept it."))
    assert "train.conllu †" in (tmp_path / "m" / "README.md").read_text(encoding="utf-8")
    assert [rule.name for rule in adapted.rules] == [rule.name for rule in resolver("en").rules]


def test_a_model_from_a_small_corpus_keeps_the_rules_that_a_large_one_learns(run, corpus, tmp_path):
    pytest.importorskip("torch", reason="training needs PyTorch")
    assert run("train", corpus, "-o", tmp_path / "m", "--epochs", 1)[0] == 0
    small, large = ({r.name for r in congruo.load(m).rules} for m in (tmp_path / "m", "en"))
    assert "relative" in small - large


@pytest.mark.parametrize(
    ("suffix", "message"),
    [
        (",share=lots", "not a number"),
        (",share=0", "above 0"),
        (",genre=news", "Unknown corpus option"),
        (",scheme=ace", "Unknown scheme"),
        (".missing", "cannot be read"),
    ],
)
def test_a_bad_corpus_is_refused_before_any_work(run, corpus, tmp_path, suffix, message):
    status, _, errors = run("train", f"{corpus}{suffix}", "-o", tmp_path / "model")
    assert (status, message in errors, (tmp_path / "model").exists()) == (2, True, False)


def test_a_corpus_without_chains_is_refused(run, tmp_path):
    pytest.importorskip("torch", reason="training needs PyTorch")
    (path := tmp_path / "bare.conllu").write_text(conllu("Mary left ."))
    assert "bare.conllu: has no coreference" in run("train", path, "-o", tmp_path / "model")[2]


def test_a_network_joins_a_model_whose_own_stays_as_it_is(run, corpus, tmp_path):
    pytest.importorskip("torch", reason="training needs PyTorch")
    assert run("train", corpus, "-o", tmp_path / "one", "--epochs", 8)[0] == 0
    more = ["--from", tmp_path / "one", "--networks", 2, "--epochs", 8, "--test", corpus]
    status, out, _ = run("train", corpus, *more, "-o", tmp_path / "two")
    assert (status, "CoNLL F1 100.0" in out) == (0, True)
    one, two = (load_model(tmp_path / name).weights for name in ("one", "two"))
    assert all(np.array_equal(weight, two[name]) for name, weight in one.items())
    assert not np.array_equal(two["1/own.weight"], two["own.weight"])
    status, _, errors = run(
        "train", corpus, *more[2:], "--from", tmp_path / "two", "-o", tmp_path / "x"
    )
    assert (status, "has 2 networks" in errors) == (2, True)


def test_a_network_that_would_vote_in_a_scheme_it_never_saw_is_refused(run, corpus, tmp_path):
    status, _, errors = run("train", corpus, "--from", "en", "--networks", 2, "-o", tmp_path / "m")
    assert (status, "add a corpus in gum, litbank, ontonotes" in errors) == (2, True)
