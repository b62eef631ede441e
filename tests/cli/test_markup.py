import json
import re

import pytest

import congruo

PAGE = "<script>she</script><p><b>Nora</b> Quinn<sup>1</sup>, a chem-\nist, left. She ran.</p>"
BOOK = f"<TEI><teiHeader>She</teiHeader><text><body>{PAGE[20:]}</body></text></TEI>"


@pytest.fixture
def resolve(run, tmp_path):
    def call(name, text, *options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return run("resolve", tmp_path / name, "--lang", "en", *options)

    return call


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.md", ()), ("a.txt", ("--markup", "markdown"))],
    ids=["suffix", "option"],
)
def test_markdown_is_read_by_suffix_or_by_option(resolve, name, options):
    text = "[Nora](she.html) left. She ran.\n\n    she = 1\n"
    _, output, _ = resolve(name, text, "--format", "json", *options)
    mentions = json.loads(output)["entities"][0]["mentions"]
    assert [(m["start"], m["text"]) for m in mentions] == [(1, "Nora"), (23, "She")]


def test_the_texts_of_a_table_take_the_markup_that_is_named(resolve):
    table = json.dumps({"text": "<p>Nora left.<!-- She sat. --> She ran.</p>"})
    _, output, _ = resolve("a.jsonl", table, "--format", "jsonlines", "--markup", "html")
    assert json.loads(output)["sentences"] == [["Nora", "left", "."], ["She", "ran", "."]]


def test_conllu_has_clean_words_with_the_spacing_of_the_prose(resolve):
    _, output, _ = resolve("a.html", PAGE, "--format", "conllu")
    assert "# text = Nora Quinn, a chemist, left.\n" in output


def test_tei_is_written_back_with_only_its_mentions_added(resolve):
    _, output, _ = resolve("a.xml", BOOK, "--format", "tei")
    assert re.search(r'<rs ref="#e1"[^>]*>She</rs> ran', output)
    assert re.sub(r"</?rs\b[^>]*>", "", output) == BOOK


def test_the_command_and_the_auto_model_go_by_the_language_of_the_prose(run, tmp_path):
    page = "<!-- All of this is only a comment on the page. -->" * 9 + "<p>Er läuft nach Hause."
    (tmp_path / "a.html").write_text(page, encoding="utf-8")
    _, output, _ = run("resolve", tmp_path / "a.html", "--format", "json")
    assert json.loads(output)["lang"] == congruo.load("auto")(page, markup="html").lang == "de"


def test_a_stored_result_keeps_its_markup_and_chapters(run, resolve, tmp_path):
    text = "# One\n**Nora** left. She ran.\n# Two\n`x` fell."
    resolve("a.md", text, "-o", tmp_path / "a.json")
    (stored,) = congruo.read_json(tmp_path / "a.json")
    assert (stored.markup, [c.title for c in stored.chapters]) == ("markdown", ["One", "Two"])
    assert run("convert", tmp_path / "a.json", "--format", "tei") == resolve(
        "a.md", text, "--format", "tei"
    )
    assert "*" not in run("convert", tmp_path / "a.json", "--format", "conllu")[1]


def test_other_xml_is_refused_by_its_root(resolve):
    status, _, errors = resolve("feed.xml", "<rss>She ran.</rss>")
    assert status == 2
    assert "feed.xml, line 1: is XML with the root <rss>" in errors
