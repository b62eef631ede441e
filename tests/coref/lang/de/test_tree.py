import pytest
from support import analysed, resolver


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("„Höre mich an, o Scheik!“ rief der Sklave. „Du bist gerecht, o Scheik.“", "Scheik"),
        ("„Ach Mutter, du weißt es ja“, sagte Lena. „Ach Mutter, hilf mir.“", "Mutter"),
        ("„O König, du bist groß“, sagte der Wesir.", "König"),
        ("„Oh Paul, du hast mich erschreckt“, sagte Hanne.", "Paul"),
    ],
)
def test_a_cry_is_no_part_of_the_name_that_follows_it(text, called):
    (name,) = {e.name for e in resolver("de")(text).entities if called in (e.name or "")}
    assert name in (called, f"der {called}", f"die {called}")


def test_a_name_keeps_a_word_that_looks_like_a_cry():
    text = "Sandra Oh spielt eine Ärztin. Sie wurde dafür ausgezeichnet."
    assert [entity.name for entity in resolver("de")(text).entities] == ["Sandra Oh"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "Krefeld liegt am Rhein. Früher war die Wirtschaft Krefelds von Seide geprägt.",
            "Krefeld",
        ),
        ("Fellner kam spät. Dann fiel das Handy Fellners ins Wasser.", "Fellner"),
        ("Danzig ist alt. Im Westen Danzigs liegt ein Wald.", "Danzig"),
    ],
)
def test_a_name_in_the_genitive_after_a_noun_is_a_mention_of_its_own(text, name):
    chains = [[m.text for m in entity.mentions] for entity in resolver("de")(text).entities]
    assert [name, f"{name}s"] in chains


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Andrea kam. Mein Bruder Andreas sah sie. Andreas lachte.", "Mein Bruder Andreas"),
        ("Sie fuhr auf die Insel Rhodos.", "die Insel Rhodos"),
    ],
)
def test_a_name_that_just_ends_in_s_stays_part_of_its_phrase(text, phrase):
    assert {m.text: m.kind for m in analysed("de", text).markables}[phrase] == "name"
