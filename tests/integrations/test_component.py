import shutil

import pytest
import spacy
from spacy.tokens import DocBin
from support import ROOT, chains, resolver

import congruo
from congruo.coref.scorers.model import PACKAGED

TEXT = "Tom called  his aunt.\n\nShe came at once."
EXPECTED = [["Tom", "his"], ["his aunt", "She"]]


@pytest.fixture(scope="module")
def nlp():
    return congruo.spacy_pipeline("en")


def groups(doc):
    return [[span.text for span in group] for group in doc.spans.values()]


def test_entities_are_span_groups_with_a_lookup_by_token(nlp, monkeypatch):
    monkeypatch.delattr("congruo.coref.resolver.parse")  # the pipeline's parse must do
    doc = nlp(TEXT)
    assert groups(doc) == EXPECTED
    assert [group.attrs["name"] for group in doc[3]._.coref_entities] == ["Tom", "Tom's aunt"]
    assert doc[1]._.coref_entity is None
    assert groups(nlp("")) == groups(nlp(" \n")) == []


def test_german_gives_the_resolvers_entities():
    text = (ROOT / "examples" / "baeckerei.txt").read_text(encoding="utf-8").partition("\n")[0]
    assert groups(congruo.spacy_pipeline("de")(text)) == chains(resolver("de")(text))


def test_everything_survives_a_docbin(nlp):
    (doc,) = (
        DocBin().from_bytes(DocBin(docs=[nlp(TEXT)]).to_bytes()).get_docs(spacy.blank("en").vocab)
    )
    assert groups(doc) == EXPECTED
    assert doc[0]._.coref_entity.attrs["name"] == "Tom"
    assert doc._.resolved_text == "Tom called  Tom's aunt.\n\nTom's aunt came at once."


def test_a_stored_pipeline_brings_its_model(tmp_path):
    model = shutil.copytree(PACKAGED / "en", tmp_path / "mine")
    congruo.spacy_pipeline("en", model=str(model)).to_disk(tmp_path / "pipeline")
    shutil.rmtree(model)
    assert groups(spacy.load(tmp_path / "pipeline")(TEXT)) == EXPECTED


def test_two_processes_give_the_same(nlp):
    assert [groups(doc) for doc in nlp.pipe([TEXT] * 4, n_process=2, batch_size=1)] == [
        EXPECTED
    ] * 4


def test_a_pipeline_that_cannot_serve_gets_a_clear_error():
    with pytest.raises(congruo.CongruoError, match="German and English, but this pipeline is 'fr'"):
        spacy.blank("fr").add_pipe("congruo")
    bare = spacy.blank("en")
    bare.add_pipe("congruo")
    with pytest.raises(congruo.CongruoError, match="no parser"):
        bare(TEXT)
