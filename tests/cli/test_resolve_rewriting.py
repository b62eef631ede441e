import datetime
import json

import pytest

TEXT = "Nora Quinn was a chemist. She won a prize. She thanked her team."
ALL = ("--lang", "en", "--min-confidence", 0)


@pytest.fixture
def text(tmp_path):
    (path := tmp_path / "quinn.txt").write_text(TEXT)
    return path


@pytest.mark.parametrize(
    ("flags", "rest"),
    [
        ((), "Nora Quinn won a prize. Nora Quinn thanked Nora Quinn's team."),
        (("--no-possessives",), "Nora Quinn won a prize. Nora Quinn thanked her team."),
        (("--first-only",), "She won a prize. She thanked her team."),
        (
            ("--annotate", "--no-possessives"),
            "She [Nora Quinn] won a prize. She [Nora Quinn] thanked her team.",
        ),
    ],
)
def test_the_choices_are_flags(run, text, flags, rest):
    status, out, _ = run("resolve", text, "--format", "resolved", *ALL, *flags)
    assert (status, out) == (0, f"Nora Quinn was a chemist. {rest}")


def test_the_threshold_is_that_of_replacements(run, text):
    assert run("resolve", text, "--format", "resolved", "--min-confidence", 1)[1] == TEXT


def test_resolved_json_keeps_the_other_fields_of_a_record(run, tmp_path):
    record = {"id": "a", "body": TEXT, "tags": ["x"], "version": 7, "input_version": 8}
    (path := tmp_path / "in.jsonl").write_text(json.dumps(record))
    _, out, _ = run("resolve", path, "--format", "resolved-json", "--text-column", "body", *ALL)
    written = json.loads(out)
    first = written.pop("replacements")[0]
    assert written.pop("text")[first["start"] : first["end"]] == "Nora Quinn"
    assert first["entity"] == 1 and 0 < first["confidence"] < 1
    kept = {"tags": ["x"], "input_version": 8, "input_input_version": 7}
    assert written == {"version": 1, "id": "a"} | kept


def test_fields_of_types_that_json_lacks_are_spelt_out(run, tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    row = {"text": TEXT, "day": datetime.date(2020, 5, 1), "score": float("nan"), "raw": b"\xff"}
    parquet.write_table(pyarrow.Table.from_pylist([row]), path := tmp_path / "in.parquet")
    written = json.loads(run("resolve", path, "--format", "chunks", *ALL)[1])
    assert [written[name] for name in ("day", "score", "raw")] == ["2020-05-01", None, "/w=="]


def test_chunks_are_a_line_each_and_markdown_is_known_by_its_suffix(run, tmp_path):
    source = "# Life\n\nNora Quinn was a chemist.\n\n# Work\n\nShe won a prize.\n\n    she = 1\n"
    (path := tmp_path / "quinn.md").write_text(source)
    _, out, _ = run("resolve", path, "--format", "chunks", "--max-characters", 100, *ALL)
    _, work = map(json.loads, out.splitlines())
    assert work["text"] == "# Work\n\nNora Quinn won a prize.\n\n    she = 1"
    assert (work["id"], work["chunk"], work["start"]) == ("quinn", 2, source.index("# Work"))
    assert work["entities"] == [{"id": 1, "name": "Nora Quinn", "category": "person"}]


def test_a_rewritten_folder_keeps_the_suffixes_of_markup(run, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, layout in {"a.md": "# A\n\n{}", "a.HTML": "<p>{}</p>", "a.text": "{}"}.items():
        (folder / name).write_text(layout.format(TEXT))
    command = ("resolve", folder, "--format", "resolved", "-o", tmp_path / "out", *ALL)
    assert run(*command)[0] == 0
    assert {path.name for path in tmp_path.glob("out/a*")} == {"a.md", "a.HTML", "a.txt"}
    assert (tmp_path / "out" / "a.HTML").read_text().endswith("Nora Quinn's team.</p>")
    assert "3 files were done already" in run(*command)[2]


def test_a_rewritten_file_never_replaces_its_source(run, tmp_path):
    (path := tmp_path / "a.md").write_text(TEXT)
    (tmp_path / "below").mkdir()
    for folder in (f"{tmp_path}/", f"{tmp_path}/below/../"):
        assert run("resolve", path, "--format", "resolved", "-o", folder, *ALL)[0] == 2
    assert path.read_text() == TEXT


def test_a_folder_is_not_resumed_with_other_choices(run, text, tmp_path):
    command = ("resolve", text, "--format", "chunks", "-o", f"{tmp_path}/out/", *ALL)
    assert run(*command)[0] == 0
    assert (tmp_path / "out" / "quinn.jsonl").is_file()
    status, _, errors = run(*command, "--annotate")
    assert status == 2 and "options" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--no-possessives",), "--no-possessives is for rewriting"),
        (("--format", "resolved", "--max-characters", 500), "add --format chunks"),
        (("--format", "chunks", "--max-characters", 0), "20 characters or more"),
        (("--format", "chunks", "--min-confidence", 60), "from 0 to 1"),
        (("--disable", "reflexiv"), "Unknown rule 'reflexiv'"),
    ],
)
def test_a_misplaced_option_is_refused(run, text, arguments, message):
    status, out, errors = run("resolve", text, *arguments)
    assert (status, out) == (2, "") and message in errors


def test_a_rule_can_be_switched_off(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("Ida met Tom. They left.")

    def parts(*flags):
        result = json.loads(run("resolve", path, "--lang", "en", "--format", "json", *flags)[1])
        return [entity["parts"] for entity in result["entities"] if entity["parts"]]

    assert parts() == [[1, 2]]
    assert parts("--disable", "group") == []


def test_a_key_is_never_the_predictions_in_its_file(tmp_path):
    from congruo import Document
    from congruo.cli.options import read_key

    record = {"doc_key": "a", "sentences": [["Ida", "saw", "her", "dog"]]}
    record |= {"clusters": [[[0, 0], [2, 2]]], "predicted_clusters": [[[0, 0], [3, 3]]]}
    (path := tmp_path / "both.jsonlines").write_text(json.dumps(record))
    [entity] = read_key(path, "html")(Document("Ida saw  her dog"))
    assert [mention.text for mention in entity.mentions] == ["Ida", "her"]
