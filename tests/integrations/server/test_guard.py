import pytest
from serving import client

from congruo.integrations.server import guard


@pytest.mark.parametrize(
    ("hosts", "headers", "status"),
    [
        ([], {"Host": "localhost:9"}, 200),
        ([], {"Host": "[::1]:8000"}, 200),
        ([], {"Host": "other.example"}, 403),
        ([], {"Host": "localhost.other.example"}, 403),
        (["Mine.example"], {"Host": "mine.example:8000"}, 200),
        (["0.0.0.0"], {"Host": "192.0.2.1:8000"}, 200),
        (["0.0.0.0"], {"Host": "other.example"}, 403),
        ([], {"Origin": "http://127.0.0.1:8000"}, 200),
        ([], {"Origin": "http://127.0.0.1:8001"}, 403),
        ([], {"Origin": "null"}, 403),
        ([], {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ([], {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_only_its_own_host_and_origin_are_served(tmp_path, hosts, headers, status):
    assert client(tmp_path, hosts=hosts).get("/health", headers=headers).status_code == status


def test_a_form_cannot_post(tmp_path):
    assert client(tmp_path).post("/texts", data={"text": "a"}).status_code == 415


@pytest.mark.parametrize("content", [b" " * 101, [b" " * 60, b" " * 60]], ids=["whole", "chunks"])
def test_a_large_body_is_refused(tmp_path, monkeypatch, content):
    monkeypatch.setattr(guard, "MAX_BODY_BYTES", 100)
    headers = {"Content-Type": "application/json"}
    body = content if isinstance(content, bytes) else iter(content)
    answer = client(tmp_path).post("/resolve", content=body, headers=headers)
    assert (answer.status_code, "100 bytes" in answer.json()["detail"]) == (413, True)
