import csv
import io
import json

import networkx as nx
import pytest
from support import CASES

NOVEL = CASES / "runs" / "novel.txt"
NAMES = ["Clara Whitby", "Captain Orde", "Mrs Gale"]
ODD = '=<img src=x onerror="window.run=1"> & \x01Co'


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def odd_cast(tmp_path):
    (tmp_path / "cast.json").write_text(json.dumps({"entities": {ODD: ["Mrs Gale"]}}))
    return "--corrections", tmp_path / "cast.json"


def test_the_table_has_a_line_for_each_character(run):
    status, output, errors = run("characters", NOVEL)
    assert (status, errors) == (0, "")
    assert all(name in line for name, line in zip(NAMES, output.splitlines()[1:], strict=True))


def test_csv_begins_with_id_and_name_and_can_count_by_chapter(run):
    table = rows(run("characters", NOVEL, "--format", "csv", "--by-chapter")[1])
    assert (list(table[0])[:2], [row["name"] for row in table]) == (["id", "name"], NAMES)
    assert all(int(r["chapter_1"]) + int(r["chapter_2"]) == int(r["mentions"]) for r in table)
    assert table[2]["chapter_2"] == "0"


@pytest.mark.parametrize(("suffix", "read"), [("gexf", nx.read_gexf), ("graphml", nx.read_graphml)])
def test_a_graph_reads_back_whatever_its_names(run, tmp_path, odd_cast, suffix, read):
    assert run("characters", NOVEL, *odd_cast, "-o", tmp_path / f"a.{suffix}")[0] == 0
    graph = read(tmp_path / f"a.{suffix}")
    ties = {name: tie["weight"] for name, tie in graph[NAMES[0]].items()}
    assert ties == {NAMES[1]: 2, ODD.replace("\x01", "\ufffd"): 4}


def test_each_chapters_network_goes_to_a_file(run, tmp_path):
    options = ("--format", "gexf", "--by", "co-occurrence", "--by-chapter", "--top", 2)
    assert run("characters", NOVEL, *options, "-o", tmp_path / "new")[0] == 0
    graphs = {path.name: set(nx.read_gexf(path)) for path in (tmp_path / "new").iterdir()}
    assert graphs == {"chapter-1.gexf": set(NAMES[:2]), "chapter-2.gexf": set(NAMES[:2])}


def test_a_draft_cast_list_can_be_given_back(run, tmp_path):
    run("characters", NOVEL, "--format", "cast", "-o", tmp_path / "cast.txt")
    assert "Clara Whitby: Clara, Miss Whitby\n" in (tmp_path / "cast.txt").read_text()
    again = run("characters", NOVEL, "--corrections", tmp_path / "cast.txt")
    assert again == run("characters", NOVEL)


def test_a_long_text_shows_its_progress(run, monkeypatch):
    monkeypatch.setattr("congruo.cli.characters._WAIT", 0)
    _, output, errors = run("characters", NOVEL, "--format", "csv")
    assert (errors.splitlines(), len(rows(output))) == (["Parsing: 1/1", "Linking: 1/1"], 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "pdf"], "graphml"),
        (["--by", "letters"], "co-occurrence"),
        (["--by-chapter"], "needs --format"),
        (["--directed"], "needs --format"),
        (["--format", "gexf", "--by-chapter"], "name a folder"),
    ],
)
def test_choices_that_do_not_fit_are_refused(run, options, message):
    status, output, errors = run("characters", NOVEL, *options)
    assert (status, output, message in errors) == (2, "", True), errors


def test_the_book_is_not_overwritten(run, tmp_path):
    (tmp_path / "a.txt").write_text("Tom came.")
    assert run("characters", tmp_path / "a.txt", "-o", tmp_path)[0] == 2
    assert (tmp_path / "a.txt").read_text() == "Tom came."


def test_a_mention_table_says_where_each_mention_is(run):
    table = rows(run("resolve", NOVEL, "--format", "csv")[1])
    places = {row["text"]: (row["chapter"], row["paragraph"], row["sentence"]) for row in table}
    assert (places["her aunt"][:2], places["Miss Whitby"][:2]) == (("1", "1"), ("2", "7"))
    assert int(places["She"][2]) == int(places["her aunt"][2]) + 1


def test_the_page_draws_the_network_and_keeps_names_as_text(run, browser, odd_cast):
    page = browser.new_page()
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.on("request", lambda request: pytest.fail(request.url))
    page.set_content(run("characters", NOVEL, *odd_cast, "--format", "html")[1])
    assert (page.locator(".node").count(), page.locator("tbody .bars").count()) == (3, 3)
    assert page.evaluate("window.run") is None and page.locator("img").count() == 0
    page.select_option("select", index=2)
    page.locator(".node circle").first.click()
    assert page.text_content("#ties").endswith("one to the other: Captain Orde 2.")
