import re
import zipfile
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, needs_data

from congruo.coref.lang import LANGUAGES
from congruo.coref.parsing.reading import read
from congruo.document import Chapter, Document, Entity, Mention, Quotation
from congruo.errors import InputError
from congruo.files import read_text
from congruo.formats import epub
from congruo.formats.gutenberg import read_gutenberg
from congruo.formats.sources import read_file
from congruo.formats.tei import read_tei, to_tei

BOOKS = DATA / "formats" / "books"
ADDED = re.compile(r"</?(?:rs|said)\b[^>]*>")
DOCTOR = "<choice><abbr>Dr</abbr><expan>Doctor</expan></choice>"
PACKAGE = """<package><manifest>
<item id="b" href="text/b%20.xhtml" media-type="application/xhtml+xml"/>
<item id="a" href="text/a.xhtml" media-type="application/xhtml+xml"/>{}
</manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"""
PARTS = {
    "META-INF/container.xml": '<container><rootfile full-path="O/book.opf"/></container>',
    "O/book.opf": PACKAGE.format(""),
    "O/text/b .xhtml": '<p>She sat.</p><h2 id="two">2</h2><p>Run <code>it</code>.</p>',
    "O/text/a.xhtml": "<title>it</title><h2>1</h2><p>Ida\n <i>ran</i> &amp;<br/>fell.</p>",
}
NAV = {
    "O/book.opf": PACKAGE.format('<item id="n" href="nav.xhtml" properties="nav"/>'),
    "O/nav.xhtml": """<nav epub:type="toc"><a href="text/a.xhtml">One</a>
        <a href="text/b%20.xhtml#two"><b>Two</b></a></nav>
        <nav epub:type="page-list"><a href="text/b%20.xhtml">7</a></nav>""",
}
NCX = {
    "O/book.opf": PACKAGE.format(
        '<item id="n" href="t.ncx" media-type="application/x-dtbncx+xml"/>'
    ),
    "O/t.ncx": """<ncx><navMap><navLabel><text>One</text></navLabel><content src="text/a.xhtml"/>
        <navLabel><text>Two</text></navLabel><content src="text/b%20.xhtml#two"/></navMap></ncx>""",
}


def packed(folder, parts):
    with zipfile.ZipFile(folder / "book.epub", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            if text is not None:
                archive.writestr(name, text)
    return folder / "book.epub"


@pytest.mark.parametrize(("contents", "titles"), [(NAV, "One Two"), (NCX, "One Two"), ({}, "1 2")])
def test_an_epub_is_read_in_spine_order_with_its_chapters(tmp_path, contents, titles):
    book = epub.read_epub(packed(tmp_path, PARTS | contents))
    found = read(book, LANGUAGES["en"])
    assert [chapter.title for chapter in found.chapters] == titles.split()
    texts = [book.text[chapter.start : chapter.end] for chapter in found.chapters]
    assert texts == ["1\n\nIda ran &\nfell.\n\nShe sat.", "2\n\nRun `it`."]
    assert [found.words[k].form for k in found.opaque] == ["it"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"META-INF/container.xml": None}, "lacks META-INF/container.xml"),
        ({"O/book.opf": PACKAGE.format("").replace("text/a", "../../outside")}, "lacks ../outside"),
        ({"O/text/a.xhtml": " " * (epub.LARGEST_PART + 1)}, "unpacks to more than"),
        ({"META-INF/encryption.xml": '<CipherReference URI="O/text/a.xhtml"/>'}, "DRM"),
    ],
    ids=["no container", "outside the archive", "too large", "locked"],
)
def test_a_bad_epub_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        epub.read_epub(packed(tmp_path, PARTS | change))


def test_a_file_that_is_no_archive_is_no_epub(tmp_path):
    (tmp_path / "book.epub").write_text("Ida ran.")
    with pytest.raises(InputError, match="is no EPUB"):
        epub.read_epub(tmp_path / "book.epub")


@pytest.mark.parametrize("line_end", ["\r\n", "\n", "\r"])
def test_gutenberg_text_loses_header_credits_and_licence(line_end):
    text = (
        "Title: X\r\n\r\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\r\n\r\nProduced by Y\r\n"
        "and Z\r\n\r\nIda ran.\r\n\r\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\r\nLicence"
    ).replace("\r\n", line_end)
    assert read_gutenberg(text).text.strip() == "Ida ran."
    assert [word.form for word in read(Document(text), LANGUAGES["en"]).words] == [
        "Ida",
        "ran",
        ".",
    ]


@needs_data
def test_the_sample_books_have_their_chapters():
    kafka = read_gutenberg(read_text(BOOKS / "22367.txt"))
    assert "Gutenberg" not in kafka.text
    assert [c.title for c in read(kafka, LANGUAGES["de"]).chapters] == ["I.", "II.", "III."]
    fontane = read(read_tei(read_text(BOOKS / "DEU059.xml"), "DEU059.xml"), LANGUAGES["de"])
    assert (len(fontane.chapters), fontane.chapters[0].title) == (26, "Erstes Kapitel")
    assert [word.form for word in fontane.words[:3]] == ["Erstes", "Kapitel", "An"]


def annotated(text, mentions, quotations=(), markup="tei"):
    entities = [Entity(k, [Mention(a, b, text[a:b])]) for k, (a, b) in enumerate(mentions, 1)]
    spoken = [Quotation(start, end, 1, (2,), 0.5) for start, end in quotations]
    return Document(text, entities=entities, quotations=spoken, markup=markup)


def span(text, first, last):
    return text.index(first), text.index(last) + len(last)


def test_tei_gains_rs_and_said_and_a_crossing_span_is_chained():
    text = "<TEI><p><hi>Nora</hi> Quinn: »Go</p>\n<p>now«</p></TEI>"
    written = to_tei(annotated(text, [span(text, "Nora", "Quinn")], [span(text, "»", "«")]))
    said = '<said who="#e1" cert="0.50" toWhom="#e2"'
    assert written == (
        f'<TEI><p><rs ref="#e1"><hi>Nora</hi> Quinn</rs>: {said} xml:id="piece1" next="#piece2">»Go'
        f'</said></p>\n<p>{said} xml:id="piece2" prev="#piece1">now«</said></p></TEI>'
    )


@pytest.mark.parametrize(
    ("body", "first", "last", "inside"),
    [
        ("<w>She</w> <w>ran</w>", "She", "She", "<w>She</w>"),
        ("<w>Ida's</w> <w>dog</w>", "Ida", "Ida", "<w>Ida's</w>"),
        ("<choice><corr>Ida</corr></choice>", "Ida", "Ida", "Ida"),
        (DOCTOR + " Roth", "Doctor", "Roth", DOCTOR + " Roth"),
    ],
)
def test_rs_is_never_inside_a_token_or_among_readings(body, first, last, inside):
    text = f"<TEI><p>{body}</p></TEI>"
    written = to_tei(annotated(text, [span(text, first, last)]))
    assert re.findall("<rs[^>]*>(.*?)</rs>", written) == [inside]


def test_the_annotation_of_the_source_stands_and_its_ids_are_not_taken():
    text = '<TEI><p>»<said who="#e1">Go</said>«, said Ida.</p></TEI>'
    written = to_tei(annotated(text, [span(text, "Ida", "Ida")], [span(text, "»", "«")]))
    assert written == text.replace("Ida", '<rs ref="#ee1">Ida</rs>')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", "<?xml version='1.0' encoding='ISO-8859-2'?><TEI><p>Łucja Dörr</p></TEI>"),
        ("a.html", '<meta charset="iso-8859-2"><p>Łucja Dörr</p>'),
    ],
)
def test_a_declared_encoding_is_obeyed_and_then_replaced(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="iso-8859-2")
    (source,) = read_file(tmp_path / name)
    assert source.document.text.index("Łucja Dörr") == text.index("Łucja")
    assert re.findall(r"(?i)iso-8859|utf-8", source.document.text) == ["UTF-8"]


def test_tei_declares_the_encoding_that_it_is_written_in():
    text = "<?xml version='1.0' encoding='ISO-8859-1'?><TEI><p>Dörr</p></TEI>"
    book = read_tei(text, "book.xml")
    assert book.text.index("Dörr") == text.index("Dörr")
    assert ElementTree.fromstring(to_tei(book).encode()).find("p").text == "Dörr"


TREES = st.recursive(
    st.sampled_from(["x", "x x", " ", "<pb/>", "<!-- c -->", "<![CDATA[x x]]>"]),
    lambda inner: st.tuples(st.sampled_from(["hi", "hi", "p"]), st.lists(inner, max_size=4)).map(
        lambda tree: f"<{tree[0]}>{''.join(tree[1])}</{tree[0]}>"
    ),
    max_leaves=12,
)


@settings(max_examples=200)
@given(st.lists(TREES, min_size=1, max_size=4), st.data())
def test_any_spans_give_well_formed_tei_that_covers_just_their_text(trees, data):
    text = f"<TEI>x{''.join(trees)}</TEI>"
    places = st.sampled_from([found.start() for found in re.finditer("x", text)])
    pairs = data.draw(st.lists(st.tuples(places, places), max_size=4))
    spans = [(min(pair), max(pair) + 1) for pair in pairs]
    written = to_tei(annotated(text, spans[1:], spans[:1]))
    assert ADDED.sub("", written).replace("]]><![CDATA[", "") == text.replace("]]><![CDATA[", "")
    covered = defaultdict(int)
    for element in ElementTree.fromstring(written).iter():
        if element.tag in ("rs", "said"):
            covered[element.get("ref", "#e0")] += "".join(element.itertext()).count("x")
    assert covered == {f"#e{k}": text.count("x", *span) for k, span in enumerate(spans)}


def test_other_text_is_laid_out_as_tei():
    text = "Ida & *Tom*\x07 ran.\n\nThey fell."
    document = annotated(
        text, [span(text, "Ida", "Tom"), span(text, "They", "They")], (), "markdown"
    )
    document.chapters = [Chapter("", *span(text, "They", "fell."))]
    root = ElementTree.fromstring(to_tei(document))
    assert [rs.text for rs in root.iterfind(".//{*}rs")] == ["Ida & Tom", "They"]
    assert [div.get("type") for div in root.iterfind(".//{*}div")] == [None, "chapter"]
