import pytest
from support import analysed

from congruo.coref.mentions.person_names import person_name


def name_of(lang, text, *words):
    """The name of an entity made of the innermost markables around these words."""
    analysis = analysed(lang, text)
    around = [
        [m for m in analysis.markables if m.left <= token.index <= m.right]
        for token in analysis.parse.tokens
        if token.form in words
    ]
    members = [min(found, key=lambda m: m.right - m.left) for found in around if found]
    return person_name(members, analysis)


@pytest.mark.parametrize(
    ("lang", "text", "word", "name"),
    [
        ("de", "»Hörst du, Emil?« fragte sie. Emil nickte zögernd.", "Emil", "Emil"),
        ("de", "Sie dankte dem alten Herrn Kowalski.", "Kowalski", "Herr Kowalski"),
        ("de", "Sie fand Martins alten Mantel.", "Martins", "Martin"),
        ("de", "Die Bäckerin Helene Brandt lachte.", "Brandt", "Helene Brandt"),
        ("de", "Der Schmied Karl Vogt lachte.", "Vogt", "Karl Vogt"),
        ("de", "Die Firma Karl Vogt zahlte.", "Vogt", None),
        ("en", "Poor Mrs Dale wept. Nobody asked Mrs Dale why.", "Dale", "Mrs Dale"),
        ("en", "Senator Ida Roth spoke. Roth left. Then Ms Roth came back.", "Roth", "Ida Roth"),
        ("en", "Sir Hugh Vane rode up. Sir Hugh was cross.", "Hugh", "Sir Hugh Vane"),
        ("en", "Former Secretary of State Albright spoke.", "Albright", "Albright"),
        ("en", "Secretary of Defense Paul Lund came.", "Lund", "Paul Lund"),
        ("en", "Norvo Chief Executive Anne Lund resigned.", "Lund", "Anne Lund"),
        ("en", "They moved to Boston. In Boston it rained.", "Boston", None),
        ("en", "The old farmer slept.", "farmer", None),
    ],
)
def test_a_person_has_a_clean_name_and_nothing_else_has_one(lang, text, word, name):
    assert name_of(lang, text, word) == name


def test_a_first_name_that_falls_once_in_a_family_is_left_out():
    rest = "Hugh Vane rode on." + " Vane stayed." * 5
    assert name_of("en", rest, "Vane") == "Hugh Vane"
    assert name_of("en", f"The Vanes came. {rest}", "Vane") == "Vane"
