import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from congruo.errors import CongruoError, InputError
from congruo.formats.markup import escape, render
from congruo.formats.markup.prose import BOUNDARY, OPAQUE


def blocks(source, markup):
    prose = render(source, markup)
    return [(block.kind, prose.between(block.start, block.end)) for block in prose.blocks]


def tei(body, doctype=""):
    return f"{doctype}<TEI><teiHeader>It</teiHeader><text><body>{body}</body></text></TEI>"


def assert_maps_to_source(source, markup):
    prose = render(source, markup)
    places = zip(prose.text, prose.starts.tolist(), prose.ends.tolist(), strict=True)
    visible = [place for place in places if not place[0].isspace()]
    assert [start for _, start, _ in visible] == sorted(start for _, start, _ in visible)
    for letter, start, end in visible:
        assert source[start:end] == letter or letter in OPAQUE + "“”" or source[start] in "&\\"
        assert any(b.start <= start < end <= b.end for b in prose.blocks)
    edges = [edge for block in prose.blocks for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(source) for edge in edges)


class Shown(HTMLParser):
    """The text of HTML outside <pre>, by the standard library."""

    def __init__(self, html):
        super().__init__()
        self.text, self.in_pre = "", False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.in_pre |= tag == "pre"

    def handle_endtag(self, tag):
        self.in_pre &= tag != "pre"

    def handle_data(self, data):
        self.text += "" if self.in_pre else data


def soup(*parts):
    return st.lists(st.sampled_from(parts), max_size=25).map("".join)


WORDS = ("it", "Ida", " ", " ", "\n", "\n\n", "\r\n", "\t", "ä", ".", "&amp;", "&#105;", "\xa0")
MARKDOWN = (*WORDS, *"*_`[]()|\\!", "**", "# ", "> ", "- ", "1. ", "](it)", "```\n", "    ", "===")
MARKDOWN += ("\n|-|-|\n", "<http://a.b>", "~~", "\n[it]: x\n")
TAGS = ("<p>", "</p>", "<b>", "</b>", "<li>", "<h1>", "</h1>", "<br>", '<a href="a>b">', "</a>")
TAGS += ("<!-- it -->", "<pre>", "</pre>", "<code>", "</code>", "<td>")
MARKS = ("<sup>", "</sup>", "<q>", "</q>", "<q/>", "»")


@settings(max_examples=300)
@given(soup(*MARKDOWN))
def test_markdown_reads_as_the_html_that_markdown_it_makes(source):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
    shown = render(source, "markdown").between(0, len(source) + 1)
    assert "".join(shown.split()) == "".join(Shown(html).text.split())
    assert_maps_to_source(source, "markdown")


@settings(max_examples=200)
@given(soup(*MARKDOWN, *TAGS, *MARKS, "<script>", "<", "<a ", "1", "\f", "* * *"))
def test_any_text_maps_to_its_source_in_order(source):
    for markup in (None, "html", "markdown"):
        assert_maps_to_source(source, markup)


@given(soup(*WORDS, *(tag for tag in TAGS if "pre" not in tag)))
def test_html_reads_as_the_standard_library_reads_it(source):
    shown = render(source, "html").between(0, len(source) + 1)
    assert "".join(shown.split()) == "".join(Shown(source).text.split())


def test_markdown_has_blocks_with_their_markup_and_no_prose_in_code_or_targets():
    source = (
        "---\ntitle: it\n---\n## A *b*\n\n[Ida](http://it 'it') ran ![it](it.png)\n\n"
        "- one\n- two\n\n| c | d |\n|-|-|\n\n```\nit\n```\n"
    )
    assert blocks(source, "markdown") == [
        *[("other", ""), ("heading", "A b"), ("paragraph", "Ida ran")],
        *[("item", "one"), ("item", "two"), ("cell", "c"), ("cell", "d"), ("code", "")],
    ]
    assert blocks(source.replace("\n", "\r"), "markdown") == blocks(source, "markdown")
    _, heading, *_, code = render(source, "markdown").blocks
    assert (source[heading.start : heading.end], heading.level) == ("## A *b*", 2)
    assert source[code.start : code.end] == "```\nit\n```"


def test_html_leaves_out_scripts_menus_and_note_markers():
    source = (
        "<title>it</title><script>if (a<b) it</script><nav><a>Home</a></nav><p hidden>it</p>"
        '<p>Ida<sup><a href="#n1">[1]</a></sup> came 1<sup>st</sup>.<ul><li><p>a<li>b</ul>'
    )
    assert [block for block in blocks(source, "html") if block[1]] == [
        *[("paragraph", "Ida came 1st."), ("item", "a"), ("item", "b")]
    ]


def test_tei_gives_the_edited_text_without_header_notes_and_page_furniture():
    body = (
        '<p>Ver <lb break="no"/> waltung<note>Es</note> <choice> <sic>isd</sic> <corr>ist</corr>'
        ' </choice><fw>12</fw> da<ref target="#n">1</ref>&mdash;<![CDATA[a<b]]></p>'
    )
    source = tei(body, '<!DOCTYPE TEI [<!ENTITY mdash "&#8212;">]>')
    assert blocks(source, "tei") == [("other", ""), ("paragraph", "Verwaltung ist da—a<b")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<?xml version='1.0'?>\n<rss/>", "line 2: is XML with the root <rss>"),
        (tei("\n<p>a</b>"), "line 2: is not well-formed XML: mismatched tag"),
        (tei("&a;", '<!DOCTYPE TEI [<!ENTITY a SYSTEM "other.txt">]>'), "a is another file"),
        (tei("&b;", '<!DOCTYPE TEI [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>'), "b is more than"),
        (tei("&a;" * 6000, f'<!DOCTYPE TEI [<!ENTITY a "{"x" * 200}">]>'), "add more than"),
    ],
    ids=["other XML", "ill-formed", "external entity", "nested entity", "expansion"],
)
def test_bad_xml_is_refused_with_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        render(source, "tei", "book.xml")


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("<said>Go, <hi>Ida</hi>,</said> he said.", "“Go, Ida,” he said."),
        ("<q> <hi>Go</hi></q><q/> now", "“Go” now"),
        ("<said>»Go«</said> »<q>now</q>« <q>— Why?</q>", "»Go« »now« — Why?"),
        ("<w>She</w><w>ran</w><pc>.</pc>", "She ran."),
    ],
)
def test_speech_and_words_that_tei_marks_by_elements_read_as_in_print(body, shown):
    assert blocks(tei(f"<p>{body}</p>"), "tei")[1:] == [("paragraph", shown)]
    assert_maps_to_source(tei(f"<p>{body}</p>"), "tei")


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        ("    it = iter(rows)", "code"),
        ("for row in it:\n    save(row)", "code"),
        (">>> er = connect(host)\n>>> er.close()", "code"),
        ("if (it) {\n  return it;\n}", "code"),
        ("x = 3 is what she found.", "paragraph"),
        ("with love:\nIda", "paragraph"),
        ("the author(s)", "paragraph"),
    ],
)
def test_plain_text_has_code_without_fences(lines, kind):
    assert [kind for kind, _ in blocks(f"Ida ran.\n\n{lines}\n", None)] == ["paragraph", kind]


def test_an_external_dtd_is_not_read(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY a "from the file">')
    source = tei("<p>&a; &auml;</p>", f'<!DOCTYPE TEI SYSTEM "{tmp_path}/own.dtd">')
    assert blocks(source, "tei")[1] == ("paragraph", "&a; ä")


def test_plain_text_has_lists_quoted_mail_rules_and_fenced_code():
    source = "> The new\n> printer\nBuy:\n* ink\n* paper\n\n* * *\n```\nit\n```\n>>So<<"
    assert blocks(source, None) == [
        *[("paragraph", "The new printer"), ("paragraph", "Buy:"), ("item", "ink")],
        *[("item", "paper"), ("other", ""), ("code", ""), ("paragraph", ">>So<<")],
    ]


def test_an_indented_line_belongs_to_its_list_item():
    source = "* " + "It rains all day long, " * 6 + "so stay.\n  Ida knows.\n* Go."
    assert [kind for kind, _ in blocks(source, None)] == ["item", "item"]


@given(soup("Ida", " ", "&amp;", "1", *"*_`[]()<>|\\!#-+.~&=").filter(lambda x: x.strip() == x))
def test_an_escaped_name_reads_as_itself(name):
    for markup, page in (("markdown", "{} ran"), ("html", "<p>{} ran"), ("tei", tei("{} ran"))):
        shown = render(page.format(escape(name, markup)), markup).text
        assert re.sub(BOUNDARY, "", shown).split() == f"{name} ran".split()


def test_an_ordinary_name_needs_no_escape_and_an_unknown_markup_is_named():
    assert escape("AT&T's snake_case No. 1", "markdown") == "AT&T's snake_case No. 1"
    with pytest.raises(CongruoError, match="Choose from: markdown, html, tei"):
        render("", "latex")
