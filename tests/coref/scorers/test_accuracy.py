import pytest
from support import DATA, ENCODER_MODELS, encoder_resolver, needs_data, resolver

from congruo.coref.training.corpora import Corpus
from congruo.coref.training.measuring import HeldOut
from congruo.formats.conllu import read_conllu


@needs_data
@pytest.mark.parametrize(
    ("model", "corpus", "scheme", "target"),
    [
        ("en", "en_gum", "gum", 67),
        ("en", "en_litbank", "litbank", 67),
        ("en", "en_open", "general", 73),
        ("de", "de_open", "general", 74),
        ("de", "de_pcc", "pcc", 53),
        ("models/de-news", "de_pcc", "pcc", 56),
    ],
)
def test_the_models_reach_their_targets(model, corpus, scheme, target):
    path = DATA / "coref" / corpus / "dev.conllu"
    held_out = HeldOut(resolver(model)._model, Corpus(path, corpus[:2], scheme), read_conllu(path))
    assert held_out.result().f1 >= target


@needs_data
@pytest.mark.parametrize("model", [*ENCODER_MODELS, "models/de-news-accurate"])
def test_the_models_with_an_encoder_reach_their_targets(model):
    """On a few thousand words, since these models are slow."""
    loaded = encoder_resolver(model)._model
    corpus, step, target = {"en": ("en_gum", 6, 66), "de": ("de_pcc", 1, 55)}[loaded.lang]
    path = DATA / "coref" / corpus / "dev.conllu"
    keys = read_conllu(path)[::step]
    held_out = HeldOut(loaded, Corpus(path, *corpus.split("_")), keys)
    assert held_out.result().f1 >= target
