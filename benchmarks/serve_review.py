"""The review page on a book, in headless Chromium, beside a full decoding.

python benchmarks/serve_review.py MODEL FILE...      (their texts are joined, up to 100,000 words)
"""

from __future__ import annotations

import re
import shutil
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import uvicorn
from playwright.sync_api import Page, sync_playwright

import congruo
from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.settling import Options
from congruo.coref.results.resolution import Resolution
from congruo.formats.results import to_json
from congruo.formats.sources import read_file
from congruo.integrations.server.app import make_app
from congruo.integrations.server.journal import total
from congruo.integrations.server.models import Models
from congruo.integrations.server.review import Review
from congruo.integrations.server.shelf import Shelf
from congruo.integrations.server.worker import Worker

WORDS = 100_000
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
SHOWN = """new Promise((done) =>
  new MutationObserver(done).observe(document.querySelector(".effect"), { childList: true }))"""
# Each is made on a mention of the entity of this rank, by these keys. The last key is timed.
EDITS = {
    "give": (0, "g ArrowDown Enter"),
    "no entity": (1, "x"),
    "split": (2, "s Enter"),
    "merge": (30, "m Enter"),
    "rename": (0, "r A Enter"),
    "speaker": (None, "g Enter"),
    "confirm": (3, "c"),
    "undo": (0, "u"),
}


def decode_fully(review: Review) -> tuple[Resolution, float]:
    """Its corrections without any memory, and the CPU time."""
    evidence = review.now.document._evidence
    options, start = Options(corrections=total(review.journal.steps)), time.process_time()
    return Resolution(evidence, options, decide(evidence, options)), time.process_time() - start


def measure(page: Page, url: str, full: float) -> None:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def browser_time() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    def timed(name: str, act: Callable[[], object]) -> None:
        browser, server, start = browser_time(), time.process_time(), time.perf_counter()
        act()
        page.evaluate(PAINTED)
        clock, server = time.perf_counter() - start, time.process_time() - server
        cpu = f"server {server:.2f} s ({server / full:.2f} of a full decoding)"
        print(f"{name}: {clock:.2f} s; CPU: {cpu}, page {browser_time() - browser:.2f} s")
        page.wait_for_selector("section:not([aria-busy])")

    page.goto(url.partition("/texts")[0])
    timed("open", lambda: page.goto(url))
    timed(
        "scroll", lambda: page.eval_on_selector("article", "a => a.scrollTop = a.scrollHeight / 2")
    )
    for name, (rank, keys) in EDITS.items():
        entity = page.locator(".entries button").nth(rank or 0).get_attribute("data-e")
        marks = page.locator(".who" if rank is None else f'.m[data-e="{entity}"]')
        marks.nth(marks.count() // 2).dispatch_event("click")
        *first, last = keys.split()
        for key in first:
            page.keyboard.press(key)
        page.evaluate(f"window.shown = {SHOWN}; {PAINTED}")
        timed(
            name, lambda key=last: (page.keyboard.press(key), page.evaluate("shown.then(() => 0)"))
        )


text = "\n\n".join(s.document.text for path in sys.argv[2:] for s in read_file(Path(path)))
ends = [found.end() for found in re.finditer(r"\S+", text)][:WORDS]
with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
    (book := Path(folder, "book.txt")).write_text(text[: ends[-1]], encoding="utf-8")
    models, shelf = Models(congruo.load, sys.argv[1:2]), Shelf([book], Path(folder, "pasted"))
    (key,) = shelf.given
    review = shelf.open(key, models).review
    full = decode_fully(review)[1]
    print(f"{len(ends):,} words; a full decoding: {full:.2f} s of CPU time")

    config = uvicorn.Config(make_app(Worker(models), shelf), log_level="warning", ws="none")
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True).start()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        measure(page, f"http://127.0.0.1:{listener.getsockname()[1]}/texts/{key}", full)
    same = to_json(decode_fully(review)[0]) == to_json(review.now.document)
    print(f"After {len(review.journal.steps)} corrections, equal to a full decoding: {same}")
