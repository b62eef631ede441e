import csv
import json

import pandas as pd
import pytest
from support import DATA, assert_valid_corefud, chains, conllu, needs_data

from congruo.formats.sources import read_file

CONLL = """#begin document (bc/cnn/01); part 002
bc/cnn/01  2  0  Her     PRP$  *  -  -  -  Ida_Roth  *  (7|(3)
bc/cnn/01  2  1  sister  NN    *  -  -  -  Ida_Roth  *  7)

bc/cnn/01  2  0  She     PRP   *  -  -  -  -         *  (7)
#end document
"""


def read(path):
    return [source.document for source in read_file(path)]


def test_conll2012_is_read_with_its_speakers_and_nested_mentions(tmp_path):
    (tmp_path / "a.txt").write_text(CONLL)
    (document,) = read(tmp_path / "a.txt")
    assert (document.id, chains(document)) == ("bc/cnn/01 part 2", [["Her sister", "She"], ["Her"]])
    assert [sentence.speaker for sentence in document.sentences] == ["Ida_Roth", None]


@pytest.mark.parametrize("suffix", ["conll", "jsonlines", "conllu", "json"])
def test_entities_survive_every_format_and_score_in_full(run, tmp_path, suffix):
    (tmp_path / "a.conll").write_text(CONLL)
    assert run("convert", tmp_path / "a.conll", "-o", tmp_path / f"b.{suffix}")[0] == 0
    assert chains(read(tmp_path / f"b.{suffix}")[0]) == [["Her sister", "She"], ["Her"]]
    scored = run(
        "score", tmp_path / "a.conll", tmp_path / f"b.{suffix}", "--match", "exact", "--json"
    )
    assert json.loads(scored[1])["conll"] == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.conll", CONLL.replace("  7)", "  -"), "line 2: a mention of entity 7 begins and never"),
        ("a.conll", CONLL.replace("(7|", ""), "line 3: a mention of entity 7 ends that never"),
        ("a.conll", CONLL.replace("#end document\n", ""), "without #end document"),
        ("a.jsonl", '\n{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "line 2: is no jsonlines"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}', "line 2: has no column 'text', only body"),
        ("a.csv", 'id,text\n1,"open\n2,b', "line 2: has a stray or missing quotation mark"),
        ("a.csv", "id,text\n1,one, two\n", "line 2: has 3 cells"),
        ("a.parquet", "no table", "cannot be read as Parquet"),
    ],
)
def test_a_fault_is_named_with_its_line(run, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    status, _, errors = run("convert", tmp_path / name)
    assert (status, name in errors, message in errors) == (2, True, True), errors


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet"])
def test_tables_go_in_and_mention_tables_come_out(run, tmp_path, suffix):
    frame = pd.DataFrame({"ID": ["=1+1", "b"], "Body": ['Mary said "no",\nand she left.', None]})
    write = {
        "jsonl": lambda p: frame.to_json(p, orient="records", lines=True),
        "parquet": frame.to_parquet,
    }
    write.get(suffix, lambda p: frame.to_csv(p, sep="\t" if suffix == "tsv" else ";"))(
        tmp_path / f"a.{suffix}"
    )
    for out in ("out.csv", "out.parquet"):
        assert (
            run("resolve", tmp_path / f"a.{suffix}", "--text-column", "body", "-o", tmp_path / out)[
                0
            ]
            == 0
        )
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [(r["document"], r["name"], r["text"], r["reason"]) for r in rows] == [
        ("'=1+1", "Mary", "Mary", ""),
        ("'=1+1", "Mary", "she", "model"),
    ]
    table = pd.read_parquet(tmp_path / "out.parquet")
    assert (table.document.tolist(), table.start.tolist()) == (["=1+1"] * 2, [0, 20])


def test_brat_gets_fragments_across_lines_and_never_overwrites_a_strangers_text(run, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"The old\r\nman came. He left.")
    assert run("resolve", tmp_path / "a.txt", "--format", "brat", "-o", tmp_path / "out")[0] == 0
    assert (tmp_path / "out" / "a.ann").read_text().splitlines() == [
        "T1\tMention 0 7;9 12\tThe old man",
        "T2\tMention 19 21\tHe",
        "*\tCoreference T1 T2",
    ]
    assert (tmp_path / "out" / "a.txt").read_bytes() == (tmp_path / "a.txt").read_bytes()
    (tmp_path / "notes.txt").write_text("mine")
    assert run("resolve", tmp_path / "a.txt", "-o", tmp_path / "notes.ann")[0] == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_split_antecedents_are_valid_corefud(run, tmp_path):
    rows = [("Ida", 2, "nsubj"), ("met", 0, "root"), ("Tom", 2, "obj"), (".", 2, "punct"), None]
    rows += [("They", 2, "nsubj"), ("left", 0, "root"), (".", 2, "punct")]
    lines = []
    for number, part in enumerate((rows[:4], rows[5:]), 1):
        lines += [f"# sent_id = {number}", "# text = " + " ".join(row[0] for row in part)]
        lines += [
            f"{k}\t{w}\t_\tX\t_\t_\t{h}\t{r}\t_\t_" for k, (w, h, r) in enumerate(part, 1)
        ] + [""]
    (tmp_path / "a.conllu").write_text("\n".join(lines) + "\n")
    run("resolve", tmp_path / "a.conllu", "-o", tmp_path / "b.conllu")
    assert "SplitAnte=e1<e3,e2<e3" in (tmp_path / "b.conllu").read_text()
    assert_valid_corefud(tmp_path / "b.conllu", "en")


def test_explain_takes_words_occurrences_and_offsets(run, tmp_path):
    (tmp_path / "a.txt").write_text("Mary lost her key and her hat.")
    assert (
        "“Mary” (0:4) and “her” (22:25) are one entity"
        in run("explain", tmp_path / "a.txt", "0:4", "her#2")[1]
    )
    assert "No noun phrase" in run("explain", tmp_path / "a.txt", "Mary", "Tom")[2]


def test_errors_are_counted_by_kind_and_distance(run, tmp_path):
    (tmp_path / "key.conllu").write_text(
        conllu("Ida/(e1) met Eva/(e2) .", "She/(e1) saw Eva/(e2) and it .")
    )
    (tmp_path / "ours.conllu").write_text(
        conllu("Ida met Eva/(e2) .", "She/(e2) saw Eva and it/(e2) .")
    )
    errors = json.loads(
        run("score", tmp_path / "key.conllu", tmp_path / "ours.conllu", "--errors", "--json")[1]
    )["errors"]
    assert errors["other pronoun"] == {
        "anaphors": 1,
        "undetected": 0,
        "missed": 1,
        "spurious": 1,
        "wrong": 1,
    }
    assert (errors["name"]["undetected"], errors["1-2 sentences"]["anaphors"]) == (1, 2)


@needs_data
@pytest.mark.parametrize(
    "path", [*DATA.glob("formats/conll2012/*"), *DATA.glob("formats/jsonlines/*s")]
)
@pytest.mark.parametrize("suffix", ["conll", "jsonlines", "conllu"])
def test_real_files_round_trip(run, tmp_path, path, suffix):
    assert run("convert", path, "-o", tmp_path / f"b.{suffix}")[0] == 0
    (before,), (after,) = read(path), read(tmp_path / f"b.{suffix}")
    assert sorted(chains(before)) == sorted(chains(after)) != []
    assert before.text == after.text


@pytest.mark.parametrize("suffix", ["ann", "conllu"])
def test_the_names_of_a_cast_list_survive_export(run, tmp_path, suffix):
    (tmp_path / "a.txt").write_text("Lizzy came home. Then Lizzy slept.")
    (tmp_path / "cast.json").write_text('{"entities": {"Elizabeth Bennet": ["Lizzy"]}}')
    exported = tmp_path / f"b.{suffix}"
    run("resolve", tmp_path / "a.txt", "--corrections", tmp_path / "cast.json", "-o", exported)
    assert run("convert", exported, "-o", tmp_path / "c.json")[0] == 0
    assert [entity.name for entity in read(tmp_path / "c.json")[0].entities] == ["Elizabeth Bennet"]


def test_brat_output_is_read_back(run, tmp_path):
    (tmp_path / "a.conll").write_text(CONLL)
    assert run("convert", tmp_path / "a.conll", "-o", tmp_path / "b.ann")[0] == 0
    assert run("convert", tmp_path / "b.ann", "-o", f"{tmp_path}/new/")[0] == 0
    assert chains(read(tmp_path / "new" / "b.json")[0]) == [["Her sister", "She"], ["Her"]]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_table_of_mentions_is_refused_by_name(run, tmp_path, suffix):
    (tmp_path / "a.conll").write_text(CONLL)
    run("convert", tmp_path / "a.conll", "-o", tmp_path / f"b.{suffix}")
    status, _, errors = run("convert", tmp_path / f"b.{suffix}")
    assert (status, "table of mentions" in errors) == (2, True)


def test_converting_prose_gets_a_warning(run, tmp_path):
    (tmp_path / "a.txt").write_text("Tom came.")
    assert "a.txt: has no annotations" in run("convert", tmp_path / "a.txt")[2]
