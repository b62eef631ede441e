import json
import re
import shutil

import numpy as np
import pytest
from support import ROOT

import congruo
from congruo.coref.lang import LANGUAGES
from congruo.coref.scorers.model import PACKAGED, load_model

NOT_COMMERCIAL = ("de_pcc", "en_gum", "de_parcor", "en_pdnc")


@pytest.fixture
def copy(tmp_path):
    folder = shutil.copytree(PACKAGED / "en", tmp_path / "model")
    shutil.copy(LANGUAGES["en"].lexicon.path, folder)
    return folder


@pytest.mark.parametrize("folder", [*PACKAGED.iterdir(), *(ROOT / "models").glob("de-news*")])
def test_only_the_unpackaged_models_learned_from_data_that_forbids_commercial_use(folder):
    files = {corpus["file"] for corpus in load_model(folder).training["corpora"]}
    restricted = {file for file in files if file.partition("/")[0] in NOT_COMMERCIAL}
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert bool(restricted) == (folder.parent != PACKAGED) == ("BY-NC" in card)
    assert not any("dev" in file for file in files)


@pytest.mark.parametrize("folder", sorted(PACKAGED.iterdir()))
def test_a_card_has_the_name_that_loads_its_model(folder):
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert card.startswith(f"# congruo model `{folder.name}`\n")


def test_the_packaged_models_share_their_lexicons_and_keep_the_wheel_small():
    assert not list(PACKAGED.glob("*/lexicon.npz"))
    # The wheel's limit is 80 MB, and all else in it packs into 1 MB.
    assert sum(path.stat().st_size for path in PACKAGED.parent.rglob("*.npz")) < 78_000_000


@pytest.mark.parametrize("name", ["en-accurate", "de-accurate", "en-large", "de-large"])
def test_a_packaged_encoder_is_pinned_to_a_revision(name):
    assert re.fullmatch("[0-9a-f]{40}", load_model(name).encoder.revision)


def test_a_packaged_model_does_without_the_rules_that_it_beats_in_its_language():
    en, de = ({rule.name for rule in load_model(name).rules("general")} for name in ("en", "de"))
    assert (en - de, "relative" in en, "Agreement" in de) == ({"reflexive"}, False, True)


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(congruo.CongruoError, match=r"No model 'fr'\. Give de or de-accurate or "):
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


def test_a_missing_array_is_named(copy):
    with np.load(copy / "weights.npz") as stored:
        kept = {name: stored[name] for name in stored if name != "second.score.bias"}
    np.savez(copy / "weights.npz", **kept)
    with pytest.raises(congruo.CongruoError, match=r"weights\.npz.*lacks the array second\.score"):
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
