from dataclasses import replace

import numpy as np
import pytest
from support import chains, conllu

import congruo
from congruo.coref.lang import LANGUAGES
from congruo.coref.scorers.base import IMPOSSIBLE
from congruo.coref.scorers.model import load_model
from congruo.coref.scorers.neural.network import Pass
from congruo.coref.training.examples import annotate, make_example
from congruo.coref.training.teaching import TRUST, taught
from congruo.formats.conllu import read_conllu

HALF_LABELLED = ("Mary/(e1) bought a car .", "She/(e1) washed it .", "John saw her/(e1) .")


@pytest.fixture
def corpus(tmp_path):
    (path := tmp_path / "train.conllu").write_text(conllu(*HALF_LABELLED))
    return path


@pytest.fixture
def text(corpus):
    english = LANGUAGES["en"]
    return next(annotate(read_conllu(corpus)[0], english, english.lexicon, False))


def test_targets_mix_the_labels_with_what_the_teacher_believes(text):
    example = taught(
        make_example(text, {}, None, 2), text.analysis, load_model("en"), "general", None
    )
    index = {markable.text: markable.index for markable in text.analysis.markables}

    def target(mention, antecedent):
        (slot,) = np.flatnonzero(example.candidates[index[mention]] == index[antecedent])
        return float(example.targets[index[mention], slot])

    assert target("She", "Mary") > 0.9
    assert target("her", "Mary") == target("her", "She") > 0.9  # one entity
    assert TRUST / 2 < target("it", "a car") <= TRUST + 1e-3  # which the labels lack
    assert target("it", "Mary") < 0.1


@pytest.mark.parametrize("kept", [2, 40])
def test_targets_that_are_just_the_labels_give_the_usual_loss(text, kept):
    torch = pytest.importorskip("torch", reason="training needs PyTorch")
    from congruo.coref.training.losses import link_loss

    example = make_example(text, {}, None, 2)
    groups, candidates = example.groups(), example.candidates
    labels = (groups[candidates] == groups[:, None]) & (candidates >= 0)
    scores = np.random.default_rng(0).normal(size=candidates.shape) + (candidates < 0) * IMPOSSIBLE
    ranking = Pass(candidates[:, :kept], torch.tensor(scores[:, :kept], dtype=torch.float32))
    soft = link_loss(ranking, replace(example, targets=labels.astype(np.float16)))
    assert float(soft) == pytest.approx(float(link_loss(ranking, example)), rel=1e-5)


def test_a_student_learns_a_link_that_only_its_teacher_knows(run, tmp_path):
    pytest.importorskip("torch", reason="training needs PyTorch")
    documents = (conllu(*HALF_LABELLED, name=f"d{k}") for k in range(8))
    (corpus := tmp_path / "train.conllu").write_text("".join(documents))
    for name, options in (("alone", []), ("taught", ["--teacher", "en"])):
        assert run("train", corpus, "--epochs", 8, *options, "-o", tmp_path / name)[0] == 0
        resolved = congruo.load(tmp_path / name)("Mary bought a car. She washed it. John saw her.")
        assert any("it" in chain for chain in chains(resolved)) == bool(options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--teacher", "de"], "in a corpus's language and scheme"),
        (["--teacher", "en", "--scheme", "pcc"], "in a corpus's language and scheme"),
        (["--teacher", "en", "--preset", "paper"], "Only a network learns"),
        (["--teacher", "nobody"], "No model 'nobody'"),
    ],
)
def test_a_teacher_with_nothing_to_teach_is_refused(run, corpus, tmp_path, options, message):
    pytest.importorskip("torch", reason="training needs PyTorch")
    status, _, errors = run("train", corpus, "--lang", "en", *options, "-o", tmp_path / "m")
    assert (status, message in errors) == (2, True)
