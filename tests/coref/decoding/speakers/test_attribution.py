"""Speakers and addressees, and the pronouns that follow them, with a model that links nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import scripted
from support import chains

from congruo import CongruoError
from congruo.coref.scorers.model import load_model

TALK = (
    '"Will you come?" asked Tom.\n\n"No, I am staying," said Jane.\n\n'
    '"Then I shall go alone."\n\n"I will wait for you."\n\n"Thank you, I must run."'
)
GERMAN = (
    "»Kommst du mit?« fragte Paul.\n\n»Nein, ich bleibe«, sagte Anna.\n\n"
    "»Dann gehe ich allein.«\n\n»Ich warte auf dich.«"
)
RULES = ["turn-speaker", "turn-addressee", "turn-taking"]


def people(document):
    names = {entity.id: entity.name for entity in document.entities}
    return [
        (names.get(quotation.speaker), *map(names.get, quotation.addressees))
        for quotation in document.quotations
    ]


def test_two_people_take_turns():
    there, back = ("Tom", "Jane"), ("Jane", "Tom")
    assert people(scripted("en")(TALK)) == [there, back, there, back, there]
    assert people(scripted("de")(GERMAN)) == [("Paul", "Anna"), ("Anna", "Paul")] * 2


def test_i_and_you_follow_speaker_and_addressee():
    assert chains(scripted("de")(GERMAN)) == [
        ["du", "ich", "Anna", "Ich"],
        ["Paul", "ich", "dich"],
    ]


@pytest.mark.parametrize(
    ("reply", "options", "linked"),
    [
        ("You never know", {"model": load_model}, True),
        ("You never know", {"model": load_model, "empty": ["You"]}, False),
        ("You never know, Tom", {"model": load_model, "empty": ["You"]}, True),
        ("You never know", {"empty": ["You"]}, True),  # a model that has not learned the scheme
    ],
)
def test_a_you_that_the_model_takes_for_anyone_has_no_addressee(reply, options, linked):
    document = scripted("en", **options)(f'"Will it rain?" asked Tom.\n\n"{reply}," said Jane.')
    assert any({"Tom", "You"} <= set(chain) for chain in chains(document)) == linked


def test_a_link_has_its_rule_and_its_speakers_confidence():
    document = scripted("en")(TALK)
    quotation = document.quotations[2]
    (link,) = (link for link in document.links if link.later.start == TALK.index("I shall"))
    assert (link.reason, link.confidence) == ("turn-speaker", quotation.confidence)
    assert 0.5 < quotation.confidence < document.quotations[0].confidence


def test_without_the_rules_the_speakers_stay_and_their_links_go():
    document = scripted("en", disable=RULES)(TALK)
    assert chains(document) == [["Tom"], ["I", "Jane"]]
    assert people(document) == people(scripted("en")(TALK))


def test_a_doubtful_speaker_gets_no_link_above_the_least_confidence():
    document = scripted("en", min_confidence=0.979)(TALK)
    assert {link.reason for link in document.links} == {"speaker"}


def test_one_wrong_link_between_two_turns_fuses_no_speakers():
    document = scripted("en", {("I", "I"): 0.6})(TALK)
    assert not document.explain("Tom", "Jane").same
    assert document.explain("I#2", "Tom").same
    assert document.explain("I#1", "I#2").cause in ("turn-speaker", "Speaker", "Agreement", "cast")


def test_a_form_of_address_says_who_answers():
    text = 'Tom, Jane and Mary sat at the table.\n\n"Are you cold, {}?" asked Tom.\n\n"I am."'
    for name in ("Jane", "Mary"):
        assert people(scripted("en")(text.format(name))) == [("Tom", name), (name, "Tom")]


def test_a_pronoun_in_a_tag_is_the_one_whose_turn_it_is():
    text = '"Are you cold, Jane?" asked Tom.\n\n"I am," she said.'
    assert scripted("en")(text).explain("Jane", "she").links[-1].reason == "turn-taking"
    assert not scripted("en", disable=["turn-taking"])(text).explain("Jane", "she").same


def test_the_one_called_is_not_the_caller():
    text = "Anna schwieg. »Komm her, Anna!« rief die Mutter."
    document = scripted("de", {("die Mutter", "Anna"): 0.9})(text)
    assert people(document) == [("die Mutter", "Anna")]


def test_diese_in_a_tag_is_the_one_named_last():
    text = "Marie begrüßte die Köchin.\n\n»Ich habe keine Zeit«, sagte diese."
    assert people(scripted("de")(text))[0][0] == "die Köchin"


def test_a_you_that_nobody_hears_has_no_addressee():
    document = scripted("en")('"If you want growth, you must invest," said Ana Ruiz.')
    assert people(document) == [("Ana Ruiz",)]


@pytest.mark.parametrize("link", [("You", "I"), ("You", "Tom"), ("You", "He"), ("his", "You")])
def test_a_you_that_nobody_hears_is_not_its_speaker(link):
    text = 'Tom rose. He sighed. "I give up," he said. "You decide." He took his hat.'
    links = {("He", "Tom"): 0.4, ("he", "He"): 0.9, ("his", "He"): 0.3} | {link: 0.55}
    assert scripted("en", links, disable=RULES)(text).explain(*link).same
    document = scripted("en", links)(text)
    assert people(document) == [("Tom",), ("Tom",)]
    assert not document.explain(*link).same


def test_a_quotation_with_nobody_around_has_no_speaker():
    for text in ('"Hello!"', '"It rains." The roof leaked.'):
        (quotation,) = scripted("en")(text).quotations
        assert (quotation.speaker, quotation.addressees, quotation.confidence) == (None, (), 0)


def test_only_given_mentions_can_speak():
    document = scripted("en")(TALK, mentions=[(TALK.index("Tom"), TALK.index("Tom") + 3)])
    assert chains(document) == [["Tom"]]
    assert people(document)[:2] == [("Tom",), (None, "Tom")]


def test_a_corrected_speaker_moves_the_untagged_turns_around_it():
    text = 'Tom and Jane sat down. Jane looked at Tom.\n\n"I am cold."\n\n"Are you?"\n\n"I am."'
    for one, other in (("Tom", "Jane"), ("Jane", "Tom")):
        document = scripted("en")(text).correct(speakers=[(text.index("cold"), f"{one}#2")])
        assert [row[0] for row in people(document)] == [one, other, one]
        assert document.quotations[0].confidence == 1
        assert document.explain("I", f"{one}#2").same


def test_a_correction_overrules_a_tag_or_takes_a_speaker_away():
    document, offset = scripted("en")(TALK), TALK.index("staying")
    corrected = document.correct(speakers=[(offset, "Tom")])
    assert people(corrected)[1][0] == "Tom"
    assert corrected.explain("I", "Tom").same
    assert not corrected.explain("Tom", "Jane").same
    assert corrected.correct(speakers=[(offset, None)]).quotations[1].speaker is None


def test_a_speaker_for_the_narration_is_refused():
    with pytest.raises(CongruoError, match="offset 18, which is in no quotation"):
        scripted("en")(TALK).correct(speakers=[(18, "Tom")])


PIECES = (
    *"\" ' “ ” „ » « ‘ ’ — , . ? : I you me Sie ich Tom Jane she said sagte came Dear".split(),
    *("\n\n", "\nTom:", "\nJane:", "\nRegards,\n"),
)


@pytest.mark.parametrize("lang", ["en", "de"])
@settings(max_examples=120)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])), max_size=30))
def test_any_marks_give_ordered_quotations_with_listed_people(lang, pieces):
    document = scripted(lang)("".join(map("".join, pieces)))
    ids = {entity.id for entity in document.entities}
    spans = [(quotation.start, -quotation.end) for quotation in document.quotations]
    assert spans == sorted(spans)
    for quotation in document.quotations:
        assert 0 <= quotation.start < quotation.end <= len(document.text)
        assert {quotation.speaker, *quotation.addressees} <= ids | {None}
        assert quotation.speaker not in quotation.addressees
        assert 0 <= quotation.confidence <= 1
