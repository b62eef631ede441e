import json
import os
import signal
import subprocess
import sys
import time

import pytest

from congruo import Document
from congruo.integrations import workers

NAMES = "Mary Susan Alice Laura Helen Emma".split()


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    for k, name in enumerate(NAMES):
        (tmp_path / "in" / ("deep" * (k % 2)) / f"{name}.txt").write_text(f"{name} lost her key.")
    return tmp_path / "in"


def outputs(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("[!.]*") if p.is_file()}


def test_a_bad_file_is_reported_and_the_rest_finish_whatever_the_workers(run, corpus, tmp_path):
    (corpus / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00")
    for jobs in (1, 2):
        status, _, errors = run("resolve", corpus, "-o", tmp_path / str(jobs), "--jobs", jobs)
        assert (status, "photo.txt" in errors, "6 documents resolved, 1 failed" in errors) == (
            1,
            True,
            True,
        )
    assert outputs(tmp_path / "1") == outputs(tmp_path / "2")
    assert json.loads(outputs(tmp_path / "1")["deep/Susan.json"])["entities"][0]["name"] == "Susan"


def test_a_rerun_does_only_what_is_missing_or_changed(run, corpus, tmp_path):
    command = ["resolve", corpus, "-o", tmp_path / "out", "--format", "resolved"]
    run(*command)
    (tmp_path / "out" / "Mary.txt").unlink()
    (corpus / "Alice.txt").write_text("Alice found her hat.")
    assert "2 documents resolved, 0 failed, 4 files were done" in run(*command)[2]
    assert outputs(tmp_path / "out")["Alice.txt"] == "Alice found Alice's hat."
    assert "not from a run with these options" in run(*command, "--singletons")[2]
    assert "is also an input" in run("resolve", corpus, "-o", corpus)[2]


def test_a_killed_run_resumes_with_nothing_lost_or_half_written(run, corpus, tmp_path):
    for k in range(40):
        (corpus / f"long{k}.txt").write_text("Mary lost her key. " * 40)
    out = tmp_path / "out"
    process = subprocess.Popen([sys.executable, "-m", "congruo", "resolve", corpus, "-o", out])
    while process.poll() is None and len(list(out.glob("[!.]*.json"))) < 3:
        time.sleep(0.01)
    process.kill()
    assert process.wait() != 0
    (out / ".long39.json.0123abcd.tmp").write_text('{"version": 1, "id"')
    assert (
        run("resolve", corpus, "-o", out)[0]
        == run("resolve", corpus, "-o", tmp_path / "whole")[0]
        == 0
    )
    assert outputs(out) == outputs(tmp_path / "whole") and not list(out.rglob("*.tmp"))


def test_a_fault_of_the_options_stops_the_run_at_once(run, corpus, tmp_path):
    status, _, errors = run("resolve", corpus, "-o", tmp_path / "out", "--model", "fr")
    assert (status, errors.count("No model"), outputs(tmp_path / "out")) == (2, 1, {})


def test_a_killed_worker_costs_only_a_document_that_kills_it_again(tmp_path, monkeypatch):
    (tmp_path / "dying.py").write_text(DYING)
    monkeypatch.syspath_prepend(tmp_path)
    from dying import Dying

    texts = ["a", "once", "b", "always", *"cdefg"]
    results = list(
        workers.run(Dying(tmp_path / "died"), [(t, Document(t)) for t in texts], 2, None)
    )
    assert [tag for tag, _ in results] == texts
    assert [r.document.text if r.document else None for _, r in results] == [
        t if t != "always" else None for t in texts
    ]


DYING = """
import os
from congruo.integrations.jobs import Result

class Dying:
    def __init__(self, mark):
        self.mark = mark

    def __call__(self, document):
        if document.text == "always" or (document.text == "once" and not self.mark.exists()):
            self.mark.touch()
            os._exit(9)
        return Result(document)
"""


def test_a_dask_cluster_gives_the_same_output_and_survives_a_killed_worker(run, corpus, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the extra dask is not installed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        command = ["resolve", corpus, "--scheduler", cluster.scheduler_address, "-o"]
        assert run(*command, tmp_path / "first")[0] == 0
        count = "len(__import__('congruo.integrations.jobs').integrations.jobs._resolvers)"
        assert max(client.run(eval, count).values()) == 1
        os.kill(min(client.run(os.getpid).values()), signal.SIGTERM)
        assert run(*command, tmp_path / "second")[0] == 0
    run("resolve", corpus, "-o", tmp_path / "here")
    assert outputs(tmp_path / "first") == outputs(tmp_path / "second") == outputs(tmp_path / "here")


def test_an_address_of_no_known_form_is_refused(run, corpus, tmp_path):
    pytest.importorskip("distributed", reason="the extra dask is not installed")
    status, _, errors = run("resolve", corpus, "-o", tmp_path / "out", "--scheduler", "no://such")
    assert (status, "unknown address scheme" in errors) == (2, True)
