"""Clear-cut texts that the packaged models must get right, by whatever rules."""

import pytest
from support import resolver


def chains(lang, text):
    return ["|".join(m.text for m in entity.mentions) for entity in resolver(lang)(text).entities]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "When she got home, Lucy fed the cats.", "she|Lucy"),
        ("en", "Although they were tired, the children kept playing.", "they|the children"),
        ("de", "Bevor er ging, schrieb der Arzt einen Zettel.", "er|der Arzt"),
        (
            "de",
            "In ihrer Rede dankte die Bürgermeisterin den Helfern.",
            "ihrer|die Bürgermeisterin",
        ),
    ],
)
def test_a_fronted_pronoun_without_an_antecedent_takes_the_subject(lang, text, expected):
    assert chains(lang, text) == [expected]


def test_an_antecedent_comes_before_a_later_subject():
    assert chains("en", "Ida was away. When she got home, the door was open.") == ["Ida|she"]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Once there was an old king. He had three sons.", ["an old king|He"]),
        ("en", "This is my uncle. He is a baker.", ["my uncle|He"]),
        ("en", "Ida is a nurse. She works at night.", ["Ida|She"]),
        ("de", "Es war einmal ein König. Er hatte drei Söhne.", ["ein König|Er"]),
        (
            "de",
            "Es war einmal ein Mädchen, das lebte mit seiner Mutter im Wald.",
            ["ein Mädchen|das|seiner"],
        ),
    ],
)
def test_a_predicate_is_a_mention_only_if_it_introduces_someone(lang, text, expected):
    assert chains(lang, text) == expected


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "I bought a camera yesterday. It was expensive.", "a camera|It"),
        ("en", "Add the rice and stir it for two minutes.", "the rice|it"),
    ],
)
def test_a_pronoun_takes_its_one_likely_antecedent(lang, text, expected):
    assert chains(lang, text) == [expected]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The man left. The other man stayed."),
        ("de", "Der Mann ging. Der andere Mann blieb."),
        ("en", "Lake Erie froze. Lake Huron did not."),
        ("en", "New York is big. New Jersey is near."),
        ("en", "Oxford University won. Cambridge University lost."),
        ("de", "Ein Mann kam herein. Ein Mann ging hinaus."),
    ],
)
def test_what_is_marked_as_different_takes_no_antecedent(lang, text):
    assert chains(lang, text) == []


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Tom, can you help me?", ["Tom|you"]),
        ("en", "Dear Mr. Brown, I thank you for your letter.", ["Mr. Brown|you|your"]),
        (
            "de",
            "Herr Braun, ich danke Ihnen für den Brief. Sie haben recht.",
            ["Herr Braun|Ihnen|Sie"],
        ),
    ],
)
def test_the_one_called_on_is_you_and_not_the_narrator(lang, text, expected):
    assert [chain.removeprefix("Dear ") for chain in chains(lang, text)] == expected


def test_a_name_keeps_all_its_parts():
    assert chains("en", "Dr. Amelia Novak joined the firm. Novak was young.") == [
        "Dr. Amelia Novak|Novak"
    ]
