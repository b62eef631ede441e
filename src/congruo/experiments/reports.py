"""An experiment's output: report.md, results.json and pictures, in one folder."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from congruo.errors import CongruoError
from congruo.files import replacing, write_text

FORMAT_VERSION = 1
REPORT = "report.md"


@dataclass
class Report:
    """Markdown paragraphs, the figures behind them, and Matplotlib figures by file name."""

    paragraphs: list[str]
    results: dict[str, Any]
    pictures: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return "\n\n".join(self.paragraphs) + "\n"

    def write(self, folder: Path) -> None:
        for name, picture in self.pictures.items():
            with replacing(folder / name) as scratch:
                picture.savefig(scratch, format="png", dpi=110, metadata={"Software": None})
        results = {"version": FORMAT_VERSION, **self.results}
        write_text(folder / "results.json", [json.dumps(results, indent=1), "\n"])
        shown = "".join(f"\n![{Path(name).stem}]({name})\n" for name in self.pictures)
        write_text(folder / REPORT, [str(self), shown])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table whose first column is text and whose others are figures."""

    def line(cells: Iterable[object]) -> str:
        texts = (" ".join(str(cell).split()) for cell in cells)
        return "| " + " | ".join(t.replace("|", "\\|").replace("<", "&lt;") for t in texts) + " |"

    rule = "|---|" + "---:|" * (len(header) - 1)
    return "\n".join([line(header), rule, *map(line, rows)])


def difference(value: float, low: float, high: float) -> str:
    """A difference of shares in points, with its interval."""
    return f"{100 * value:+.2f} ({100 * low:+.2f} to {100 * high:+.2f})"


def check_folds(folds: int, least: int, units: int, what: str) -> None:
    """Refuse a cross-validation that would have an empty fold."""
    if units < (least := max(folds, least)):
        raise CongruoError(f"{folds} folds need at least {least} {what}, but there are {units}.")
