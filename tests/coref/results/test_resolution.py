import pickle

import pytest
from support import chains, resolver

import congruo
from congruo import CongruoError, Corrections

TEXT = "Tom met Paul at the station. He thanked him."


def test_an_explanation_gives_the_chain_of_links():
    document = resolver("en")('"I agree," said Mary. She hurt herself.')
    explanation = document.explain("herself", document.entities[0].mentions[0])
    assert explanation.same
    assert [link.reason for link in explanation.links] == ["reflexive", "model", "speaker"]
    assert all(0 < link.confidence <= 1 for link in explanation.links)


def test_an_explanation_names_the_constraint_and_the_mentions_that_break_it():
    explanation = resolver("en")("Tom came in. He thanked him.").explain((0, 3), 24)
    assert (explanation.same, explanation.constraint) == (False, "ClauseBound")
    assert [mention.text for mention in explanation.conflict] == ["He", "him"]
    assert "ClauseBound keeps “He” (13:15) apart from “him”" in str(explanation)


def test_a_place_without_a_mention_is_refused():
    with pytest.raises(CongruoError, match="At 4:7 there is 'met'"):
        resolver("en")(TEXT).explain((4, 7), "Tom")


@pytest.mark.parametrize("decoder", ["first", "linear", "optimal", "ilp"])
def test_corrections_redecode_without_a_parse(decoder, monkeypatch):
    document = resolver("en", decoder=decoder)(TEXT)
    monkeypatch.delattr("congruo.coref.resolver.parse")
    swapped = document.correct(must_link=[("Paul", "He")])
    assert chains(swapped) == [["Tom", "him"], ["Paul", "He"]]
    assert not document.correct(cannot_link=[("Tom", "He")]).explain("Tom", "He").same
    assert swapped.explain("Paul", "He").links[0].reason == "correction"
    assert chains(document) == [["Tom", "He"], ["Paul", "him"]]


def test_the_user_outranks_the_grammar():
    document = resolver("en")("He admired him.").correct([("He", "him")])
    assert chains(document) == [["He", "him"]]


def test_a_cast_list_joins_aliases_keeps_people_apart_and_names_them():
    text = (
        "Lizzy laughed. " + "Rain fell. " * 300 + "Miss Bennet sat down. Mr. Bennet read. She left."
    )
    cast = Corrections(entities={"Elizabeth": ["Lizzy", "Miss Bennet"], "Father": ["Mr. Bennet"]})
    document = resolver("en")(text, corrections=cast)
    assert ["Lizzy", "Miss Bennet", "She"] in chains(document)
    assert document.resolved_text().endswith("Elizabeth left.")
    assert document.explain("Lizzy", "Mr. Bennet").constraint == "Correction"


def test_an_alias_matches_a_german_genitive():
    document = resolver("de")("Annas neues Auto glänzt. Die Chefin kam.").correct(
        entities={"Anna": ["Chefin"]}
    )
    assert chains(document) == [["Annas", "Die Chefin"]]


@pytest.mark.parametrize(
    "corrections",
    [
        {"must_link": [("Tom", "He"), ("He", "Paul")], "cannot_link": [("Tom", "Paul")]},
        {"must_link": [("Tom", "Paul")], "entities": {"Tom": [], "Paul": []}},
        {"merges": [("Tom", "Paul")], "cannot_link": [("Tom", "Paul")]},
        {"must_link": [("Tom", "He")], "unlinked": ["He"]},
        {"cannot_link": [("Tom", (0, 3))]},
    ],
)
def test_contradictions_are_reported_as_such(corrections):
    with pytest.raises(CongruoError, match="contradict each other"):
        resolver("en")(TEXT).correct(**corrections)


def test_corrections_come_from_files(tmp_path):
    (tmp_path / "cast.txt").write_text("# people\nIda Roth: Ida,  Roth\n\nTom\n", encoding="utf-16")
    assert Corrections.read(tmp_path / "cast.txt").entities == {
        "Ida Roth": ["Ida", "Roth"],
        "Tom": [],
    }
    (tmp_path / "fix.json").write_text('{"must_link": [[[0, 3], "he#2"]]}')
    assert Corrections.read(tmp_path / "fix.json").must_link == [((0, 3), "he#2")]
    (tmp_path / "cast.txt").write_text("Ida: Roth\nTom: ?")
    with pytest.raises(CongruoError, match=r"cast\.txt, line 2: .*no name or alias"):
        Corrections.read(tmp_path / "cast.txt")


def test_a_plural_pronoun_can_stand_for_two_people():
    ida, tom, they = resolver("en")("Ida met Tom. They left.").entities
    assert (they.parts, they.name, they.category) == ((ida.id, tom.id), "Ida and Tom", "group")
    assert not any(e.parts for e in resolver("en")("Ida met the boys. They left.").entities)


def test_entities_have_a_category():
    document = resolver("en")(
        "Ida and Tom left. They saw a mill. It stood in London. Ida liked London."
    )
    found = {entity.name: entity.category for entity in document.entities}
    assert found == {
        "Ida and Tom": "group",
        "Ida": "person",
        "the mill": "thing",
        "London": "place",
    }


def test_a_least_confidence_drops_exactly_the_weaker_links():
    text = "The firm sold a mill to a farmer. The building was old, and it leaked. He sued."
    confidences = sorted(link.confidence for link in resolver("en")(text).links)
    strict = congruo.load("en", min_confidence=confidences[-1])(text)
    assert len(confidences) > 1 and [link.confidence for link in strict.links] == confidences[-1:]


def test_only_given_mentions_are_linked_and_their_spans_stand():
    text = "The old doctor came late. She lost her key. It rained."
    given = [(4, 14), (26, 29), (15, 19), (44, 46)]
    document = resolver("en", singletons=True)(text, mentions=given)
    assert chains(document) == [["old doctor", "She"], ["came"], ["It"]]
    assert chains(resolver("en")(text, mentions=[])) == []


def test_tokenised_input_takes_speakers():
    sentences = [
        ["I", "agree", "."],
        ["I", "do", "not", "."],
        ["My", "mind", "is", "made", "up", "."],
    ]
    document = resolver("en")(congruo.Document.from_sentences(sentences, ["Ida", "Tom", "Ida"]))
    assert [[m.words[0] for m in e.mentions] for e in document.entities] == [[0, 7]]


def test_a_pickled_result_is_a_plain_document():
    document = resolver("en")(TEXT)
    copy = pickle.loads(pickle.dumps(document))
    assert type(copy) is congruo.Document
    assert (copy.entities, copy.links) == (document.entities, document.links)
