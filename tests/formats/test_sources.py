import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, DATA, chains, needs_data

from congruo import CongruoError, Document
from congruo.formats import sources
from congruo.formats.sources import InputFormat, Source, read_file, scan_file
from congruo.formats.tables import scan_csv


def scanned(path):
    """Each document's id, or the line of a fault."""
    return [f.document.id if isinstance(f, Source) else f.args[1] for f in scan_file(path)]


@pytest.mark.parametrize(
    ("name", "found"), [("badrow.csv", ["1", 3, "3"]), ("badrow.jsonl", ["1", 2, "3", "4"])]
)
def test_a_bad_row_costs_only_itself(name, found):
    assert scanned(CASES / "runs" / name) == found


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.csv", 'id,text\n1,"open\n2,"b, c"\n3,d\n', [2, "2", "3"]),
        ("a.csv", "id,body\n1,a\n2,b\n", [2]),
        ("a.jsonl", '{"text": "a"\nnoise\n7\n{"text": 1}\n{"text": "b"}', [1, 2, 3, 4, "a-5"]),
        ("a.json", '{\n "text": a\n}\n{\n "text": "b"\n}', [2, "a-2"]),
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}\n]', [3]),
    ],
)
def test_reading_goes_on_at_the_next_record(tmp_path, name, text, found):
    (tmp_path / name).write_text(text)
    assert scanned(tmp_path / name) == found


def test_stray_quotes_do_not_merge_tab_separated_rows():
    assert [source.document.text for source in read_file(CASES / "runs" / "quotes.tsv")] == [
        '"I am late, said Tom. He ran.',
        "Ida came. She left.",
        'Bob said he was done."',
    ]


@given(st.lists(st.text('a ",;\n').map("x".__add__), min_size=1), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(texts, delimiter):
    writer = csv.writer(stream := io.StringIO(), delimiter=delimiter)
    writer.writerows([("id", "text"), *enumerate(texts)])
    assert [row.cells["text"] for row in scan_csv(stream.getvalue(), "a", "text")] == texts


def test_a_new_format_is_one_row(tmp_path, monkeypatch):
    def read(file, reading):
        yield Source(Document(file.text[::-1], id=file.name))

    monkeypatch.setitem(sources.INPUT_FORMATS, "backwards", InputFormat(read, (".rev",)))
    (tmp_path / "a.rev").write_text("adI")
    assert [source.document for source in read_file(tmp_path / "a.rev")] == [
        Document("Ida", id="a")
    ]


def test_brat_is_read_with_its_text(tmp_path):
    (tmp_path / "a.txt").write_text("Ida met Tom. She hit him.")
    lines = ["T1\tPerson 0 3\tIda", "T2\tPerson 8 11\tTom", "T3\tPerson 13 16\tShe"]
    lines += ["R1\tCoreference Arg1:T3 Arg2:T1", "R2\tKnows Arg1:T1 Arg2:T2", "#1\tNote T1\tok"]
    (tmp_path / "a.ann").write_text("\n".join(lines))
    assert chains(next(read_file(tmp_path / "a.ann")).document) == [["Ida", "She"], ["Tom"]]
    (tmp_path / "a.txt").write_text("Eva met Tom. She hit him.")
    with pytest.raises(CongruoError, match="line 1: expects 'Ida' at 0:3, but the text has 'Eva'"):
        list(read_file(tmp_path / "a.ann"))
    (tmp_path / "a.txt").unlink()
    with pytest.raises(CongruoError, match="need their text"):
        list(read_file(tmp_path / "a.ann"))


@needs_data
def test_litbanks_brat_files_give_their_entities():
    (source,) = read_file(Path(DATA, "formats/brat/158_emma_brat.ann"))
    assert sorted(map(len, chains(source.document)))[-3:] == [39, 61, 65]
