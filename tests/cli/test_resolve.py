import io
import json

import pytest
from formats.samples import RICH
from support import DATA, ROOT, assert_valid_corefud, conllu, needs_data

from congruo.formats.conllu import read_conllu

GERMAN, ENGLISH = ROOT / "examples" / "baeckerei.txt", ROOT / "examples" / "lighthouse.txt"


def test_each_file_gets_its_language_and_a_line_of_json(run):
    status, out, _ = run("resolve", GERMAN, ENGLISH, "--format", "json")
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [(r["version"], r["id"], r["lang"]) for r in records] == [
        (1, "baeckerei", "de"),
        (1, "lighthouse", "en"),
    ]
    first = records[1]["entities"][0]["mentions"]
    assert first[0] == {"start": 0, "end": 15, "text": "Marta Lindqvist"}
    assert "She" in [mention["text"] for mention in first]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_standard_input_is_read_in_any_common_encoding(run, monkeypatch, encoding):
    data = "Jürgen sucht seinen Hut.".encode(encoding)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert run("resolve")[:2] == (0, "[Jürgen]₁ sucht [seinen]₁ Hut.\n\n  1  Jürgen · seinen\n")


def test_empty_text_gives_an_empty_result(run, tmp_path):
    (empty := tmp_path / "empty.txt").touch()
    assert run("resolve", empty)[:2] == run("resolve", empty, "--format", "conllu")[:2] == (0, "")
    assert json.loads(run("resolve", empty, "--format", "json")[1])["entities"] == []


def test_plain_texts_become_one_conllu_file_with_unique_ids(run, tmp_path):
    assert run("resolve", ENGLISH, ENGLISH, "-o", tmp_path / "out.conllu")[0] == 0
    one, two = read_conllu(tmp_path / "out.conllu")
    assert one.id != two.id
    assert [span.nodes for span in one.spans] == [span.nodes for span in two.spans] != []
    assert not {span.entity for span in one.spans} & {span.entity for span in two.spans}


def test_bare_conllu_keeps_its_words_and_sentences(run, tmp_path):
    (path := tmp_path / "in.conllu").write_text(conllu("Mary came . John", "saw her ."))
    run("resolve", path, "-o", tmp_path / "out.conllu")
    (document,) = read_conllu(tmp_path / "out.conllu")
    assert [[row[1] for row in block.rows] for block in document.blocks] == [
        ["Mary", "came", ".", "John"],
        ["saw", "her", "."],
    ]
    assert [[span.nodes for span in spans] for spans in document.entities()] == [[(0,), (5,)]]


def test_conllu_with_trees_stays_valid(run, tmp_path):
    (path := tmp_path / "in.conllu").write_text(RICH, encoding="utf-8")
    assert run("resolve", path, "--singletons", "-o", tmp_path / "out.conllu")[0] == 0
    assert read_conllu(tmp_path / "out.conllu")[0].spans
    assert_valid_corefud(tmp_path / "out.conllu", "de")


@needs_data
@pytest.mark.parametrize(
    ("name", "lang", "scheme"),
    [
        ("coref/en_gum/dev.conllu", "en", "gum"),
        ("joint/UD_German-PUD/de_pud-ud-test.conllu", "de", "pcc"),
    ],
)
def test_real_treebanks_stay_valid(run, tmp_path, name, lang, scheme):
    output = tmp_path / "out.conllu"
    assert run("resolve", DATA / name, "--scheme", scheme, "--singletons", "-o", output)[0] == 0
    assert_valid_corefud(output, lang)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: cannot be read"),
        ([ROOT / "examples"], "name one with -o"),
        ([ENGLISH, "--lang", "fr"], "Unknown language 'fr'. Choose from: en, de"),
        ([ENGLISH, "--lang", "de", "--model", "en"], "is for en, but --lang is de"),
        ([ENGLISH, "--scheme", "ace"], "Unknown scheme"),
        ([ENGLISH, "--decoder", "best"], "Unknown decoder"),
        ([ENGLISH, "--format", "xml"], "Unknown format"),
        ([ENGLISH, "-o", ENGLISH], "is also an input"),
        ([ENGLISH, "-o", ENGLISH / "below"], "cannot be written"),
    ],
)
def test_mistakes_end_in_one_line(run, arguments, message):
    status, out, errors = run("resolve", *arguments)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors
