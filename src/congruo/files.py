"""Read text files as people save them, and write files whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from congruo.errors import InputError

MAX_BYTES = 500_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # begins like the UTF-16 mark, so it comes first
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]|\A%PDF-")
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\x82][\x80-\xbf]")


def read_text(path: str | Path) -> str:
    """Read a file in UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends stay as they are."""
    try:
        with Path(path).open("rb") as stream:
            _check_size(os.fstat(stream.fileno()).st_size, path)
            return read_stream(stream, path)
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from None


def read_stream(stream: BinaryIO, source: object) -> str:
    """Read a stream of bytes as `read_text` reads a file."""
    data = stream.read(MAX_BYTES + 1)
    _check_size(len(data), source)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        if not _BINARY.search(before := data[: error.start].decode(encoding, "replace")):
            cause = f"byte 0x{data[error.start]:02X} is not {encoding}; save the file as UTF-8"
            raise InputError(source, before.count("\n") + 1, cause) from None
        text = before
    if found := _BINARY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(source, line, "this is binary data, not text; export it as plain text")
    return text


def _check_size(size: int, source: object) -> None:
    if size > MAX_BYTES:
        raise InputError(source, None, f"is over the limit of {MAX_BYTES:,} bytes; split it")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:4000:2], data[1:4000:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 20:
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # Damaged UTF-8 is to be reported: read as Windows-1252 it would be silently garbled.
        if not _UTF8_LETTER.search(data):
            return "windows-1252"
    return "utf-8"


@contextmanager
def replacing(path: str | Path, suffix: str = ".tmp") -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` if the block succeeds."""
    target = Path(path).resolve()
    scratch = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}{suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        if scratch.is_dir() and target.is_dir():
            previous = target.rename(scratch.with_suffix(".old"))
            scratch.rename(target)
            shutil.rmtree(previous)
        else:
            scratch.replace(target)
    except OSError as error:
        raise InputError(path, None, f"cannot be written: {error.strerror}") from None
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        elif scratch.exists():
            scratch.unlink()


def check_writable(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, ahead of any work, an output that cannot be written or would destroy an input."""
    existing = next(
        place for place in (path, *path.absolute().parents) if os.access(place, os.F_OK)
    )
    if path == existing and path.is_dir():
        raise InputError(path, None, "is a folder; name a file")
    if (path != existing and not existing.is_dir()) or not os.access(existing, os.W_OK):
        raise InputError(path, None, f"cannot be written: {existing} is no writable folder")
    if path.is_file() and any(other.is_file() and path.samefile(other) for other in inputs):
        raise InputError(path, None, "is also an input; choose another output")


def write_text(path: str | Path, parts: Iterable[str]) -> None:
    """Write UTF-8 text atomically. A device or a pipe is written to directly."""
    target = Path(path)
    check_writable(target, [])
    special = target.exists() and not target.is_file()
    with (
        nullcontext(target) if special else replacing(target) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream,
    ):
        stream.writelines(parts)
