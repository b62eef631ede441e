"""Read text files as people save them, and write files whole or not at all."""

from __future__ import annotations

import hashlib
import math
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from congruo.errors import CongruoError, InputError

MAX_BYTES = 500_000_000
CORRECTIONS_SUFFIX = ".corrections.json"  # of the file that `congruo serve` keeps beside a text

# UTF-16 and UTF-32 need their byte order mark: without one, most short texts pass for Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_ADVICE = "save the file as UTF-8, or give its --encoding"
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]|\A%PDF-")
_GARBLED = re.compile("Ã[\xa0-\xbfŸ]|â€")  # what Windows-1252 makes of UTF-8


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """Read a file in UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends stay as they are."""
    return decode(read_bytes(path), path, encoding)


def read_stream(stream: BinaryIO, source: object, encoding: str | None = None) -> str:
    """Read a stream of bytes as `read_text` reads a file."""
    return decode(stream.read(MAX_BYTES + 1), source, encoding)


def read_bytes(path: str | Path) -> bytes:
    """A file's bytes. One that is over the limit is refused unread."""
    try:
        with Path(path).open("rb") as stream:
            check_size(os.fstat(stream.fileno()).st_size, path)
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {cause_of(error)}") from None


def decode(data: bytes, source: object, encoding: str | None = None) -> str:
    """Bytes as text, in the given encoding or the one that they seem to have."""
    check_size(len(data), source)
    chosen = encoding or _encoding(data)
    try:
        text = data.decode(chosen).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        _check_not_binary(data[:4096].decode(chosen, "replace"), source)
        line = data[: error.start].decode(chosen, "replace").count("\n") + 1
        cause = f"byte 0x{data[error.start]:02X} is not {chosen.replace('_', '-')}; {_ADVICE}"
        raise InputError(source, line, cause) from None
    _check_not_binary(text, source)
    if encoding is None and chosen == "cp1252" and _GARBLED.search(text):
        return decode(data, source, "utf-8")  # which names the damaged byte
    return text


def _encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    # Left to its own limit and ranking, the library rejects or garbles texts rich in punctuation.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min((fit.encoding for fit in fits), key=_ENCODINGS.index, default=None)
    if best in (None, "cp1252") and re.match(rb"\s*<", data):  # XML and HTML name their own
        declared = any_specified_encoding(data) or "utf_8"
        if not declared.startswith("utf") and not (best and declared in ("ascii", "latin_1")):
            return declared
    return best or "utf_8"


def _check_not_binary(text: str, source: object) -> None:
    if found := _BINARY.search(text):
        cause = (
            "this is binary data, not text; export it as plain text "
            "(UTF-16 without a byte order mark needs --encoding utf-16-le or utf-16-be)"
        )
        raise InputError(source, text.count("\n", 0, found.start()) + 1, cause)


def check_encoding(name: str) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "a".encode(name).decode(name, "replace")
    except (LookupError, ValueError):
        examples = "utf-8, utf-16-le, cp1252, latin-1 or mac-roman"
        raise CongruoError(f"Unknown encoding {name!r}. Give one such as {examples}.") from None


def check_size(size: int, source: object) -> None:
    """Refuse an input of too many bytes."""
    if size > MAX_BYTES:
        raise InputError(source, None, f"is over the limit of {MAX_BYTES:,} bytes; split it")


def cause_of(error: OSError) -> str:
    """The system's own words, such as "No space left on device"."""
    return os.strerror(error.errno) if error.errno else str(error)


def digest(path: Path) -> str:
    """The SHA-256 of a file, or of the names and contents of a folder's visible files."""
    if path.is_dir():
        inside = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
        return digest_of([(entry.name, digest(entry)) for entry in inside if entry.exists()])
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {cause_of(error)}") from None


def digest_of(value: object) -> str:
    """The SHA-256 of plain data."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()


@contextmanager
def writing(path: object) -> Iterator[None]:
    """Turn the system's refusal, such as a full disk, into an error that names the output."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault
    except OSError as error:
        raise InputError(path, None, f"cannot be written: {cause_of(error)}") from None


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
        raise InputError(path, None, f"cannot be written: {cause_of(error)}") from None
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
        writing(target),
        nullcontext(target) if special else replacing(target) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream,
    ):
        stream.writelines(parts)
