import pytest
from support import resolver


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
