"""What each rule of a scheme does to given scores."""

from dataclasses import replace

import pytest
from scripted import host, scripted
from support import chains


@pytest.mark.parametrize(
    ("rule", "lang", "text", "earlier", "later"),
    [
        ("other", "de", "Der Mann ging. Der andere Mann blieb.", "Der Mann", "Der andere Mann"),
        ("indefinite", "en", "The man came in. A man went out.", "The man", "A man"),
        ("sibling-names", "en", "New York is big. New Jersey is near.", "New York", "New Jersey"),
        ("gender", "de", "Der Tisch fiel. Dann brach sie.", "Der Tisch", "sie"),
        ("hearer", "en", "I came early. Then you left.", "I", "you"),
        ("one-of-several", "en", "Ida met Tom. They left.", "Tom", "They"),
        ("predicative", "en", "Ida is a nurse. She works.", "a nurse", "She"),
        ("compound", "en", "The art museum closed. It was old.", "art", "It"),
    ],
)
def test_a_rule_removes_a_link_that_the_model_wants(rule, lang, text, earlier, later):
    def links(markable, before):
        return [0.9 if (markable.text, m.text) == (later, earlier) else 0.001 for m in before]

    off = ["Agreement", "Names", "Contrast"]
    assert scripted(lang, links, disable=off)(text).explain(earlier, later).cause == rule
    assert scripted(lang, links, disable=[*off, rule])(text).explain(earlier, later).same


@pytest.mark.parametrize(
    ("lang", "text", "predicate", "pronoun"),
    [
        ("en", "Once there was an old king. He had three sons.", "an old king", "He"),
        ("en", "This is my uncle. He is a baker.", "my uncle", "He"),
        ("de", "Es war einmal ein König. Er hatte drei Söhne.", "ein König", "Er"),
        ("de", "Ihr Vater war Karl Roth. Er starb früh.", "Ihr Vater", "Er"),
        ("de", "Dieser Ehrgeiz war es auch. Er trieb sie an.", "Dieser Ehrgeiz", "Er"),
    ],
)
def test_a_predicate_that_introduces_someone_is_a_mention(lang, text, predicate, pronoun):
    assert chains(scripted(lang, {(pronoun, predicate): 0.9})(text)) == [[predicate, pronoun]]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "When she got home, Lucy fed the cats.", ["she", "Lucy"]),
        ("en", "In her speech, Mary Hill was brief.", ["her", "Mary Hill"]),
        ("de", "Bevor er ging, schrieb der Arzt einen Zettel.", ["er", "der Arzt"]),
    ],
)
def test_a_fronted_pronoun_without_an_antecedent_takes_the_subject(lang, text, expected):
    (link,) = scripted(lang)(text).links
    assert [link.earlier.text, link.later.text, link.reason] == [*expected, "cataphora"]


def test_an_antecedent_comes_before_a_later_subject():
    document = scripted("en", {("she", "Ida"): 0.6})("Ida left. When she got home, a nurse came.")
    assert chains(document) == [["Ida", "she"]]


@pytest.mark.parametrize(
    ("rule", "text", "pronoun", "chance"),
    [
        ("eager", "Ida came. She sat.", "She", 0.3),
        ("bound", "Ida came. Her hat fell.", "Her", 0.05),
    ],
)
def test_a_pronoun_takes_a_doubtful_antecedent(rule, text, pronoun, chance):
    links = {(pronoun, "Ida"): chance}
    assert chains(scripted("en", links)(text)) == [["Ida", pronoun]]
    assert chains(scripted("en", links, disable=[rule])(text)) == []


@pytest.mark.parametrize(
    ("text", "pronoun", "noun"),
    [
        ("The plan failed. It hurt.", "It", "The plan"),
        ("The boys left. They ran.", "They", "The boys"),
    ],
)
def test_a_pronoun_that_often_stands_for_no_noun_is_not_urged(text, pronoun, noun):
    assert chains(scripted("en", {(pronoun, noun): 0.3})(text)) == []
    assert chains(scripted("en", {(pronoun, noun): 0.7})(text)) == [[noun, pronoun]]


def test_an_indefinite_phrase_that_is_set_off_may_describe_one_in_its_sentence():
    links = {("an old friend", "Tom"): 0.9}
    assert chains(scripted("en", links)("Tom came at last - an old friend.")) == [
        ["Tom", "an old friend"]
    ]
    assert chains(scripted("en", links)("Tom came. At last, an old friend left.")) == []


def test_the_place_of_a_relative_pronoun_counts_for_more_than_its_gender():
    links = {("die", "das Mädchen"): 0.9}
    resolver = scripted("de", links, disable=["relative"])
    assert chains(resolver("Dort stand das Mädchen, die uns half.")) == [["das Mädchen", "die"]]


def test_a_plural_pronoun_can_stand_for_two_people():
    ida, tom, they = scripted("en")("Ida met Tom. They left.").entities
    assert (they.parts, they.name, they.category) == ((ida.id, tom.id), "Ida and Tom", "group")
    assert not any(e.parts for e in scripted("en")("Ida met the boys. They left.").entities)


def borrowing(lang):
    """A model that has not trained on the scheme `pcc`."""
    return replace(host(lang), schemes={"general": "general", "pcc": "general"})


def adapted(lang):
    return replace(host(lang), training=host(lang).training | {"adapted": 1})


@pytest.mark.parametrize(
    ("rule", "text", "earlier", "later"),
    [
        ("no-title", "Alte Brücke\n\nDie Brücke wird gesperrt.", "Alte Brücke", "Die Brücke"),
        ("no-others", "Der Markt ist voll. Dort stehen Buden.", "Der Markt", "Dort"),
        ("predicative", "Ida ist eine Ärztin. Sie arbeitet.", "eine Ärztin", "Sie"),
    ],
)
def test_a_convention_binds_only_a_model_to_which_the_scheme_is_new(rule, text, earlier, later):
    def explained(**options):
        resolver = scripted("de", {(later, earlier): 0.9}, scheme="pcc", **options)
        return resolver(text).explain(earlier, later)

    assert explained(model=borrowing).cause == explained(model=adapted).cause == rule
    assert explained(model=borrowing, disable=[rule]).same
    assert explained(model=host).same


@pytest.mark.parametrize("text", ["Ida sucht ihren Hund", "Ida sucht ihren Hund. Es regnet."])
def test_a_title_has_no_closing_mark_and_is_not_the_whole_text(text):
    resolver = scripted("de", {("ihren", "Ida"): 0.9}, model=borrowing, scheme="pcc")
    assert chains(resolver(text)) == [["Ida", "ihren"]]


def test_a_left_out_apposition_still_joins_its_host_to_later_mentions():
    links = {("die Ärztin", "Ida Roth"): 0.9, ("Sie", "die Ärztin"): 0.9}
    resolver = scripted("de", links, model=borrowing, scheme="pcc")
    text = "Ida Roth, die Ärztin, kommt heute."
    assert chains(resolver(text)) == []
    assert chains(resolver(f"{text} Sie bleibt lange.")) == [["Ida Roth", "Sie"]]
    assert chains(resolver(text, mentions=[(0, 8), (10, 20)])) == [["Ida Roth", "die Ärztin"]]
