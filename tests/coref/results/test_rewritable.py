import re
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from linked import linked
from markdown_it import MarkdownIt
from support import CASES, json_lines, resolver

from congruo import CongruoError

ACME = "{Acme} grew. {It} doubled {its} sales.\n\n{The company} hired staff. {It} moved."
RESOLVED = [case for case in json_lines(CASES / "texts.jsonl") if "resolved" in case]
STORY = (
    "Nora Quinn met Carl Weiss. Prices rose. They have doubled. She gave him the report, and he "
    "read it. The board liked its figures. They thanked her. Then it rained, and they left."
)


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        *((case["lang"], case["text"], case["resolved"]) for case in RESOLVED),
        (
            "en",
            "Mary,\twho sang,\r\nhurt herself.  She left.",
            "Mary,\twho sang,\r\nhurt herself.  Mary left.",
        ),
        ("en", '"I agree," said Mary.', '"I agree," said Mary.'),
        ("en", "He came. He left.", "He came. He left."),
        ("en", "", ""),
        ("en", "Ida met Tom. They left.", "Ida met Tom. Ida and Tom left."),
        ("de", "Anna traf Paul. Sie gingen heim.", "Anna traf Paul. Anna und Paul gingen heim."),
    ],
)
def test_clear_pronouns_become_names_by_default(lang, text, expected):
    assert resolver(lang)(text).resolved_text() == expected


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, "Acme doubled Acme's sales.\n\nThe company hired staff. Acme moved."),
        ({"descriptions": True}, "Acme doubled Acme's sales.\n\nAcme hired staff. Acme moved."),
        ({"possessives": False}, "Acme doubled its sales.\n\nThe company hired staff. Acme moved."),
        ({"first_only": True}, "It doubled its sales.\n\nThe company hired staff. Acme moved."),
        (
            {"first_only": True, "descriptions": True, "annotate": True},
            "It doubled its sales.\n\nThe company [Acme] hired staff. It moved.",
        ),
    ],
)
def test_choices(choices, expected):
    assert linked("en", ACME).resolved_text(**choices) == f"Acme grew. {expected}"


def test_a_german_description_takes_the_name_in_its_case():
    marked = "{Die Fernau GmbH} wächst. Wir danken {dem Konzern}. Der Chef {des Konzerns} lacht."
    assert linked("de", marked).resolved_text(descriptions=True) == (
        "Die Fernau GmbH wächst. Wir danken der Fernau GmbH. Der Chef der Fernau GmbH lacht."
    )


@pytest.mark.parametrize(
    ("markup", "expected"),
    [(None, "<R&D> *Lab*"), ("html", "&lt;R&amp;D&gt; *Lab*"), ("markdown", r"\<R&D\> \*Lab\*")],
)
def test_a_name_is_escaped_for_the_markup(markup, expected):
    document = linked("en", "{The lab} grew. {It} moved.", markup, name="<R&D> *Lab*")
    assert document.resolved_text() == f"The lab grew. {expected} moved."


def _edits(rewriting):
    return {(r.original_start, rewriting.text[r.start : r.end]) for r in rewriting.replacements}


@pytest.mark.parametrize("choices", [{}, {"first_only": True, "descriptions": True}])
def test_a_higher_threshold_never_adds_a_replacement(choices):
    document = resolver("en")(STORY)
    thresholds = [step / 10 for step in range(11)]
    found = [document.rewrite(least, **choices) for least in thresholds]
    assert all(_edits(high) <= _edits(low) for low, high in pairwise(found))
    assert all(
        r.confidence >= t
        for t, new in zip(thresholds, found, strict=True)
        for r in new.replacements
    )
    assert _edits(document.rewrite(0)) and not _edits(found[-1])


def test_a_threshold_on_links_never_adds_a_replacement():
    found = [resolver("en", min_confidence=least)(STORY).rewrite(0) for least in (0.0, 0.6, 0.95)]
    assert all(_edits(high) <= _edits(low) for low, high in pairwise(found))


def test_a_clear_pronoun_is_surer_than_one_with_two_readings():
    def confidence(text):
        return resolver("en")(text).rewrite(0).replacements[-1].confidence

    clear, vague = "Mary came in. She sat down.", "Mary and the nurse saw Ann with Sue. She sat."
    assert confidence(clear) > confidence(vague)


@pytest.mark.parametrize("least", [-0.1, 60, float("nan")])
def test_a_threshold_is_a_probability(least):
    with pytest.raises(CongruoError, match="from 0 to 1"):
        resolver("en")("Hello.").rewrite(least)


_OPENINGS = {"en": "Nora Quinn wrote the parser.", "de": "Nora Quinn schrieb den Bericht."}
_PROSE = {
    "en": ["She likes it.", "Her team tests it.", "The parser reads its input.", "She's tired."],
    "de": ["Sie mag ihn.", "Ihr Team prüft ihn.", "Der Bericht nennt seine Quellen."],
}
_BAIT = "she her it sie ihn"
_WRAPPERS = {
    "markdown": [
        "{}\n\n", "# {}\n\n", "- {}\n", "> {}\n\n", "**{}** ", "{} `BAIT` ",
        "\n```\nBAIT\n```\n\n{}\n\n",
        "\n\n***\n\n    BAIT\n\n{} ", '[{}](she/it "BAIT") ', "{} <https://example.org/she/it> ",
        "\n\n| a | b |\n|---|---|\n| {} | `BAIT` |\n\n", "{} <!-- BAIT --> ",
    ],
    "html": [
        "<p>{}</p>", "<h2>{}</h2>\n", "<ul><li>{}</li></ul>", "<p>{} <code>BAIT</code></p>",
        "<pre>BAIT</pre>{} ", '<a href="/she/it" title="BAIT">{}</a> ', "<script>BAIT</script>{} ",
        "<!-- BAIT -->{} ", "<p><b>S</b>he said: {}&nbsp;</p>",
    ],
}  # fmt: skip


class _Skeleton(HTMLParser):
    """All of a page but its prose, as a parser other than ours sees it."""

    def __init__(self, source, markup):
        super().__init__()
        self.parts, self._code = [], False
        self.feed(source if markup == "html" else MarkdownIt().enable("table").render(source))

    def handle_starttag(self, tag, attributes):
        self.parts.append((tag, attributes))
        self._code = tag in ("code", "pre", "script")

    def handle_endtag(self, tag):
        self.parts.append(tag)
        self._code = False

    def handle_data(self, data):
        self.parts += [data] if self._code else re.findall(r"https://\S+", data)

    def handle_comment(self, data):
        self.parts.append(data)


@st.composite
def pages(draw):
    lang, markup = draw(st.sampled_from(["de", "en"])), draw(st.sampled_from(list(_WRAPPERS)))
    piece = st.tuples(st.sampled_from(_WRAPPERS[markup]), st.sampled_from(_PROSE[lang]))
    body = "".join(wrapper.format(prose) for wrapper, prose in draw(st.lists(piece, max_size=8)))
    return lang, markup, f"{_OPENINGS[lang]} {_PROSE[lang][0]}\n\n{body}".replace("BAIT", _BAIT)


def _undone(new, source):
    text = new.text
    for r in reversed(new.replacements):
        text = text[: r.start] + source[r.original_start : r.original_end] + text[r.end :]
    return text


@settings(max_examples=60)
@given(pages(), st.booleans(), st.booleans(), st.integers(20, 300))
def test_only_prose_changes_and_only_at_the_replacements(page, descriptions, annotate, size):
    lang, markup, source = page
    document = resolver(lang)(source, markup=markup)
    new = document.rewrite(0, descriptions=descriptions, annotate=annotate)
    assert new.replacements
    assert _undone(new, source) == source
    assert _Skeleton(new.text, markup).parts == _Skeleton(source, markup).parts
    chunks = document.chunks(size, min_confidence=0, annotate=annotate)
    for chunk in chunks:
        assert 0 < len(chunk.text) <= size
        assert _undone(chunk, source) == source[chunk.start : chunk.end]
    assert all(a.end <= b.start for a, b in pairwise(chunks))
    covered = {place for chunk in chunks for place in range(chunk.start, chunk.end)}
    assert all(word.start in covered and word.end - 1 in covered for word in document.words)


def test_most_of_the_rewriting_cases_hold_with_the_fast_models():
    cases = json_lines(CASES / "rewriting.jsonl")
    failed = []
    for case in cases:
        text = re.sub(r"\[[a-z]:([^\]]*)\]", r"\1", case["marked"])
        new = resolver(case["lang"])(text, markup=case.get("markup")).resolved_text()
        failed += [new] * (new not in case["resolved"])
    assert len(cases) - len(failed) >= 21, failed
