"""What the outputs in a folder were made from, so that a rerun does only what has changed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from congruo.errors import InputError
from congruo.files import check_writable, digest_of, read_text, write_text, writing

FORMAT_VERSION = 2
_LEDGER, _LOCK = ".congruo-run.jsonl", ".congruo-run.lock"
_FIRST_RECORD = ".congruo-run.json"  # version 1: the options of the whole folder, and no more
_SCRATCH = ".*." + "[0-9a-f]" * 8 + ".tmp"


class _Entry(NamedTuple):
    """Digests of an output's options and of its sources; the latter is None unless it is whole."""

    options: str
    sources: str | None


class Ledger:
    """A line is added before and after each output is written, and the last one counts."""

    def __init__(self, folder: Path, options: str) -> None:
        self._folder, self._options = folder, digest_of(options)
        self._entries = _read(folder / _LEDGER)
        self._inherited = _first_version_options(folder / _FIRST_RECORD) == options
        self._compacted = False

    def check_ours(self, output: Path) -> None:
        """Refuse to replace a stranger's file, or to mix the results of different options."""
        entry = self._entries.get(self._name(output))
        ours = self._inherited if entry is None else entry.options == self._options
        if output.exists() and not ours:
            raise InputError(
                output, None, "is not from a run with these options; choose a new folder"
            )

    def is_current(self, output: Path, sources: str | None) -> bool:
        """Whether the output was made, whole, from these sources."""
        entry = self._entries.get(self._name(output))
        return sources is not None and entry == _Entry(self._options, sources)

    def note(self, output: Path, sources: str | None) -> None:
        """Record what an output is made from."""
        path, name = self._folder / _LEDGER, self._name(output)
        if not self._compacted:
            write_text(path, (_line(*named) for named in self._entries.items()))
            self._compacted = True
        self._entries[name] = _Entry(self._options, sources)
        with writing(path), path.open("a", encoding="utf-8") as stream:
            stream.write(_line(name, self._entries[name]))

    def _name(self, output: Path) -> str:
        return output.relative_to(self._folder).as_posix()


@contextmanager
def open_ledger(folder: Path, options: str, outputs: Iterable[Path]) -> Iterator[Ledger]:
    """Keep other runs out of the folder, and clear what a killed one left beside the outputs."""
    check_writable(folder / _LEDGER, [])
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError(folder, None, "is being written by another run") from None
    with lock:
        for place in {output.parent for output in outputs}:
            for scratch in filter(Path.is_file, place.glob(_SCRATCH)):
                scratch.unlink()
        yield Ledger(folder, options)


def _line(name: str, entry: _Entry) -> str:
    return json.dumps({"version": FORMAT_VERSION, "output": name, **entry._asdict()}) + "\n"


def _read(path: Path) -> dict[str, _Entry]:
    entries = {}
    for number, line in enumerate(read_text(path).splitlines() if path.exists() else [], 1):
        with suppress(json.JSONDecodeError, KeyError, TypeError):  # a killed run's last line
            record = json.loads(line)
            if record["version"] != FORMAT_VERSION:
                cause = "has a version that is unknown here; upgrade congruo"
                raise InputError(path, number, cause)
            entries[record["output"]] = _Entry(record["options"], record["sources"])
    return entries


def _first_version_options(path: Path) -> str | None:
    with suppress(ValueError, KeyError, TypeError):
        return json.loads(read_text(path))["options"]
    return None
