import textwrap

import pytest

from congruo.coref.lang import LANGUAGES
from congruo.coref.parsing.parser import parse
from congruo.coref.parsing.reading import read
from congruo.document import Document
from congruo.errors import CongruoError

STORY = (
    "Am Morgen ging der Bäcker mit seiner Tochter über den Markt zum Rathaus. Dort wartete die "
    "Bürgermeisterin mit einem Brief aus Berlin, den niemand im Dorf lesen wollte. Der Bäcker "
    "nahm den Brief und legte das Papier auf den Tisch im Saal. Die Tochter sah aus dem Fenster "
    "auf die Straße, wo ein Hund einem Wagen mit Mehl bis zur Mühle folgte. "
)


def layout(text, markup=None, lang="en"):
    return read(Document(text, markup=markup), LANGUAGES[lang])


def parsed(text, markup=None, lang="en"):
    return parse(Document(text, markup=markup), LANGUAGES[lang])


def written(tokens):
    return "".join(" " * token.space_before + token.form for token in tokens).strip()


@pytest.mark.parametrize(
    ("lang", "text", "forms"),
    [
        (
            "en",
            "Olsen[1] left.[2][a] Ida² sat† on 3 m² [T]here",
            "Olsen left . Ida sat on 3 m² [ T]here",
        ),
        (
            "en",
            "*Ida* and __Tom__ saw _her_self in snake_case",
            "Ida and Tom saw herself in snake_case",
        ),
        ("en", "> the commit-\n> tee is well-\n> known", "the committee is well - known"),
        ("en", "\x1b[1;32mIda\x1b[0m left", "Ida left"),
        ("en", "pre-\nand post war", "pre- and post war"),
        ("en", 'said--"Ida"—he,“no”', 'said -- " Ida " — he , “ no ”'),
        ("de", "Stadtverwal-\r\ntung in Baden-\nBaden", "Stadtverwaltung in Baden-Baden"),
        ("de", "Ein-\nund Ausgang für Lehrer*innen", "Ein- und Ausgang für Lehrer*innen"),
        ("de", "»Ja«,ſagte er–oder", "» Ja « , sagte er – oder"),
    ],
)
def test_words_of_plain_text_are_clean(lang, text, forms):
    assert [word.form for word in layout(text, lang=lang).words] == forms.split()


def test_words_index_the_source_and_tokens_are_spaced_as_the_prose():
    source = "<p><b>Nora</b>&nbsp;<i>Quinn</i>, of AT&amp;T: <b>S</b>he left.</p>"
    result = parsed(source, "html")
    assert written(result.tokens) == "Nora Quinn, of AT&T: She left."
    slices = {word.form: source[word.start : word.end] for word in result.words}
    assert (slices["Nora"], slices["AT&T"], slices["She"]) == ("Nora", "AT&amp;T", "S</b>he")
    assert [token.form for token in result.tokens if not token.replaceable] == ["She"]


def test_code_and_addresses_are_opaque_words_and_never_pronouns():
    tokens = parsed("Call `it` or see https://a.example/it. It works.", "markdown").tokens
    opaque = [token for token in tokens if token.opaque]
    assert [token.form for token in opaque] == ["it", "https://a.example/it"]
    assert not any(token.replaceable or LANGUAGES["en"].pronoun(token) for token in opaque)


def test_a_link_whose_text_is_its_label_cannot_be_replaced():
    found = layout("[it] and [it](x)\n\n[it]: y", "markdown")
    assert found.fixed == {0}


def test_headings_items_and_cells_end_sentences():
    result = parsed("# The plan\nis good\n- and the\n- rest\n\n|of|it|\n|-|-|", "markdown")
    starts = {sentence.words.start for sentence in result.sentences}
    assert starts >= {block.words.start for block in result.blocks}
    assert len(result.blocks) == 6


@pytest.mark.parametrize("width", [24, 50, 72, 130, 200])
def test_wrapping_adds_no_lines_or_paragraphs(width):
    clean = layout("\n\n".join([STORY * 3] * 2), lang="de")
    wrapped = layout("\n\n".join([textwrap.fill(STORY * 3, width)] * 2), lang="de")
    assert wrapped.breaks == clean.breaks


def test_each_line_of_a_signature_is_a_sentence():
    result = parsed("Bis dann.\n\nMit freundlichen Grüßen\nAnna Weiß\nVertrieb", lang="de")
    assert [result.words[s.words[0]].form for s in result.sentences[1:]] == [
        "Mit",
        "Anna",
        "Vertrieb",
    ]


@pytest.mark.parametrize("time", ["", "[10:02] ", "3/12/24, 9:02 PM - ", "[12.03.24, 10:02:11] "])
def test_lines_of_a_chat_open_with_their_writers(time):
    lines = ["Ida: are you coming to the station with us", "Tom: yes", "Ida: good"]
    result = parsed("\n".join(time + line for line in lines))
    assert [token.form for token in result.tokens if token.opens_line] == ["Ida", "Tom", "Ida"]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Mr. O'Brien doesn't like Nora. \"Why?\" she asked. I live in London."),
        ("de", "Dr. Müller ging am 3. Mai über die Straße. Sein Leben in der SPD war schön."),
    ],
)
@pytest.mark.parametrize("spoil", [str.upper, str.lower])
def test_case_is_restored_in_tokens_but_not_in_words(lang, text, spoil):
    result = parsed(spoil(text), lang=lang)
    assert written(result.tokens) == text
    assert all(word.form == spoil(text)[word.start : word.end] for word in result.words)


def test_short_capitals_and_given_words_in_normal_case_stay_as_they_are():
    assert written(parsed("HAMLET.\n\nWho is there?").tokens) == "HAMLET. Who is there?"
    words = ["Olsen[1]", "SAW", "*it*", "http://a.example"]
    tokens = parse(Document.from_sentences([words]), LANGUAGES["en"]).tokens
    assert [token.form for token in tokens] == words


def test_a_document_with_markup_brings_no_other_words():
    document = Document.from_sentences([["<p>", "Ida"]])
    document.markup = "html"
    with pytest.raises(CongruoError, match="words of its own"):
        read(document, LANGUAGES["en"])


@pytest.mark.parametrize(
    ("lang", "headings"),
    [
        ("en", ["CHAPTER I.", "Chapter 2: The Storm", "Chapter Twenty-Three", "Epilogue"]),
        ("en", ["I. A QUIET HOUSE", "II. THE STORM"]),
        ("de", ["Erstes Kapitel", "2. Kapitel", "Das einundzwanzigste Kapitel.", "Kapitel IV"]),
        ("de", ["I.", "II.", "III."]),
        ("de", ["1", "2"]),
    ],
)
def test_chapters_of_plain_text_run_from_heading_to_heading(lang, headings):
    body = "Chapter 3 shows why.\n\nIda ran."
    text = "A title page.\n\n" + "\n\n".join(f"{heading}\n\n{body}" for heading in headings)
    chapters = layout(text, lang=lang).chapters
    assert [chapter.title for chapter in chapters] == headings
    assert [text[c.start : c.end] for c in chapters] == [f"{h}\n\n{body}" for h in headings]


def test_a_table_of_contents_and_the_parts_of_a_book_are_no_chapters():
    contents = "Chapter I\nChapter II\nChapter III\n\nTo my mother.\n\n"
    text = (
        "Book One\n\nChapter I\nIt rained.\n\nChapter II\n\nSo.\n\nBook Two\n\nChapter III\n\nNo."
    )
    chapters = layout(contents + text).chapters
    assert [(contents + text)[c.start : c.end].split()[-1] for c in chapters] == [
        "rained.",
        "So.",
        "No.",
    ]


def test_chapters_of_markdown_are_its_highest_repeated_headings():
    found = layout("# Title\n## One\na\n### Deep\nb\n## Two\nc", "markdown")
    assert [(c.title, len(c.words)) for c in found.chapters] == [("One", 4), ("Two", 2)]


def test_a_title_below_a_chapters_number_is_part_of_its_title():
    text = "CHAPTER I.\nThe Storm\n\nIt rained all day and all night.\n\nCHAPTER II.\n\nIt stopped."
    assert [c.title for c in layout(text).chapters] == ["CHAPTER I. The Storm", "CHAPTER II."]
