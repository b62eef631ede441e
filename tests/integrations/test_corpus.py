import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest
from support import CASES, ROOT

from congruo import Document
from congruo.errors import CongruoWarning
from congruo.integrations import workers
from congruo.integrations.jobs import Job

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


def test_a_rerun_goes_by_content_and_not_by_time(run, tmp_path):
    for month, name in (("jan", "Mary"), ("feb", "Susan")):
        (tmp_path / month).mkdir()
        (tmp_path / month / "1.txt").write_text(f"{name} lost her key.")
    for month, name in (("jan", "Mary"), ("feb", "Susan"), ("jan", "Mary")):
        assert run("resolve", tmp_path / month, "-o", tmp_path / "out")[0] == 0
        assert name in outputs(tmp_path / "out")["1.json"]
    (tmp_path / "jan" / "1.txt").touch()
    assert "1 files were done" in run("resolve", tmp_path / "jan", "-o", tmp_path / "out")[2]


def test_a_file_is_written_before_the_next_is_resolved(run, corpus, tmp_path, monkeypatch):
    written, resolve = [], Job.resolve

    def counting(job, document):
        written.append(len(outputs(tmp_path / "out")))
        return resolve(job, document)

    monkeypatch.setattr(Job, "resolve", counting)
    run("resolve", corpus, "-o", tmp_path / "out")
    assert written == [0, 1, 2, 3, 4, 5]


def test_a_changed_model_makes_every_output_stale(run, corpus, tmp_path):
    model = shutil.copytree(ROOT / "src" / "congruo" / "models" / "en", tmp_path / "model")
    command = ["resolve", corpus, "-o", tmp_path / "out", "--model", model]
    run(*command)
    assert "6 files were done" in run(*command)[2]
    (model / "config.json").write_text((model / "config.json").read_text() + " ")
    assert "6 documents resolved" in run(*command)[2]


def test_a_folder_of_the_first_release_is_brought_up_to_date(run, corpus, tmp_path):
    out = shutil.copytree(CASES / "runs" / "folder_0.1.0", tmp_path / "out")
    assert "not from a run" in run("resolve", corpus, "-o", out, "--singletons")[2]
    assert "6 documents resolved" in run("resolve", corpus, "-o", out)[2]
    assert "Mary lost her key." in outputs(out)["Mary.json"]
    assert "6 files were done" in run("resolve", corpus, "-o", out)[2]


def test_a_strangers_file_in_the_folder_is_never_replaced(run, corpus, tmp_path):
    run("resolve", corpus, "-o", tmp_path / "out")
    (corpus / "notes.txt").write_text("Tom came.")
    (tmp_path / "out" / "notes.json").write_text("mine")
    assert run("resolve", corpus, "-o", tmp_path / "out")[0] == 2
    assert outputs(tmp_path / "out")["notes.json"] == "mine"


def test_a_file_with_a_bad_row_keeps_its_good_ones_and_never_counts_as_done(run, tmp_path):
    for _ in range(2):
        status, _, errors = run("resolve", CASES / "runs" / "badrow.csv", "-o", tmp_path)
        assert (status, "2 documents resolved, 1 failed" in errors) == (1, True)
        assert outputs(tmp_path)["badrow.json"].count("\n") == 2


def test_linked_folders_are_followed_but_not_in_circles(run, corpus, tmp_path):
    (links := tmp_path / "links").mkdir()
    (links / "far").symlink_to(corpus / "deep")
    (corpus / "deep" / "back").symlink_to(links)
    status, _, errors = run("resolve", links, "-o", tmp_path / "out")
    assert (status, "back: is a link back" in errors) == (0, True)
    assert set(outputs(tmp_path / "out")) == {"far/Susan.json", "far/Laura.json", "far/Emma.json"}


@pytest.mark.parametrize(("jobs", "format"), [("1", "resolved"), ("2", "json")])
def test_json_lines_on_a_pipe_are_answered_one_by_one(jobs, format):
    command = [sys.executable, "-m", "congruo", "resolve", "--lang", "en", "--jobs", jobs]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--format", format], text=True, **pipes) as process:
        (watchdog := threading.Timer(120, process.kill)).start()
        for name in NAMES[:2]:
            print(json.dumps({"text": f"{name} lost her key."}), file=process.stdin, flush=True)
            assert any(name in line for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, "")
        watchdog.cancel()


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


def test_an_interrupted_pool_does_not_wait_for_a_running_document(tmp_path, monkeypatch):
    (tmp_path / "dying.py").write_text(DYING)
    monkeypatch.syspath_prepend(tmp_path)
    from dying import Dying

    texts = ["a", "endless", "endless"]
    results = workers.run(Dying(tmp_path / "began"), [(t, Document(t)) for t in texts], 2, None)
    assert next(results)[0] == "a"
    while not (tmp_path / "began").exists():
        time.sleep(0.01)
    with pytest.raises(KeyboardInterrupt):
        results.throw(KeyboardInterrupt)
    assert (tmp_path / "began").read_text() == "began"


DYING = """
import os
import time
from congruo.integrations.jobs import Result

class Dying:
    def __init__(self, mark):
        self.mark = mark

    def __call__(self, document):
        if document.text == "endless":
            (scratch := self.mark.with_name(str(os.getpid()))).write_text("began")
            scratch.replace(self.mark)
            time.sleep(60)
            self.mark.write_text("ended")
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


@pytest.mark.filterwarnings("error::congruo.errors.CongruoWarning")
def test_a_scheduler_without_workers_is_reported(monkeypatch):
    distributed = pytest.importorskip("distributed", reason="the extra dask is not installed")
    monkeypatch.setattr(workers, "_PATIENCE", 0.1)
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster,
        pytest.raises(CongruoWarning, match="has no workers"),
    ):
        next(workers.run(Job(), [("a", Document("a"))], 1, cluster.scheduler_address))
