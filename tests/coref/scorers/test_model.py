import json
import shutil

import numpy as np
import pytest
from support import ROOT

import congruo
from congruo.coref.scorers.model import PACKAGED, load_model


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(PACKAGED / "en", tmp_path / "model")


@pytest.mark.parametrize("folder", [PACKAGED / "en", PACKAGED / "de", ROOT / "models" / "de-news"])
def test_models_are_small_and_only_the_unpackaged_one_saw_pcc(folder):
    assert sum(path.stat().st_size for path in folder.iterdir()) < 15_000_000
    schemes = {corpus["scheme"] for corpus in load_model(folder).training["corpora"]}
    assert ("pcc" in schemes) == (folder.parent != PACKAGED)


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(congruo.CongruoError, match=r"No model 'fr'\. Give de or de-accurate or en"):
        congruo.load("fr")


def test_a_later_format_asks_for_an_upgrade(copy):
    config = json.loads((copy / "config.json").read_text()) | {"format_version": 99}
    (copy / "config.json").write_text(json.dumps(config))
    with pytest.raises(congruo.CongruoError, match=r"version 99.*upgrade"):
        congruo.load(copy)


@pytest.mark.parametrize("name", ["config.json", "weights.npz", "lexicon.npz"])
def test_a_cut_off_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:300])
    with pytest.raises(congruo.CongruoError, match=name):
        congruo.load(copy)


def test_pickled_weights_are_refused(copy):
    np.savez(copy / "weights.npz", word_symbols=np.array([{}], object))
    with pytest.raises(congruo.CongruoError, match=r"weights\.npz"):
        congruo.load(copy)


def test_saving_replaces_a_model_but_nothing_else(copy):
    model = load_model(copy)
    model.save(copy, "new card")
    assert (copy / "README.md").read_text() == "new card"
    assert np.array_equal(load_model(copy).weights["own.weight"], model.weights["own.weight"])
    (copy / "thesis.tex").write_text("mine")
    with pytest.raises(congruo.CongruoError, match="choose a new folder"):
        model.save(copy, "")
    assert (copy / "thesis.tex").read_text() == "mine"
