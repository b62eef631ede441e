import pytest
from support import analysed

from congruo.coref.lang.readings import FEMININE, MASCULINE, NEUTER, PLURAL


def markables(lang, text):
    return {markable.text: markable for markable in analysed(lang, text).markables}


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "Mary Smith and her brother, who lives in Paris, bought themselves a map of the city.",
            {
                "Mary Smith and her brother": "coordination",
                "Mary Smith": "name",
                "her brother": "noun",
                "her": "possessive",
                "who": "relative",
                "themselves": "reflexive",
                "a map of the city": "noun",
                "the city": "noun",
            },
        ),
        ("en", "That surprised us.", {"That": "demonstrative", "us": "personal"}),
        (
            "de",
            "Der Vater und seine Tochter haben sich das Haus der Tante angesehen, das dort steht.",
            {
                "Der Vater und seine Tochter": "coordination",
                "seine": "possessive",
                "sich": "reflexive",
                "das Haus der Tante": "noun",
                "der Tante": "noun",
                "das": "relative",
            },
        ),
        ("de", "Dieser kam mit Maria Weber.", {"Dieser": "demonstrative", "Maria Weber": "name"}),
    ],
)
def test_phrases_and_pronouns_of_every_kind_are_found(lang, text, expected):
    found = {text: markable.kind for text, markable in markables(lang, text).items()}
    assert found.items() >= expected.items()


@pytest.mark.parametrize(
    ("lang", "text", "refers"),
    [
        ("en", "Outside it was snowing.", False),
        ("en", "Now it seems that we won.", False),
        ("en", "But it is hard to see the point.", False),
        ("en", "But it is hard to see.", True),
        ("en", "Then it broke.", True),
        ("en", "Then it was getting dark.", False),
        ("en", "Now it is time to go home.", False),
        ("en", "But it is important to read every day.", False),
        ("de", "Dann wurde es dunkel.", False),
        ("de", "Innen war es dunkel.", True),
        ("en", "But it was cold outside.", False),
        ("en", "But it was cold.", True),
        ("de", "Dann begann es zu regnen.", False),
        ("de", "Draußen war es kalt.", False),
        ("de", "Hier geht es um Geld.", False),
        ("de", "Nun tut es mir leid.", False),
        ("de", "Hier gibt es keinen Bahnhof.", False),
        ("de", "Gestern hat es geschneit.", False),
        ("de", "Dann fiel es vom Tisch.", True),
        ("en", "Now it is obvious why the bridge fell.", False),
        ("en", "But it is doubtful if the ferry will sail.", False),
        ("en", "But it is soft when the sun shines.", True),
    ],
)
def test_pleonastic_pronouns_are_no_markables(lang, text, refers):
    assert bool({"it", "es"} & markables(lang, text).keys()) == refers


@pytest.mark.parametrize(
    ("text", "word", "has", "lacks"),
    [
        ("Dann kam sie.", "sie", FEMININE, PLURAL),
        ("Dann kamen sie.", "sie", PLURAL, FEMININE),
        ("Man sah sie.", "sie", FEMININE | PLURAL, MASCULINE),
        ("Man sah seine Tante.", "seine", MASCULINE | NEUTER, FEMININE | PLURAL),
        ("Man sah ihren Onkel.", "ihren", FEMININE | PLURAL, MASCULINE),
    ],
)
def test_german_pronouns_have_the_readings_of_their_referent(text, word, has, lacks):
    readings = markables("de", text)[word].readings
    assert (readings & has, readings & lacks) == (has, 0)


def test_the_polite_form_is_second_person():
    assert markables("de", "Ich danke Ihnen.")["Ihnen"].person == 2


def test_a_first_name_makes_a_person_of_a_surname_that_is_a_word_too():
    found = markables("en", "Hugo Price runs the firm.")
    assert (found["Hugo Price"].first_name, "Hugo" in found) == ("hugo", False)
    assert found["Hugo Price"].traits["person"] > 0.5
