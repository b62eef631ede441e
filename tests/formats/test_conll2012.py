import pickle

import pytest
from support import CASES, chains

from congruo import CongruoError
from congruo.formats.conll2012 import parse_conll2012, to_conll2012

PART_0 = CASES / "formats" / "part0.conll"


def parsed(rows, title="(d); part 000"):
    (document,) = parse_conll2012(f"#begin document {title}\n{rows}\n\n#end document\n", "a.conll")
    return document


@pytest.mark.parametrize(
    ("title", "id"),
    [
        ("(d); part 0", "d"),
        ("(d); part 000", "d"),
        ("(d); part 2", "d part 2"),
        ("(nw/wsj 1); part 002 ", "nw/wsj 1 part 2"),
        ("(d);", "d"),
        ("d.txt", "d.txt"),
    ],
)
def test_a_title_is_written_back_letter_by_letter(title, id):
    document = pickle.loads(pickle.dumps(parsed("d 0 0 Tom (1)", title)))  # as to a worker
    assert document.id == id
    assert to_conll2012(document).splitlines()[0] == f"#begin document {title}"


def test_a_title_outlasts_resolving_and_a_detour_through_conllu(run, tmp_path):
    assert run("resolve", PART_0, "-o", tmp_path / "direct.conll")[0] == 0
    assert run("convert", PART_0, "-o", tmp_path / "a.conllu")[0] == 0
    assert run("resolve", tmp_path / "a.conllu", "-o", tmp_path / "detour.conll")[0] == 0
    for name in ("direct.conll", "detour.conll"):
        assert (tmp_path / name).read_text().startswith("#begin document (d); part 0\n")


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("(1\n1)\n-\n(1)", "_ _ _ _"),
        ("d (1\nd 1)\nd -\nd (1)", "_ _ _ _"),
        ("d 0 0 (1\nd 0 1 1)\nd 0 2 _\nd 0 3 (1)", "_ _ _ _"),
        ("The (1\ncat 1)\n# -\nit (1)", "The cat # it"),
        ("The\t(1\ncat\t1)\nand\t\nit\t(1)", "The cat and it"),
        ("d 0 The (1\nd 1 cat 1)\nd 2 and -\nd 3 it (1)", "The cat and it"),
        (
            "1 The _ the DT (1\n2 cat _ cat NN 1)\n\n1 Ate _ eat VB _\n2 it _ it P (1)",
            "The cat Ate it",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*has no column of words")
def test_any_columns_may_precede_the_brackets(rows, text):
    document = parsed(rows)
    assert document.text == text
    assert [m.words for m in document.entities[0].mentions] == [range(2), range(3, 4)]


def test_resolving_a_file_without_words_says_why_nothing_is_found(run):
    assert "has no column of words" in run("resolve", CASES / "formats" / "two_columns.conll")[2]


def test_words_without_a_column_for_brackets_are_read():
    document = parsed("d 0 0 Tom\nd 0 1 left")
    assert (document.text, chains(document)) == ("Tom left", [])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("d 0 0 Tom (1)\nd 0 (1)", "line 3: has 3 of the 5 columns"),
        ("d\t0\t0\t\t(1)", "line 2: has no word in column 4"),
        ("d (1)\nd (1;2)", "line 3: '.1;2.' is no list of coreference brackets"),
        ("d (1)|2", "line 2: '.1..2' is no list of coreference brackets"),
    ],
)
def test_a_damaged_row_is_named(rows, message):
    with pytest.raises(CongruoError, match=message):
        parsed(rows)
