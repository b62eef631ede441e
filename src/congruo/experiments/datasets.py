"""Data for the joint experiment: features and correlated labels, from a table or a treebank."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from congruo.errors import CongruoError, InputError
from congruo.formats.conllu import FEATS, FORM, ID, UPOS, read_conllu
from congruo.formats.tables import find_column, read_rows

NONE = "_"  # the label of an empty cell, or of a feature that a word lacks
_COMMON = 0.1  # share of words that have a feature, for it to be a task by default
_MOST_LABELS = 200
# By the decimal mark. Groups of three digits may be set off by the other mark, a space or '.
_NUMBERS = {
    point: re.compile(
        rf"[-+]?([1-9]\d{{0,2}}([{other} ']\d{{3}})+|\d+)(\{point}\d+)?([eE][-+]?\d\d?)?"
    )
    for point, other in (".,", ",.")
}


class Dataset(NamedTuple):
    """Feature dictionaries, labels as instances x tasks, and each instance's group."""

    tasks: list[str]
    features: list[dict[str, Any]]
    labels: NDArray[np.str_]
    groups: NDArray[np.intp]
    unit: str  # what the groups are
    absent: str | None = None  # the label of a task that does not arise, which is known beforehand


def from_table(
    path: Path, targets: Sequence[str], group: str | None, ignored: Sequence[str]
) -> Dataset:
    """Every other column is a feature: a number, a category, or a bag of words."""
    rows = list(read_rows(path, column=targets[0] if targets else ""))
    if not rows:
        raise InputError(path, None, "has no rows")
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    if len(set(targets)) < 2:
        raise CongruoError(f"Name two or more columns with --targets, from: {', '.join(names)}")
    tasks, skipped, grouping = (
        list(dict.fromkeys(find_column(name, names, path, None) for name in wanted))
        for wanted in (targets, ignored, [group] if group else [])
    )
    columns = {name: [_cell(row.cells.get(name)) for row in rows] for name in names}
    features: list[dict[str, Any]] = [{} for _ in rows]
    for name in (name for name in names if name not in (*tasks, *skipped, *grouping)):
        for found, added in zip(features, _features(name, columns[name], path), strict=True):
            found |= added
    if not any(features):
        raise InputError(path, None, "has no column left to learn from")
    for task in (task for task in tasks if len(set(columns[task])) > _MOST_LABELS):
        raise InputError(path, None, f"has over {_MOST_LABELS} labels in the column {task!r}")
    labels = np.array([[cell or NONE for cell in columns[task]] for task in tasks]).T
    groups = _numbered(columns[grouping[0]]) if grouping else np.arange(len(rows))
    return Dataset(tasks, features, labels, groups, f"values of {group}" if group else "rows")


def _cell(value: Any) -> str:
    return "" if value is None else " ".join(normalize("NFKC", str(value)).split())


def _numbered(values: Sequence[str]) -> NDArray[np.intp]:
    numbers = {value: k for k, value in enumerate(dict.fromkeys(values))}
    return np.array([numbers[value] for value in values])


def _features(name: str, cells: Sequence[str], path: Path) -> Iterator[dict[str, Any]]:
    numbers = _numbers(name, cells, path)
    known = [number for number in numbers if number is not None]
    numeric = len(known) > 0.5 * sum(map(bool, cells))  # the rest, such as "n/a", are categories
    mean, spread = (np.mean(known), np.std(known) or 1) if numeric else (0, 1)
    for cell, number in zip(cells, numbers, strict=True):
        if numeric and number is not None:
            yield {name: float((number - mean) / spread)}
        else:
            yield {f"{name}={part}": 1 for part in (cell, *cell.lower().split() * (" " in cell))}


def _numbers(name: str, cells: Sequence[str], path: Path) -> list[float | None]:
    """The column's numbers, under the decimal mark that more of its cells fit."""
    fits = {point: [bool(form.fullmatch(c)) for c in cells] for point, form in _NUMBERS.items()}
    point = max(fits, key=lambda mark: sum(fits[mark]))
    unclear = [cell for cell, fit in zip(cells, fits[point], strict=True) if fit and "," in cell]
    if unclear and fits["."] == fits[","]:
        cause = f"in the column {name!r}, is the comma of {unclear[0]} a decimal mark?"
        raise InputError(path, None, f"{cause} Write the numbers without commas")
    plain = (re.sub(rf"[^-+\deE{point}]", "", cell).replace(",", ".") for cell in cells)
    return [float(cell) if fit else None for cell, fit in zip(plain, fits[point], strict=True)]


def from_treebank(path: Path, targets: Sequence[str]) -> Dataset:
    """A word's UPOS and morphological features, from its form and those around it."""
    features, analyses, groups = [], [], []
    blocks = (block for document in read_conllu(path) for block in document.blocks)
    for number, block in enumerate(blocks):
        rows = [row for row in block.rows if row[ID].isdecimal()]
        forms = [row[FORM] for row in rows]
        for place, row in enumerate(rows):
            items = (item.partition("=") for item in row[FEATS].split("|"))
            analyses.append(
                {name: value for name, _, value in items if value} | {"UPOS": row[UPOS]}
            )
            features.append(_word_features(forms, place))
            groups.append(number)
    names = sorted(
        {name for analysis in analyses for name in analysis}, key=lambda n: (n != "UPOS", n)
    )
    common = [n for n in names if sum(n in a for a in analyses) >= _COMMON * len(analyses)]
    tasks = list(dict.fromkeys(find_column(name, names, path, None) for name in targets or common))
    if len(tasks) < 2:
        raise InputError(path, None, "needs two tasks, such as UPOS and a feature in FEATS")
    labels = np.array([[analysis.get(task, NONE) for task in tasks] for analysis in analyses])
    return Dataset(tasks, features, labels, np.array(groups), "sentences")


def _word_features(forms: Sequence[str], place: int) -> dict[str, Any]:
    word = forms[place]
    lower = word.lower()
    found = [f"word {lower}", f"shape {word[0].isupper()} {word[0].isdigit()} {place == 0}"]
    found += [f"end {lower[-n:]} {word[0].isupper()}" for n in range(1, 6)]
    found += [f"start {lower[:n]}" for n in (2, 3)]
    for offset in (-2, -1, 1, 2):
        other = forms[place + offset] if 0 <= place + offset < len(forms) else ""
        found += [f"{offset} {other.lower()}", f"{offset} end {other[-2:]} {other[:1].isupper()}"]
    return dict.fromkeys(found, 1)
