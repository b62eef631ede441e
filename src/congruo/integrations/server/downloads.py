"""A corrected result as one file, in any output format."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from congruo.errors import require_choice
from congruo.files import CORRECTIONS_SUFFIX
from congruo.integrations.outputs import OUTPUT_FORMATS, Item, choose_format, write
from congruo.integrations.server.shelf import Opened

FORMATS = (*OUTPUT_FORMATS, "corrections")


def download(opened: Opened, format: str) -> tuple[str, bytes]:
    """The end of the file's name, and its content. A format of several files comes as a ZIP."""
    require_choice("format", format, FORMATS)
    journal, document = opened.review.journal, opened.review.now.document
    if format == "corrections":
        return CORRECTIONS_SUFFIX, journal.content(journal.steps)
    row = OUTPUT_FORMATS[format]
    item = Item(document, opened.source.original)
    if format == "chunks":
        item = item._replace(chunks=document.chunks())
    elif row.rewritten:
        item = item._replace(rewriting=document.rewrite())
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "result")
        write([item], choose_format(format, path, format), path)
        if path.is_dir():
            return f".{format}.zip", Path(shutil.make_archive(str(path), "zip", path)).read_bytes()
        # The format's name keeps it from being taken for the source.
        suffix = row.suffixes[0]
        return suffix if suffix == f".{format}" else f".{format}{suffix}", path.read_bytes()
