"""Read a model's file, which the collections of test problems ship compressed."""

from __future__ import annotations

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from congruo.errors import InputError
from congruo.files import read_stream, read_text

_OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def unpacked_name(path: Path) -> Path:
    """model.mps for model.mps.gz"""
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def read_unpacked(path: Path) -> str:
    """The text of a file, compressed or not. The limit on its size holds for what it unpacks to."""
    if (opener := _OPENERS.get(path.suffix.lower())) is None:
        return read_text(path)
    try:
        with opener(path) as stream:
            return read_stream(stream, path)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(path, None, f"cannot be unpacked: {cause}") from None
