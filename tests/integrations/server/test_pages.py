import html
import io
import json
import re
import zipfile

import pytest
from serving import client
from support import conllu

import congruo
from congruo.integrations.server import shelf
from congruo.integrations.server.downloads import FORMATS

TEXT = "Mary hurt herself with the old knife. Susan cut herself too."
MERGE = {"kind": "merge", "entity": 1, "other": 2}


def links(server):
    return re.findall(r'href="(/texts/\w+)"', server.get("/").text)


def state(server, url):
    return json.loads(html.unescape(re.search(r'data-state="(.*?)"', server.get(url).text)[1]))


def edit(server, url, change, revision=None):
    body = {"revision": revision or state(server, url)["revision"], "edit": change}
    return server.post(f"{url}/edit", json=body)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    return tmp_path / "a.txt"


@pytest.fixture
def server(path):
    with client(path.parent, path) as made:
        yield made


def test_each_format_is_what_the_command_makes_of_the_saved_corrections(server, path, run):
    (url,) = links(server)
    edit(server, url, MERGE)
    saved = path.with_name("a.txt.corrections.json")
    files = {name: server.get(f"{url}/download/{name}") for name in FORMATS}
    assert {file.status_code for file in files.values()} == {200}
    assert files.pop("corrections").content == saved.read_bytes()
    assert files.pop("parquet").content.startswith(b"PAR1")
    assert zipfile.ZipFile(io.BytesIO(files.pop("brat").content)).read("a.txt").decode() == TEXT
    assert files["text"].headers["Content-Disposition"].endswith("''a.text.txt")
    assert len(files["json"].json()["entities"]) == 1
    for name, file in files.items():
        assert file.text == run("resolve", path, "--corrections", saved, "--format", name)[1]


def test_the_downloaded_conllu_has_the_correction_and_trains_a_model(server, tmp_path, run):
    pytest.importorskip("torch", reason="training needs PyTorch")
    (url,) = links(server)
    edit(server, url, MERGE)
    (corpus := tmp_path / "a.conllu").write_bytes(server.get(f"{url}/download/conllu").content)
    assert run("train", corpus, "-o", tmp_path / "model", "--lang", "en", "--epochs", 2)[0] == 0
    assert congruo.load(tmp_path / "model")(TEXT).entities
    assert len(set(re.findall(r"Entity=\((e\d+)", corpus.read_text()))) == 1


def test_a_page_that_is_out_of_date_changes_nothing(server, path):
    (url,) = links(server)
    old = state(server, url)["revision"]
    assert edit(server, url, MERGE, old).status_code == 200
    rename = {"kind": "rename", "entity": 1, "name": "Ida"}
    assert "out of date" in edit(server, url, rename, old).json()["detail"]
    current = state(server, url)["revision"]
    path.write_text(f"It rained. {TEXT}")
    assert "a.txt has changed" in edit(server, url, rename, current).json()["detail"]
    reloaded = state(server, url)
    assert reloaded["steps"] == ["Merged Mary into Susan"] and "changed" in reloaded["notices"][0]


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "give", "mentions": [99], "entity": 1},
        {"kind": "give", "mentions": [0], "entity": 99},
        {"kind": "merge", "entity": 1, "other": 1},
        {"kind": "rename", "entity": 1, "name": " "},
        {"kind": "speaker", "quotation": 3, "entity": 1},
        {"kind": "paint"},
    ],
)
def test_a_senseless_edit_is_refused_and_writes_nothing(server, path, change):
    assert edit(server, links(server)[0], change).status_code == 422
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "url", ["/texts/a.txt", "/texts/..%2Fa.txt", "/static/home.html", "/a.txt"]
)
def test_no_url_names_a_file(server, url):
    assert server.get(url).status_code in (404, 422)


def test_a_pasted_text_is_saved_with_its_first_correction_and_outlasts_the_server(tmp_path):
    text = f"../../Ä\r\n\r\n{TEXT}"
    with client(tmp_path) as server:
        url = server.post("/texts", json={"text": text, "lang": "en"}).json()["url"]
        assert not list(tmp_path.iterdir())
        edit(server, url, MERGE)
    assert {file.parent for file in tmp_path.rglob("*.*")} == {tmp_path / "pasted"}
    with client(tmp_path) as server:
        assert links(server) == [url]
        assert (state(server, url)["steps"], state(server, url)["notices"]) == (
            ["Merged Mary into Susan"],
            [],
        )


def test_only_so_many_pasted_texts_are_held_unsaved(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "MAX_UNSAVED", 2)
    with client(tmp_path) as server:
        urls = [server.post("/texts", json={"text": TEXT * k}).json()["url"] for k in (1, 2, 3)]
        assert links(server) == urls[1:] and server.get(urls[0]).status_code == 404


def test_markup_is_not_shown_and_its_offsets_are_saved(tmp_path):
    (path := tmp_path / "a.html").write_text(f"<html><p class='x'>{TEXT}</p></html>")
    with client(tmp_path, path) as server:
        (url,) = links(server)
        article = re.search("<article.*</article>", server.get(url).text, re.S)[0]
        assert re.sub("<.*?>", "", article) == TEXT
        edit(server, url, MERGE)
    saved = congruo.Corrections.read(tmp_path / "a.html.corrections.json")
    assert [path.read_text()[a:b] for a, b in saved.merges[0]] == ["Mary", "Susan"]


def test_each_document_of_a_file_has_its_own_corrections(tmp_path):
    (path := tmp_path / "a.conllu").write_text(
        "".join(conllu("Mary hurt herself .", "Susan cut herself .", name=name) for name in "xy")
    )
    with client(tmp_path, path) as server:
        edit(server, links(server)[1], MERGE)
        assert [len(state(server, url)["steps"]) for url in links(server)] == [0, 1]
    assert (tmp_path / "a.conllu.2.corrections.json").exists()


def test_a_corpus_run_passes_over_saved_corrections(server, path, run, tmp_path_factory):
    edit(server, links(server)[0], MERGE)
    out = tmp_path_factory.mktemp("out")
    assert run("resolve", path.parent, "-o", out)[0] == 0
    assert [file.name for file in out.glob("[!.]*")] == ["a.json"]
