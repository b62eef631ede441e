import pickle

import pytest
from scripted import scripted
from support import chains

import congruo
from congruo import CongruoError, Corrections

TEXT = "Tom met Paul at the station. He thanked him."
LINKS = {("He", "Tom"): 0.6, ("He", "Paul"): 0.3, ("him", "Paul"): 0.6, ("him", "Tom"): 0.3}


@pytest.mark.parametrize("decoder", ["first", "linear", "optimal", "ilp"])
def test_corrections_redecode_without_a_parse(decoder, monkeypatch):
    document = scripted("en", LINKS, decoder=decoder)(TEXT)
    monkeypatch.delattr("congruo.coref.resolver.parse")
    swapped = document.correct(must_link=[("Paul", "He")])
    assert chains(swapped) == [["Tom", "him"], ["Paul", "He"]]
    assert not document.correct(cannot_link=[("Tom", "He")]).explain("Tom", "He").same
    assert swapped.explain("Paul", "He").links[0].reason == "correction"
    assert chains(document) == [["Tom", "He"], ["Paul", "him"]]


def test_the_user_outranks_the_grammar():
    document = scripted("en")("He admired him.").correct([("He", "him")])
    assert chains(document) == [["He", "him"]]


def test_a_cast_list_joins_aliases_keeps_people_apart_and_names_them():
    text = (
        "Lizzy laughed. " + "Rain fell. " * 300 + "Miss Bennet sat down. Mr. Bennet read. She left."
    )
    cast = Corrections(entities={"Elizabeth": ["Lizzy", "Miss Bennet"], "Father": ["Mr. Bennet"]})
    document = scripted("en", {("She", "Miss Bennet"): 0.9})(text, corrections=cast)
    assert ["Lizzy", "Miss Bennet", "She"] in chains(document)
    assert document.resolved_text(0).endswith("Elizabeth left.")
    assert document.explain("Lizzy", "Mr. Bennet").constraint == "Correction"


def test_an_alias_matches_a_german_genitive():
    document = scripted("de")("Annas neues Auto glänzt. Die Chefin kam.").correct(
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
        scripted("en")(TEXT).correct(**corrections)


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


def test_entities_have_a_category():
    document = scripted("en", {("They", "Ida and Tom"): 0.9, ("It", "a mill"): 0.9})(
        "Ida and Tom left. They saw a mill. It stood in London. Ida liked London."
    )
    found = {entity.name: entity.category for entity in document.entities}
    assert found == {
        "Ida and Tom": "group",
        "Ida": "person",
        "the mill": "thing",
        "London": "place",
    }


def test_only_given_mentions_are_linked_and_their_spans_stand():
    text = "The old doctor came late. She lost her key. It rained."
    given = [(4, 14), (26, 29), (15, 19), (44, 46)]
    document = scripted("en", {("She", "The old doctor"): 0.9}, singletons=True)(
        text, mentions=given
    )
    assert chains(document) == [["old doctor", "She"], ["came"], ["It"]]
    assert chains(scripted("en")(text, mentions=[])) == []


def test_tokenised_input_takes_speakers():
    sentences = [
        ["I", "agree", "."],
        ["I", "do", "not", "."],
        ["My", "mind", "is", "made", "up", "."],
    ]
    document = scripted("en")(congruo.Document.from_sentences(sentences, ["Ida", "Tom", "Ida"]))
    assert [[m.words[0] for m in e.mentions] for e in document.entities] == [[0, 7]]


def test_a_least_confidence_drops_exactly_the_weaker_links():
    text = "The firm sold a mill. The building was old, and it leaked."
    links = {("The building", "a mill"): 0.6, ("it", "The building"): 0.8}
    found = [chains(scripted("en", links, min_confidence=c)(text)) for c in (0.59, 0.61, 0.81)]
    assert found == [[["a mill", "The building", "it"]], [["The building", "it"]], []]


def test_a_pickled_result_keeps_its_methods():
    document = scripted("en", LINKS)(TEXT)
    copy = pickle.loads(pickle.dumps(document))
    assert (copy.entities, copy.links) == (document.entities, document.links)
    assert copy.explain("He", "him").cause == "ClauseBound"
    assert chains(copy.correct([("Paul", "He")])) == [["Tom", "him"], ["Paul", "He"]]
    assert copy.resolved_text(0) == document.resolved_text(0) != TEXT


def test_with_a_rule_that_cannot_be_pickled_it_is_a_plain_document():
    class Local(congruo.Rule):
        pass

    copy = pickle.loads(pickle.dumps(scripted("en", LINKS, rules=[Local()])(TEXT)))
    assert (type(copy), chains(copy)) == (congruo.Document, [["Tom", "He"], ["Paul", "him"]])


@pytest.mark.parametrize(
    ("lang", "text", "link", "name"),
    [
        (
            "de",
            "Die Stadtwerke Lindach entlassen ihren Chef. Er kam nach Lindach.",
            ("Lindach", "Die Stadtwerke Lindach"),
            "die Stadtwerke Lindach",
        ),
        ("en", "Hi Team, I thank you.", ("you", "Hi Team"), "Team"),
        (
            "en",
            "Madeleine Albright came. Former Secretary of State Albright spoke.",
            ("Former Secretary of State Albright", "Madeleine Albright"),
            "Madeleine Albright",
        ),
    ],
)
def test_an_entity_s_name_has_no_word_too_few_or_too_many(lang, text, link, name):
    assert scripted(lang, {link: 0.9})(text).entities[0].name == name
