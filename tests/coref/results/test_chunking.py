import pytest
from linked import linked
from support import resolver

from congruo import CongruoError

PAGE = (
    "# Acme\n\n## History\n\n{Acme} hired {b:Nora Quinn}. {b:She} liked {it}.\n\n"
    "## Today\n\n{The company} is big. {It} pays {b:her} well.\n\nRain fell.\n"
)


def texts(document, size):
    return [chunk.text for chunk in document.chunks(size)]


def test_a_section_is_a_chunk_and_names_the_first_mention_of_each_entity():
    document = linked("en", PAGE, "markdown")
    history, today = document.chunks()
    assert history.text == "# Acme\n\n## History\n\nAcme hired Nora Quinn. She liked it."
    assert today.text == "## Today\n\nAcme is big. It pays Nora Quinn well.\n\nRain fell."
    assert document.text[today.start : today.end].startswith("## Today\n\nThe company is big.")
    assert {e.name: [m.text for m in e.mentions] for e in today.entities} == {
        "Acme": ["The company", "It"],
        "Nora Quinn": ["her"],
    }
    at = today.text.index("Nora Quinn")
    assert document.text[slice(*today.original_span(at, at + 4))] == "her"


def test_paragraphs_are_cut_before_sentences_and_sentences_before_words():
    document = resolver("en")("Rain fell. Snow fell.\n\nThe wind blew hard all through the night.")
    assert texts(document, 45) == [
        "Rain fell. Snow fell.",
        "The wind blew hard all through the night.",
    ]
    assert texts(document, 20) == [
        "Rain fell.",
        "Snow fell.",
        "The wind blew hard",
        "all through the",
        "night.",
    ]


def test_a_name_counts_towards_the_size():
    document = linked("en", "Rain fell on {Nora Quinn} today. {She} ran. Snow fell on us.")
    assert texts(document, 30) == [
        "Rain fell on Nora Quinn today.",
        "Nora Quinn ran.",
        "Snow fell on us.",
    ]


def test_a_word_that_is_too_long_is_cut():
    assert texts(resolver("en")("x" * 50), 20) == ["x" * 20, "x" * 20, "x" * 10]


@pytest.mark.parametrize(("text", "markup"), [("", None), (" \n", None), ("<p></p>", "html")])
def test_no_prose_makes_no_chunks(text, markup):
    assert resolver("en")(text, markup=markup).chunks() == []


@pytest.mark.parametrize("size", [0, 19, 100.5, "100"])
def test_a_size_that_cannot_serve_is_refused(size):
    with pytest.raises(CongruoError, match="20 characters or more"):
        resolver("en")("Hello.").chunks(size)
