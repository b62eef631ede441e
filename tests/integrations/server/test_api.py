import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import STORY, Models, Worker, client
from support import resolver

from congruo.formats.results import to_json

TEXT = "Mary Holt lost her key. She hurt herself."
GERMAN = "Anna hat ihren Schlüssel verloren. Sie sucht ihn im Garten hinter dem Haus."


@pytest.fixture
def api(tmp_path):
    with client(tmp_path) as made:
        yield made


def test_resolve_answers_as_the_command_does(api):
    answer = api.post("/resolve", json={"text": STORY}).json()
    assert answer == json.loads(to_json(resolver("en")(STORY))) | {"warnings": []}


def test_a_batch_keeps_its_order_across_languages_markup_and_corrections(api):
    batch = [
        {"text": GERMAN, "id": 7},
        {"text": TEXT, "corrections": {"names": [["Mary Holt", "Ida"]]}, "id": "b"},
        {"text": f"<p>{TEXT}</p>", "markup": "html", "lang": "en"},
        {"text": ""},
        {"text": TEXT},
    ]
    answers = api.post("/resolve", json=batch).json()
    assert [answer["text"] for answer in answers] == [request["text"] for request in batch]
    assert [(a["id"], a["lang"]) for a in answers[:2]] == [(7, "de"), ("b", "en")]
    names = [[entity["name"] for entity in answer["entities"][:1]] for answer in answers]
    assert names == [["Anna"], ["Ida"], ["Mary Holt"], [], ["Mary Holt"]]
    assert api.get("/health").json()["models"] == {"de": "de", "en": "en"}


def test_rewrite_and_chunk_take_the_librarys_options_and_defaults(api):
    document = resolver("en")(STORY)
    for options in ({}, {"annotate": True, "min_confidence": 0}):
        answer = api.post("/rewrite", json={"text": STORY, **options}).json()
        assert answer["text"] == document.rewrite(**options).text != STORY
        answer = api.post("/chunk", json={"text": STORY, "max_characters": 200, **options}).json()
        assert answer["chunks"] == [chunk.record() for chunk in document.chunks(200, **options)]


def test_explain_takes_words_or_offsets(api):
    answer = api.post("/explain", json={"text": TEXT, "first": "She", "second": [33, 40]}).json()
    assert answer["explanation"] == str(resolver("en")(TEXT).explain("She", "herself"))
    assert answer["same"] and answer["second"] == {"start": 33, "end": 40, "text": "herself"}


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("resolve", '{"text": ', "not JSON"),
        ("resolve", {}, "text: Field required"),
        ("resolve", [{"text": "a"}, {"text": 5}], "[1].text: Input should be a valid string"),
        ("resolve", {"text": "a", "colour": 1}, "colour: Extra inputs"),
        ("resolve", {"text": "a", "lang": "fr"}, "Unknown language 'fr'"),
        ("resolve", {"text": "a", "corrections": {"must_link": [1]}}, "a pair of mentions"),
        ("resolve", {"text": "a", "corrections": {"entities": {"A": 1}}}, "aliases"),
        ("resolve", [{"text": "a"}, {"text": "<a", "markup": "tei"}], "[1]: the text, line 1"),
        ("resolve", {"text": "a" * 5_000_001}, "over the limit of 5,000,000"),
        ("resolve", [{"text": "a" * 4_000_000}] * 3, "over the limit of 10,000,000"),
        ("rewrite", {"text": "a", "min_confidence": 2}, "min_confidence"),
        ("chunk", {"text": "a", "max_characters": 1}, "A chunk's size"),
        ("explain", {"text": TEXT, "first": "Tom", "second": "She"}, "reads 'Tom'"),
    ],
    ids=range(13),
)
def test_a_bad_request_gets_its_cause(api, route, body, cause):
    content = body if isinstance(body, str) else json.dumps(body)
    answer = api.post(route, content=content, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422 and cause in answer.json()["detail"]


def test_the_api_page_needs_no_other_host(api):
    assert set(api.get("/openapi.json").json()["paths"]) == {
        "/resolve", "/rewrite", "/chunk", "/explain", "/health",
    }  # fmt: skip
    assert "swagger" in api.get("/docs").text and "://" not in api.get("/docs").text


def test_while_work_waits_health_answers_a_full_queue_refuses_and_faults_stay_apart(tmp_path):
    go = threading.Event()

    def slow(name):
        go.wait(30)
        return resolver(name)

    requests = [{"text": TEXT, "first": "She", "second": x} for x in ("her", "Tom", "herself")]
    worker = Worker(Models(slow), max_requests=3)
    with client(tmp_path, worker=worker) as api, ThreadPoolExecutor(3) as pool:
        waiting = []
        for request in requests:
            waiting.append(pool.submit(api.post, "/explain", json=request))
            while api.get("/health").json()["queue"] < len(waiting) and not waiting[-1].done():
                time.sleep(0.01)
        refused = api.post("/resolve", json={"text": TEXT})
        go.set()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert [answer.result().status_code for answer in waiting] == [200, 422, 200]
        assert api.get("/health").json()["queue"] == 0
