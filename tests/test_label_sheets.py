"""The way from a user's texts to a corpus, as docs/labelling.md describes it."""

import runpy

import pytest
from support import ROOT

from congruo.formats.conllu import read_conllu
from congruo.formats.corefud import key_entities

TEXT = "Ida sold the mill. She had built it herself."
SOURCES = {
    "texts.jsonl": f'{{"id": "memo", "text": "{TEXT}"}}\n',
    "texts.tsv": f"ID\tText\tURL\nmemo\t{TEXT}\t-\n",
    "texts.csv": f"id,text\nmemo,{TEXT}\n",
}


@pytest.fixture
def tool(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "tools")
    for name, content in SOURCES.items():
        (tmp_path / name).write_text(content)

    def run(step, *files):
        monkeypatch.setattr("sys.argv", ["label_sheets.py", step, "en", *files])
        runpy.run_path(str(ROOT / "tools" / "label_sheets.py"), run_name="__main__")

    return run


@pytest.mark.parametrize("texts", SOURCES)
def test_a_readers_answers_become_a_corpus(tool, tmp_path, texts):
    tool("sheet", texts, "sheet.txt")
    sheet = (tmp_path / "sheet.txt").read_text()
    assert sheet == "## memo\nIda_1 sold the mill_2. She_3 had built it_4 herself_5.\n\n"
    (tmp_path / "answers.txt").write_text("## memo\n1 3 5; 2 4\n")
    tool("labels", texts, "answers.txt", "labels.jsonl")
    tool("corpus", texts, "labels.jsonl", "train.conllu")
    (document,) = read_conllu(tmp_path / "train.conllu")
    found = [[mention.text for mention in entity.mentions] for entity in key_entities(document)]
    assert found == [["Ida", "She", "herself"], ["the mill", "it"]]


@pytest.mark.parametrize(
    ("answer", "cause"), [("1 3; 3 5", "3, which is in two chains"), ("1 9", "not on the sheet")]
)
def test_a_slip_in_the_answers_is_named(tool, tmp_path, answer, cause):
    (tmp_path / "answers.txt").write_text(f"## memo\n{answer}\n")
    with pytest.raises(SystemExit, match=f"answers.txt.*2.*{cause}"):
        tool("labels", "texts.jsonl", "answers.txt", "labels.jsonl")


def test_a_table_without_texts_is_refused(tool, tmp_path):
    (tmp_path / "texts.csv").write_text("id,body\nmemo,Ida left.\n")
    with pytest.raises(SystemExit, match="has no column 'text', only id, body"):
        tool("sheet", "texts.csv", "sheet.txt")
