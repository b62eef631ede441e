"""A file or standard input, read only as far as its reader asks."""

from __future__ import annotations

import io
import re
import select
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from congruo.errors import InputError
from congruo.files import MAX_BYTES, check_size, decode, read_bytes

_JSON_LINE = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*".*\}\s*')
_MOMENT = 0.5  # seconds


class Input:
    """`label` stands for it in messages, and `name` in the ids of its documents."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path, self.encoding, self.suffix = path, encoding, path.suffix.lower()
        self.piped = str(path) == "-"
        self.label = "stdin" if self.piped else str(path)
        self.name = Path(self.label).stem.encode(errors="replace").decode()

    @cached_property
    def data(self) -> bytes:
        """All its bytes."""
        data = self._start + self._pipe.read(MAX_BYTES + 1) if self.piped else read_bytes(self.path)
        check_size(len(data), self.label)
        return data

    @cached_property
    def text(self) -> str:
        """All its text."""
        return decode(self.data, self.label, self.encoding)

    @property
    def is_json_stream(self) -> bool:
        """Whether it is a pipe that begins with a JSON object on one line."""
        return self.piped and _JSON_LINE.fullmatch(self._start) is not None

    def lines(self) -> Iterator[str | InputError]:
        """A pipe's lines, each as soon as it is there, or the reason why it is no text."""
        line, number = self._start, 1
        while line:
            check_size(len(line), self.label)
            try:
                yield decode(line, self.label, self.encoding)
            except InputError as error:
                yield InputError(self.label, number, error.args[2])
            line, number = self._pipe.readline(MAX_BYTES + 1), number + 1

    def is_waiting(self) -> bool:
        """Whether the pipe stays open and silent for a moment."""
        try:
            return not select.select([self._pipe], [], [], _MOMENT)[0]
        except OSError:  # Windows cannot tell
            return False

    @cached_property
    def _start(self) -> bytes:
        return self._pipe.readline(MAX_BYTES + 1)

    @cached_property
    def _pipe(self) -> BinaryIO:
        # A buffer of its own: Python aborts at exit if a thread still waits in that of sys.stdin.
        try:
            return io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
        except io.UnsupportedOperation:
            return sys.stdin.buffer
