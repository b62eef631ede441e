"""The server under load on loopback, beside the library itself on the same short texts.

python benchmarks/serve_load.py MODEL FILE [ROUNDS]      (a book, from which the texts are cut)
"""

from __future__ import annotations

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import psutil

import congruo
from congruo.formats.sources import read_file

WORDS, TEXTS, CLIENTS, BOOK = 40, 160, 16, 20_000

model, rounds = sys.argv[1], int(sys.argv[3]) if sys.argv[3:] else 10
words = next(read_file(Path(sys.argv[2]))).document.text.split()
resolver, failed = congruo.load(model), []


def post(bodies: list[object]) -> None:
    """One request after another, over one connection."""
    connection = HTTPConnection("127.0.0.1", port)
    for body in bodies:
        connection.request(
            "POST", "/resolve", json.dumps(body), {"Content-Type": "application/json"}
        )
        answer = connection.getresponse()
        if answer.status != 200 or not answer.read():
            failed.append(answer.status)


def health() -> float:
    start, connection = time.perf_counter(), HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/health")
    connection.getresponse().read()
    return time.perf_counter() - start


def by_clients(texts: list[str]) -> None:
    list(pool.map(post, ([{"text": text} for text in texts[k::CLIENTS]] for k in range(CLIENTS))))


def timed(job: Callable[[list[str]], object], texts: list[str], process: psutil.Process) -> tuple:
    """Seconds on the clock, and of the process's CPU time."""
    before, start = sum(process.cpu_times()[:2]), time.perf_counter()
    job(texts)
    return time.perf_counter() - start, sum(process.cpu_times()[:2]) - before


command = [sys.executable, "-m", "congruo", "serve", "--model", model, "--port", "0"]
with (
    subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child,
    ThreadPoolExecutor(CLIENTS) as pool,
):
    try:
        port = int(re.search(r"127\.0\.0\.1:(\d+)", child.stderr.readline())[1])
        own, server = psutil.Process(), psutil.Process(child.pid)
        jobs = {
            "calls": (lambda texts: list(map(resolver, texts)), own),
            "one client": (lambda texts: post([{"text": text} for text in texts]), server),
            "pipe": (lambda texts: list(resolver.pipe(texts)), own),
            f"{CLIENTS} clients": (by_clients, server),
            "one batch": (lambda texts: post([[{"text": text} for text in texts]]), server),
        }
        seconds, memory = {name: [] for name in jobs}, []
        for number in range(rounds + 1):  # the first one warms up
            starts = range(number * TEXTS * WORDS, (number + 1) * TEXTS * WORDS, WORDS)
            texts = [" ".join(words[k % (len(words) - WORDS) :][:WORDS]) for k in starts]
            for name, (job, process) in jobs.items():
                seconds[name].append(timed(job, texts, process))
            memory.append(f"{server.memory_info().rss / 2**20:.0f}")

        book, waits = pool.submit(post, [{"text": " ".join(words[:BOOK])}]), []
        while not book.done():
            waits.append(health())
            time.sleep(0.1)
        book.result()
    finally:
        child.kill()

for name, peer in (("one client", "calls"), (f"{CLIENTS} clients", "pipe"), ("one batch", "pipe")):
    pairs = list(zip(seconds[peer], seconds[name], strict=True))[1:]
    clock, cpu = (statistics.median(a[k] / b[k] for a, b in pairs) for k in (0, 1))
    print(f"{name}: {clock:.0%} of the throughput of the library's {peer}; {cpu:.0%} by CPU time")
print(f"{len(failed)} of {(rounds + 1) * (2 * TEXTS + 1) + 1:,} requests failed")
print(f"MiB after each round: {', '.join(memory)}")
print(
    f"/health during a text of {BOOK:,} words: median {statistics.median(waits) * 1000:.0f} ms, "
    f"longest {max(waits) * 1000:.0f} ms"
)
