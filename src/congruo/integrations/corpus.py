"""Resolve files and folders: read, hand out, report faults, and write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, fields
from enum import Enum
from itertools import chain, groupby, islice
from pathlib import Path

from congruo import __version__
from congruo.document import Document, Entity
from congruo.errors import InputError, Occupied, warn
from congruo.files import digest, digest_of
from congruo.formats.inputs import Input
from congruo.formats.sources import Reading, Source, companions, scan_file
from congruo.integrations import outputs, workers
from congruo.integrations.jobs import Job, Result
from congruo.integrations.ledger import Ledger, open_ledger
from congruo.integrations.mirror import mirror
from congruo.integrations.outputs import OUTPUT_FORMATS, Item

# The fields of a job that every ledger spells out. A later one is added only where it is set.
_FIRST_FIELDS = """lang model scheme decoder singletons min_confidence time_limit given_mentions
    corrections rewrite""".split()

_Step = tuple[Path, Source | InputError | None]  # None ends a file


class _Mark(Enum):
    FAULT = "a document failed"
    END = "a file has ended"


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
    key_file: Path | None = None
    done: int = field(default=0, init=False)
    failed: int = field(default=0, init=False)

    def to_one(self, paths: Sequence[Path], output: Path | None) -> None:
        """All documents in one output, which is left alone if not one of them succeeds."""
        if self.scheduler:
            self.job = self.job.with_model_digest()
        with closing(self._results(paths, renaming=True)) as results:
            items = (item for _, item in results if isinstance(item, Item))
            first = list(islice(items, 1))
            if first or not self.failed:
                outputs.write(chain(first, items), self.format, output)

    def to_folder(
        self, inputs: Sequence[Path], folder: Path, report: Callable[[str, int, int], None]
    ) -> int:
        """An output for each file, unless it has one made from the same. Returns how many had."""
        self.job = self.job.with_model_digest()
        targets = mirror(inputs, folder, OUTPUT_FORMATS[self.format].suffix_for, self._fail)
        with open_ledger(folder, self._options(), targets.values()) as ledger:
            for target in targets.values():
                ledger.check_ours(target)
            sources = self._digests(targets)
            todo = [
                path
                for path, target in targets.items()
                if not (self._exists(target) and ledger.is_current(target, sources[path]))
            ]
            skipped = len(targets) - len(todo)
            with closing(self._results(todo, renaming=False)) as results:
                by_file = groupby(results, key=lambda result: result[0])
                for number, (path, found) in enumerate(by_file, 1):
                    items = (item for _, item in found)
                    self._write_recorded(items, targets[path], ledger, sources[path])
                    report("Files", skipped + number, len(targets))
        return skipped

    def _write_recorded(
        self, results: Iterable[Item | _Mark], target: Path, ledger: Ledger, sources: str | None
    ) -> None:
        """A file's good documents are written, but it counts as done only if all were good."""
        faults: list[_Mark] = []
        items = _good(results, faults)
        first = list(islice(items, 1))
        if faults and not first:
            if self._exists(target):
                warn(f"{target}: is left from an earlier run, and may be out of date.")
            return
        ledger.note(target, None)
        try:
            outputs.write(chain(first, items), self.format, target)
        except Occupied as error:
            self._fail(str(error))
        else:
            ledger.note(target, None if faults else sources)

    def _exists(self, target: Path) -> bool:
        if target.exists():
            return True
        return OUTPUT_FORMATS[self.format].fills_folder and target.with_suffix("").is_dir()

    def _options(self) -> str:
        """What must agree among a folder's outputs, spelt as version 1 of the ledger has it."""
        job = [
            f"{option.name}={getattr(self.job, option.name)!r}"
            for option in fields(self.job)
            if option.name in _FIRST_FIELDS
            or (option.name != "model_digest" and getattr(self.job, option.name) != option.default)
        ]
        reading = [f"{name}={getattr(self.reading, name)!r}" for name in Reading._fields[:3]]
        return f"(Job({', '.join(job)}), Reading({', '.join(reading)}), {self.format!r})"

    def _digests(self, paths: Iterable[Path]) -> dict[Path, str | None]:
        """For each file, a digest of all else that its output depends on; None for a pipe."""
        key = digest(self.key_file) if self.key_file and self.key_file.is_file() else None
        shared = (__version__, self.job.model_digest, tuple(self.reading), key)
        digests: dict[Path, str | None] = dict.fromkeys(paths)
        for path in filter(Path.is_file, digests):
            with suppress(InputError):  # reading it will say why
                parts = [digest(part) for part in (path, *companions(path))]
                digests[path] = digest_of((shared, path.name, parts))
        return digests

    def _results(
        self, paths: Sequence[Path], renaming: bool
    ) -> Generator[tuple[Path, Item | _Mark], None, None]:
        """Each document's item, or a mark for a fault, and a mark at the end of each file."""
        steps = _steps(paths, self.reading, renaming)
        with closing(workers.run(self.job, steps, self.jobs, self.scheduler)) as results:
            for (path, found), result in results:
                if found is None:
                    yield path, _Mark.END
                elif isinstance(found, InputError):
                    self._fail(str(found))
                    yield path, _Mark.FAULT
                else:
                    assert result is not None
                    yield path, self._item(path, found, result)

    def _item(self, path: Path, source: Source, result: Result) -> Item | _Mark:
        file, name = Input(path), source.document.id or ""
        place = file.label if name == file.name else f"{file.label}, document {name}"
        for message in result.warnings:
            warn(f"{place}: {message}")
        if result.document is None:
            self._fail(f"{place}: {result.fault.removeprefix(f'{name}: ')}")
            return _Mark.FAULT
        self.done += 1
        key = self.key(source.document) if self.key else None
        item = Item(result.document, source.original, result.rewriting, key, live=source.live)
        return item._replace(chunks=result.chunks, fields=source.fields)

    def _fail(self, message: str) -> None:
        self.failed += 1
        self.complain(message)


def _steps(
    paths: Sequence[Path], reading: Reading, renaming: bool
) -> Iterator[tuple[_Step, Document | None]]:
    names: Counter[str] = Counter()
    for path in paths:
        for found in scan_file(path, reading):
            document = found.document if isinstance(found, Source) else None
            if renaming and document and document.id == path.stem and not document.words:
                names[path.stem] += 1  # two folders can hold files of one name
                document.id += f"~{names[path.stem]}" * (names[path.stem] > 1)
            yield (path, found), document
        yield (path, None), None


def _good(results: Iterable[Item | _Mark], faults: list[_Mark]) -> Iterator[Item]:
    """One file's items. Reading past its end would hold its output back for the next file."""
    for result in results:
        if isinstance(result, Item):
            yield result
        elif result is _Mark.END:
            return
        else:
            faults.append(result)
