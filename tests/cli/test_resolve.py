import io
import json
import os
from pathlib import Path

import pytest
from formats.samples import RICH
from support import CASES, DATA, ROOT, assert_valid_corefud, conllu, needs_data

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
        ([ENGLISH, "--lang", "fr"], "Unknown language 'fr'. Choose from: de, en"),
        ([ENGLISH, "--lang", "de", "--model", "en"], "is for en, but --lang is de"),
        ([ENGLISH, "--scheme", "ace"], "Unknown scheme"),
        ([ENGLISH, "--decoder", "best"], "Unknown decoder"),
        ([ENGLISH, "--encoding", "base64"], "Unknown encoding"),
        ([ENGLISH, "--format", "xml"], "Unknown format"),
        ([ENGLISH, "-o", ENGLISH], "is also an input"),
        ([ENGLISH, "-o", ENGLISH / "below"], "cannot be written"),
    ],
)
def test_mistakes_end_in_one_line(run, arguments, message):
    status, out, errors = run("resolve", *arguments)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_an_encoding_can_be_named(run, tmp_path):
    (path := tmp_path / "a.txt").write_bytes("Jürgen sucht seinen Hut.".encode("mac-roman"))
    assert "[Jürgen]₁" in run("resolve", path, "--encoding", "mac-roman")[1]


def test_another_language_gets_one_line_with_the_files_name(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("Jan zag Marie. Hij groette haar.")
    status, _, errors = run("resolve", path)
    assert (status, errors.count("\n")) == (0, 1)
    assert errors.startswith(f"congruo: warning: {path}: The text seems to be in Dutch")


def test_the_rows_after_a_bad_one_are_resolved(run):
    status, out, errors = run("resolve", CASES / "runs" / "badrow.jsonl", "--format", "json")
    assert [json.loads(line)["id"] for line in out.splitlines()] == ["1", "3", "4"]
    assert (status, "badrow.jsonl, line 2" in errors) == (1, True)


def test_a_final_slash_makes_a_folder(run, tmp_path):
    assert run("resolve", ENGLISH, "-o", f"{tmp_path}/new/")[0] == 0
    assert json.loads((tmp_path / "new" / "lighthouse.json").read_text())["lang"] == "en"


def test_an_unknown_suffix_gets_a_warning(run, tmp_path):
    status, _, errors = run("resolve", ENGLISH, "-o", tmp_path / "a.xlsx")
    assert (status, "the suffix .xlsx names no format" in errors) == (0, True)
    assert run("resolve", ENGLISH, "-o", tmp_path / "a.xlsx", "--format", "csv")[2] == ""


@pytest.mark.parametrize("format", "text json conllu conll2012 jsonlines csv html resolved".split())
def test_no_control_character_reaches_a_terminal(run, monkeypatch, format):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    status, out, _ = run("resolve", CASES / "runs" / "odd.jsonl", "--format", format)
    assert (status, "Tom" in out, set(out) & set("\x1b\x07\x9b")) == (0, True, set())


def test_an_id_stays_on_its_messages_line(run):
    errors = run("resolve", CASES / "runs" / "odd.jsonl", "--given-mentions")[2]
    assert (errors.count("\n"), "\x1b" in errors) == (4, False)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
def test_a_full_disk_is_named_as_the_cause(run, monkeypatch):
    cause = "cannot be written: No space left on device\n"
    assert run("resolve", ENGLISH, "-o", "/dev/full")[::2] == (2, f"congruo: /dev/full: {cause}")
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", full)
        assert run("resolve", ENGLISH)[::2] == (2, f"congruo: standard output: {cause}")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": b"A thesis.", "a.ann": b""},
        {"a.txt": "Zoë lost her key.".encode(), "a.ann": "T1\tPerson 0 3\tZoë\n".encode()},
        {"a.txt": "Zoë lost her key.".encode("utf-16"), "a.ann": b""},
    ],
)
def test_brat_replaces_nothing_that_it_did_not_write(run, tmp_path, files):
    (tmp_path / "a.txt").write_text("Zoë lost her key.", encoding="utf-8")
    (out := tmp_path / "out").mkdir()
    for name, data in files.items():
        (out / name).write_bytes(data)
    for place in (out, out / "a.ann"):
        status, _, errors = run("resolve", tmp_path / "a.txt", "--format", "brat", "-o", place)
        assert (status, "exists with other" in errors, contents(out)) == (2, True, files)


def test_brat_replaces_its_own_files_until_someone_edits_them(run, tmp_path):
    (path := tmp_path / "in.txt").write_text("Mary lost her key.")
    command = ["resolve", path, "-o", tmp_path / "a.ann"]
    run(*command)
    path.write_text("Tom lost his key.")
    assert (run(*command)[0], (tmp_path / "a.txt").read_text()) == (0, "Tom lost his key.")
    (tmp_path / "a.ann").write_text("T1\tMention 0 3\tTom\n")
    assert (run(*command)[0], (tmp_path / "a.ann").read_text()) == (2, "T1\tMention 0 3\tTom\n")
