import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from support import ROOT

from congruo import CongruoError
from congruo.coref.parsing import pipelines

FOLDER = f"xx_test-{pipelines.VERSION}"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CONGRUO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_rivals_fetch_a_missing_pipeline_once(cache, monkeypatch):
    calls = []

    async def download(name, destination):
        calls.append(name)
        time.sleep(0.1)
        (destination / "site-packages" / name / FOLDER).mkdir(parents=True)

    monkeypatch.setattr(pipelines, "_download", download)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(pipelines.locate, ["xx_test"] * 3)) == {cache / FOLDER}
    assert calls == ["xx_test"]


def test_a_broken_download_says_what_to_install_and_leaves_nothing(cache, monkeypatch):
    async def download(name, destination):
        (destination / "half").write_text("")
        raise OSError("network is unreachable")

    monkeypatch.setattr(pipelines, "_download", download)
    with pytest.raises(CongruoError, match=r"unreachable.*spacy download xx_test"):
        pipelines.locate("xx_test")
    assert not [path for path in cache.iterdir() if path.is_dir()]


def test_an_installed_pipeline_comes_first(cache, tmp_path, monkeypatch):
    (tmp_path / "xx_test" / FOLDER).mkdir(parents=True)
    (tmp_path / "xx_test" / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert pipelines.locate("xx_test") == tmp_path / "xx_test" / FOLDER


@pytest.mark.parametrize(
    ("name", "example"), [("de_core_news_md", "baeckerei"), ("en_core_web_md", "lighthouse")]
)
def test_the_faster_arithmetic_gives_spacys_own_analysis(name, example):
    text = (ROOT / "examples" / f"{example}.txt").read_text(encoding="utf-8")
    ours, theirs = pipelines.load_pipeline(name), spacy.load(pipelines.locate(name))
    assert ours(text).to_json() == theirs(text).to_json()
    assert theirs.get_pipe("tok2vec").model.ops is not ours.get_pipe("tok2vec").model.ops


def test_a_damaged_cache_is_named_with_its_remedy(cache):
    cache.mkdir()
    spacy.blank("en").to_disk(cache / FOLDER)
    (cache / FOLDER / "tokenizer").write_bytes(b"\x85half")
    with pytest.raises(CongruoError, match=rf"{FOLDER} is damaged .* Delete that folder"):
        pipelines.load_pipeline("xx_test")
