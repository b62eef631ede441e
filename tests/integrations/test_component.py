import json
import shutil

import pytest
import spacy
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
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


NAMED = "Mary Ann Smith met Tom Jones in New York. She thanked him. They left."


def summary(doc):
    entities = [([span.text for span in group], group.attrs) for group in doc._.coref_entities]
    return entities, doc._.resolved_text


def out_of_a_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab()))


def test_spans_follow_their_text_when_a_later_component_merges_tokens(nlp):
    before, merged = nlp(NAMED), merge_entities(nlp(NAMED))
    assert len(merged) < len(before)
    assert groups(merged) == groups(before) != []
    assert summary(merged) == summary(before)
    assert groups(out_of_a_docbin(merge_entities(nlp(NAMED)))) == groups(before)


def test_the_lookup_by_token_follows_a_merge_even_of_a_stored_doc(nlp):
    doc = out_of_a_docbin(nlp(NAMED))
    assert doc[2]._.coref_entity.attrs["name"] == "Mary Ann Smith"
    assert merge_entities(doc)[2]._.coref_entity.attrs["name"] == "Tom Jones"
    assert groups(doc) == groups(nlp(NAMED))


def test_a_mention_inside_a_merged_token_grows_to_it_and_only_its_pronoun_is_replaced(nlp):
    doc = merge_noun_chunks(nlp(TEXT))
    assert groups(doc)[0] == ["Tom", "his aunt"]
    copy = Doc(Vocab()).from_json(doc.to_json())
    assert copy._.resolved_text == doc._.resolved_text == nlp(TEXT)._.resolved_text


@pytest.mark.parametrize("text", [TEXT, NAMED])
def test_everything_comes_back_from_json(nlp, text):
    copy = Doc(Vocab()).from_json(json.loads(json.dumps(nlp(text).to_json())))
    assert summary(copy) == summary(nlp(text))


def test_joined_docs_keep_their_entities_apart(nlp):
    docs = list(nlp.pipe([TEXT, "It rains.", *["Ida met Tom. They left."] * 2]))
    joined = Doc.from_docs(docs)
    entities, text = summary(joined)
    assert text == " ".join(doc._.resolved_text for doc in docs)
    assert [mentions for mentions, _ in entities] == [own for doc in docs for own in groups(doc)]
    assert [attrs["parts"] for mentions, attrs in entities if mentions == ["They"]] == [
        [3, 4],
        [6, 7],
    ]
    assert joined[-3]._.coref_entity.name == "coref_clusters_8"
