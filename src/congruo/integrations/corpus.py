"""Resolve files and folders: read, hand out, report faults, and write."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path

from filelock import FileLock, Timeout

from congruo import __version__
from congruo.document import Document, Entity
from congruo.errors import CongruoError, InputError
from congruo.files import check_writable, read_text, write_text
from congruo.formats.sources import Reading, Source, read_file
from congruo.integrations import outputs, workers
from congruo.integrations.jobs import Job

RECORD, _LOCK = ".congruo-run.json", ".congruo-run.lock"
_SCRATCH = re.compile(r"\..*\.[0-9a-f]{8}\.tmp")


class _Incomplete(Exception):
    """One of a file's documents failed, so that its output must not pass for done."""


@dataclass
class Run:
    """A run's settings, and its tally. `complain` gets each fault's message."""

    job: Job
    reading: Reading
    format: str
    jobs: int
    scheduler: str | None
    complain: Callable[[str], None]
    key: Callable[[Document], Sequence[Entity]] | None = None
    done: int = field(default=0, init=False)
    failed: int = field(default=0, init=False)

    def to_one(self, paths: Sequence[Path], output: Path | None) -> None:
        """All documents in one output, which is left alone if not one of them succeeds."""
        items = (item for _, item in self._results(paths, True) if isinstance(item, outputs.Item))
        first = next(items, None)
        if first is not None or not self.failed:
            outputs.write(chain(filter(None, [first]), items), self.format, output)

    def to_folder(
        self, inputs: Sequence[Path], folder: Path, report: Callable[[str, int, int], None]
    ) -> int:
        """An output for each file, unless it has one newer than itself. Returns how many had."""
        check_writable(folder / RECORD, [])
        targets = _targets(inputs, folder, outputs.SUFFIXES[self.format])
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError(folder, None, "is being written by another run") from None
        with lock:
            record = self._record(folder, targets.values())
            todo = [path for path, target in targets.items() if not _is_current(target, path)]
            results = groupby(self._results(todo, False), key=lambda result: result[0])
            for number, (path, found) in enumerate(results, 1):
                if number == 1:
                    write_text(folder / RECORD, [record])
                with suppress(_Incomplete):
                    outputs.write(_complete(item for _, item in found), self.format, targets[path])
                report("Files", len(targets) - len(todo) + number, len(targets))
        return len(targets) - len(todo)

    def _record(self, folder: Path, targets: Iterable[Path]) -> str:
        """Refuse to mix the results of different runs, and clear what a killed one left."""
        options = repr((self.job, self.reading, self.format))
        record = json.dumps({"version": 1, "congruo": __version__, "options": options}) + "\n"
        ours = (folder / RECORD).is_file() and read_text(folder / RECORD) == record
        if not ours and (found := next((t for t in targets if t.exists()), None)):
            raise InputError(
                found, None, "is not from a run with these options; choose a new folder"
            )
        for scratch in folder.rglob(".*.tmp"):
            if _SCRATCH.fullmatch(scratch.name) and scratch.is_file():
                scratch.unlink()
        return record

    def _results(
        self, paths: Sequence[Path], renaming: bool
    ) -> Iterator[tuple[Path, outputs.Item | bool]]:
        """Each document's item, False for a fault, and True at the end of a file."""
        sources = self._sources(paths, renaming)
        for (path, source), result in workers.run(self.job, sources, self.jobs, self.scheduler):
            if source is None:
                yield path, True
            elif isinstance(source, Source) and result and result.document is not None:
                self.done += 1
                key = self.key(source.document) if self.key else None
                yield path, outputs.Item(result.document, source.original, result.rewriting, key)
            else:
                self.failed += 1
                if isinstance(source, Source) and result:
                    name = source.document.id or ""
                    fault = result.fault.removeprefix(f"{name}: ")
                    source = f"{path}{f', document {name}' * (name != path.stem)}: {fault}"
                self.complain(str(source))
                yield path, False

    def _sources(
        self, paths: Sequence[Path], renaming: bool
    ) -> Iterator[tuple[tuple[Path, Source | str | None], Document | None]]:
        names: Counter[str] = Counter()
        for path in paths:
            try:
                for source in read_file(path, self.reading):
                    document = source.document
                    if renaming and document.id == path.stem and not document.words:
                        names[path.stem] += 1  # two folders can hold files of one name
                        document.id += f"~{names[path.stem]}" * (names[path.stem] > 1)
                    yield (path, source), document
            except InputError as error:
                yield (path, str(error)), None
            yield (path, None), None


def _complete(items: Iterable[outputs.Item | bool]) -> Iterator[outputs.Item]:
    for item in items:
        if item is False:
            raise _Incomplete
        if item is not True:
            yield item


def _is_current(target: Path, path: Path) -> bool:
    written = target if target.exists() else target.with_suffix("") / "annotation.conf"
    return written.exists() and path.exists() and written.stat().st_mtime >= path.stat().st_mtime


def _targets(inputs: Sequence[Path], folder: Path, suffix: str) -> dict[Path, Path]:
    """Outputs mirror the inputs' tree. Hidden files are passed over."""
    relative: dict[Path, Path] = {}
    for given in inputs:
        if given.resolve() == folder.resolve():
            raise InputError(folder, None, "is also an input; choose another folder")
        for path in _files(given, folder.resolve()) if given.is_dir() else [given]:
            below = path.relative_to(given) if given.is_dir() else Path(path.name)
            relative[path] = (
                given.resolve().name / below if inputs[1:] and given.is_dir() else below
            )
    if not relative:
        raise CongruoError(f"There are no files in {', '.join(map(str, inputs))}.")
    stems = Counter(str(path.with_suffix("")).lower() for path in relative.values())
    targets = {
        path: folder
        / f"{own if stems[str(own.with_suffix('')).lower()] > 1 else own.with_suffix('')}{suffix}"
        for path, own in relative.items()
    }
    for target, uses in Counter(targets.values()).items():
        if uses > 1 or target in targets:
            raise InputError(target, None, "would be the output of two inputs, or is one itself")
    return targets


def _files(root: Path, excluded: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(root):
        visible = (name for name in folders if name[0] != ".")
        folders[:] = sorted(name for name in visible if Path(place, name).resolve() != excluded)
        yield from (Path(place, name) for name in sorted(names) if name[0] != ".")
