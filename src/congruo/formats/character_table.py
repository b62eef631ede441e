"""A row for each character, for a terminal or as CSV."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterator, Sequence

from congruo.document import Character, Document
from congruo.formats.mention_table import csv_line
from congruo.formats.places import Places
from congruo.formats.terminal import one_line

_COLUMNS = ("id", "name", "mentions", "quotations", "words_spoken", "pronouns", "aliases")
_STRAY = 0.05  # a pronoun with a smaller share of a character's is not shown
_MOST_ALIASES = 5  # on a terminal


def usual_pronouns(character: Character) -> list[str]:
    """Without those that a wrong link or two will have brought."""
    total = sum(character.pronouns.values())
    return [form for form, count in character.pronouns.items() if count >= _STRAY * total]


def to_csv(
    document: Document, characters: Sequence[Character], by_chapter: bool = False
) -> Iterator[str]:
    """`by_chapter` adds a column of mentions for each chapter."""
    places, chapters = Places(document), range(1, len(document.chapters) * by_chapter + 1)
    yield csv_line([*_COLUMNS, *(f"chapter_{number}" for number in chapters)])
    for c in characters:
        counts = Counter(places.chapter(m.start) for m in document.entities[c.entity - 1].mentions)
        pronouns = "; ".join(f"{form} {count}" for form, count in c.pronouns.items())
        about = (c.entity, c.name, c.mentions, c.quotations, c.words_spoken)
        yield csv_line([*about, pronouns, "; ".join(c.aliases), *(counts[k] for k in chapters)])


def to_terminal(characters: Sequence[Character], width: int) -> str:
    """The table, with its cells wrapped to fit."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    numbers = [Column(title, justify="right") for title in ("mentions", "words spoken")]
    texts = [Column(title, overflow="fold") for title in ("name", "pronouns", "aliases")]
    table = Table(
        Column("id", justify="right"), texts[0], *numbers, *texts[1:], box=None, pad_edge=False
    )
    for c in characters:
        others = [alias for alias in c.aliases if alias != c.name]
        aliases = ", ".join(others[:_MOST_ALIASES] + ["…"] * (len(others) > _MOST_ALIASES))
        counts = (f"{c.mentions:,}", f"{c.words_spoken:,}")
        cells = (str(c.entity), c.name, *counts, ", ".join(usual_pronouns(c)), aliases)
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    Console(file=(written := io.StringIO()), width=width, color_system=None).print(table)
    return "".join(line.rstrip() + "\n" for line in written.getvalue().splitlines())
