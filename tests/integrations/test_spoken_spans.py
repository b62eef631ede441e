import pytest
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin

import congruo

TEXT = '"Are you cold, Jane?" asked Tom Hill.\n\n"I am," said Jane.'
SPOKEN = [('"Are you cold, Jane?"', "Tom Hill", ["Jane"]), ('"I am,"', "Jane", ["Tom Hill"])]


@pytest.fixture(scope="module")
def nlp():
    return congruo.spacy_pipeline("en")


def spoken(doc):
    return [
        (span.text, speaker.attrs["name"], [group.attrs["name"] for group in addressees])
        for span, speaker, addressees, _ in doc._.coref_quotations
    ]


def test_quotations_are_spans_labelled_with_their_speakers(nlp):
    doc = nlp(TEXT)
    assert [span.label_ for span in doc.spans["coref_quotations"]] == ["Tom Hill", "Jane"]
    assert spoken(doc) == SPOKEN
    assert doc._.coref_quotations[0].confidence > 0.9
    assert nlp("It rained.")._.coref_quotations == []


def test_they_outlast_storing_merging_and_joining(nlp):
    stored = DocBin(docs=[nlp(TEXT)]).to_bytes()
    assert spoken(next(DocBin().from_bytes(stored).get_docs(nlp.vocab))) == SPOKEN
    assert spoken(Doc(nlp.vocab).from_json(nlp(TEXT).to_json())) == SPOKEN
    assert spoken(merge_entities(nlp(TEXT))) == SPOKEN
    assert spoken(Doc.from_docs([nlp("Ida lost her key."), nlp(TEXT), nlp(TEXT)])) == SPOKEN * 2
