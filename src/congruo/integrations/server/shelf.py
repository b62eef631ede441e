"""The texts that a server has been given, as files or pasted in. No request can name another."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from congruo.coref.decoding.corrections import Corrections, digest_text
from congruo.coref.lang import LANGUAGES
from congruo.coref.resolver import check_length
from congruo.document import Document
from congruo.errors import CongruoError, InputError, require_choice, warn, warnings_to
from congruo.files import CORRECTIONS_SUFFIX, check_writable, decode, read_text
from congruo.formats.sources import Reading, Source, read_file
from congruo.integrations.server.journal import Journal, Stale, write_durably
from congruo.integrations.server.models import Models
from congruo.integrations.server.review import Review
from congruo.integrations.view import short

MAX_OPEN_CHARACTERS = 3_000_000  # beyond them, the texts that were left longest are closed
MAX_UNSAVED = 20  # pasted texts that have no correction yet
_LONG = 100_000  # characters


class Unknown(CongruoError):
    """No such text is on the shelf."""


@dataclass
class Text:
    """A document of a file. One that was `pasted` gets its file with its first correction."""

    title: str
    path: Path
    corrections: Path
    number: int = 0  # among the file's documents
    pasted: Document | None = None


@dataclass
class Opened:
    """A text under review. `stamp` tells the state of its file when it was read."""

    review: Review
    source: Source
    stamp: tuple[int, int] | None


class Shelf:
    """Each text goes by a key that stays the same from one run to the next.

    Args:
        files: Those to review.
        folder: Where pasted texts are kept.
        reading: How to read the files.
        start: A file of corrections with which each of the files begins.
    """

    def __init__(
        self,
        files: Iterable[Path],
        folder: Path,
        reading: Reading | None = None,
        start: Path | None = None,
    ) -> None:
        self._folder, self._reading = folder, reading
        self._start = None if start is None else (Corrections.read(start), start)
        self._opened: dict[str, Opened] = {}  # the one that was used last comes last
        self.given = {_key(text): text for path in files for text in self._texts_of(path)}
        self.pasted = {_key(text): text for text in self._kept()}

    def _texts_of(self, path: Path) -> Iterator[Text]:
        if path.name.endswith(CORRECTIONS_SUFFIX):
            return warn(f"{path}: holds corrections, and is no text to review.")
        if str(path) == "-" or (path.exists() and not path.is_file()):
            raise InputError(path, None, "is no file; name files, such as books/*.txt")
        documents = [source.document for source in read_file(path, self._reading)]
        for number, document in enumerate(documents):
            check_length(document)
            several = bool(documents[1:])
            title = f"{path.name}: {short(document.id or '')}" if several else path.name
            name = path.name + f".{number + 1}" * several + CORRECTIONS_SUFFIX
            check_writable(path.with_name(name), [])
            yield Text(title, path, path.with_name(name), number)

    def _kept(self) -> Iterator[Text]:
        for path in sorted(self._folder.glob("*.txt")):
            if re.fullmatch(r".*-[0-9a-f]{12}(\.[a-z]{2})?\.txt", path.name):
                yield _pasted_text(path)

    def paste(self, content: str, lang: str | None) -> str:
        """Add a text, and return its key."""
        if lang:
            require_choice("language", lang, LANGUAGES)
        content = decode(content.encode(errors="replace"), "The text", "utf-8")  # as from its file
        if not content.strip():
            raise CongruoError("The text is empty.")
        check_length(Document(content))
        opening = "-".join(re.findall(r"[^\W_]+", content[:200])[:5])[:40]
        name = f"{opening or 'text'}-{digest_text(content)[:12]}{f'.{lang}' if lang else ''}.txt"
        text = _pasted_text(self._folder / name)
        text.pasted = Document(content, lang, text.title)
        pasted = {**self.pasted, _key(text): self.pasted.get(_key(text), text)}
        unsaved = [key for key, other in pasted.items() if not other.path.exists()]
        for key in unsaved[:-MAX_UNSAVED]:
            del pasted[key]
            self._opened.pop(key, None)
        self.pasted = pasted  # a new one, as another thread reads it
        return _key(text)

    def text(self, key: str) -> Text:
        if text := self.given.get(key) or self.pasted.get(key):
            return text
        raise Unknown("This server has no such text.")

    def open(self, key: str, models: Models) -> Opened:
        """A text's review, made anew if the text or its corrections have changed on the disk."""
        text, opened = self.text(key), self._opened.pop(key, None)
        if not (opened and self._is_current(text, opened) and opened.review.journal.is_current()):
            opened = self._read(text, models)
            self._make_room(len(opened.source.document.text))
        self._opened[key] = opened
        return opened

    def at(self, key: str, revision: str) -> Review:
        """The review that a page shows, if it is still the current one."""
        text, opened = self.text(key), self._opened.get(key)
        if opened is None or opened.review.revision != revision:
            raise Stale("This page is out of date: the text has been corrected or opened anew.")
        if not self._is_current(text, opened):
            raise Stale(f"The text in {text.path} has changed, so this correction was not made.")
        return opened.review

    def _is_current(self, text: Text, opened: Opened) -> bool:
        if (stamp := _stamp(text.path)) != opened.stamp:
            if self._source(text).document.text != opened.source.document.text:
                return False
            opened.stamp = stamp
        return True

    def _source(self, text: Text) -> Source:
        if _key(text) in self.given:
            sources = list(read_file(text.path, self._reading))
            if text.number >= len(sources):
                raise InputError(text.path, None, f"no longer has a document {text.number + 1}")
            return sources[text.number]
        if text.pasted and not text.path.exists():
            return Source(text.pasted)
        lang = Path(text.path.stem).suffix[1:] or None
        return Source(Document(read_text(text.path, "utf-8"), lang, text.title))

    def _read(self, text: Text, models: Models) -> Opened:
        stamp, notices = _stamp(text.path), list[str]()
        with warnings_to(notices.append):
            source = self._source(text)
        journal = Journal(text.corrections, source.document.text)
        if self._start and _key(text) in self.given:
            corrections, path = self._start
            if path.resolve() != text.corrections.resolve():
                journal.begin_with(corrections, path.name)
        document, warnings = models.resolve(source.document)

        def keep_text() -> None:
            if text.pasted and not text.path.exists():
                write_durably(text.path, text.pasted.text.encode())

        return Opened(Review(document, journal, notices + warnings, keep_text), source, stamp)

    def _make_room(self, size: int) -> None:
        held = size
        for key, opened in reversed(list(self._opened.items())):
            if (held := held + len(opened.source.document.text)) > MAX_OPEN_CHARACTERS:
                del self._opened[key]
        if size > _LONG or held > MAX_OPEN_CHARACTERS:
            # A book is millions of objects, which the collector would scan at each correction.
            gc.unfreeze()
            gc.collect()
            gc.freeze()


def _pasted_text(path: Path) -> Text:
    title = path.name.rpartition("-")[0].replace("-", " ")
    return Text(title, path, path.with_name(path.name + CORRECTIONS_SUFFIX))


def _key(text: Text) -> str:
    return digest_text(str(text.corrections.resolve()))[:12]


def _stamp(path: Path) -> tuple[int, int] | None:
    status = path.stat() if path.exists() else None
    return None if status is None else (status.st_mtime_ns, status.st_size)
