import pytest
from formats.samples import RICH
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, conllu, needs_data

from congruo import CongruoError
from congruo.formats.brackets import STANDARD_HEADER, BracketReader, Span, write_brackets
from congruo.formats.conllu import looks_like_conllu, misc_value, parse_conllu, read_conllu


def rewritten(spans, header=STANDARD_HEADER):
    reader = BracketReader(header, "test")
    for node, value in sorted(write_brackets(spans, header).items()):
        reader.read(value, node, 1)
    return reader.finish()


def canonical(spans):
    return sorted(
        (s.entity, s.nodes, s.head, sorted(f for f in s.fields.items() if f[1])) for s in spans
    )


def test_every_kind_of_mention_is_read_and_written_back():
    (document,) = parse_conllu(RICH)
    found = {
        (
            span.entity,
            " ".join(document.nodes[n][1] for n in span.nodes),
            document.nodes[span.head][1],
        )
        for span in document.spans
    }
    assert ("e6", "einen Stand der ihnen gefällt", "Stand") in found
    assert ("e7", "Stand gesucht", "gesucht") in found
    assert ("e4", "Paul geht", "geht") in found
    assert len(found) == 8
    assert str(document) == RICH
    given_values = {n: misc_value(row, "Entity") for n, row in enumerate(document.nodes)}
    assert write_brackets(document.spans, document.header) == {
        n: value for n, value in given_values.items() if value
    }


def test_the_header_decides_what_the_fields_mean():
    text = conllu("the/(place-7-2-New-York city/7)", header="etype-GRP-head-identity")
    assert parse_conllu(text)[0].spans == [
        Span("7", (0, 1), 1, {"etype": "place", "identity": "New-York"})
    ]


@given(st.lists(st.sets(st.integers(0, 9), min_size=1), max_size=6))
def test_any_mentions_survive_writing_and_reading(node_sets):
    spans = [Span(f"e{k}", tuple(sorted(nodes)), max(nodes)) for k, nodes in enumerate(node_sets)]
    assert canonical(rewritten(spans)) == canonical(spans)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "  "),
        lambda text: text.replace("_\n", "_ \t\n"),
        lambda text: text.replace("\n\n", "\n \n\n"),
        lambda text: text.replace("\n\n#", "\n#"),
        lambda text: "\n" + text.rstrip(),
    ],
)
def test_odd_spacing_gives_the_clean_document(change):
    assert looks_like_conllu(change(RICH))
    assert [str(document) for document in parse_conllu(change(RICH))] == [RICH]


@pytest.mark.parametrize(
    "text",
    ["1 thing led to another and then to a third", "1\tFirst point\n2\tSecond", "# Title\nHi"],
)
def test_prose_is_not_taken_for_conllu(text):
    assert not looks_like_conllu(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu("a/(e1 b"), "line 4: the mention of e1 that starts here is never completed"),
        (conllu("a b/e1)"), "line 5: e1 closes a mention that is not open"),
        (conllu("a/e1"), "line 4: Entity=e1 is not a series of brackets"),
        (conllu("a/(e1-x-2)"), "line 4: the head of e1 is 2"),
        (conllu("a/(e1[2/2])"), "line 4: .*lacks the part before it"),
        (conllu("a b").replace("2\tb", "3\tb"), "line 5: word 3 stands where word 2 is due"),
        (conllu("a").replace("a\t_", "a"), "line 4: .*10 tab-separated columns, not 9"),
        (conllu("a").replace("1\ta", "x\ta"), "line 4: the ID 'x'"),
        (RICH.replace("\t2\tnsubj", "\t40\tnsubj"), "line 5: HEAD is '40'"),
        (conllu("a") + "# sent_id = cut", "ends in a sentence without words"),
    ],
)
def test_faults_are_reported_with_file_and_line(text, message):
    with pytest.raises(CongruoError, match=f"bad.conllu, .*{message}"):
        parse_conllu(text, "bad.conllu")


@needs_data
@pytest.mark.parametrize("corpus", "en_gum en_ontogum en_litbank de_pcc de_gerdracor".split())
def test_real_corpora_lose_nothing(corpus):
    path = DATA / "coref" / corpus / "dev.conllu"
    documents = read_conllu(path)
    assert "".join(map(str, documents)) == path.read_text(encoding="utf-8")
    for document in documents:
        assert canonical(rewritten(document.spans, document.header)) == canonical(document.spans)
