"""One self-contained HTML page with a book's network and each character's presence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np

from congruo.coref.results.network import TIES
from congruo.document import Character
from congruo.formats.character_table import usual_pronouns
from congruo.integrations.graph_layout import lay_out
from congruo.integrations.page import framed
from congruo.integrations.view import safe, short

if TYPE_CHECKING:
    from congruo.coref.results.resolution import Resolution

_DRAWN = 24  # characters
_SIZE = (1000, 560)
_LABEL, _LETTER, _LINE = 28, 7.4, 20  # the most letters in a label, their width, and its height
_SLICES = 120  # of the book, in a row of presence
_NUMBERED = 45  # at most so many chapters have their numbers over the rows
_MEANINGS = {
    "conversation": "quotations said by one to the other",
    "co-occurrence": "paragraphs that mention both",
}


def to_page(book: Resolution, characters: Sequence[Character], by: str) -> Iterator[str]:
    """The page, in parts. `by` is the kind of network that it shows first."""
    title = short(f"Characters of {book.id or 'a text'}")
    return framed(title, "cast_page", _body(book, characters, by))


def _body(book: Resolution, characters: Sequence[Character], by: str) -> Iterator[str]:
    counts = {"character": characters, "quotation": book.quotations, "chapter": book.chapters}
    summary = (f"{len(c):,} {noun}" + "s" * (len(c) != 1) for noun, c in counts.items() if c)
    yield f"<header><h1>{safe(short(book.id or 'Text'))}</h1>"
    yield f"<small>{', '.join(summary) or 'No characters'}</small></header>\n"
    if characters:
        yield from _network(book, characters[:_DRAWN], by)
        yield from _table(book, characters)


def _hue(rank: int) -> str:
    return f'data-c="{rank}" style="--h:{(210 + rank * 137) % 360}"'


def _network(book: Resolution, drawn: Sequence[Character], by: str) -> Iterator[str]:
    """Each count is given for the whole book and then for each chapter."""
    chapters = [None, *range(1, len(book.chapters) + 1)]
    graphs = {tie: [book.network(tie, chapter=k) for k in chapters] for tie in TIES}
    ranks = {character.name: rank for rank, character in enumerate(drawn)}
    radii = {c.name: 4 + 24 * sqrt(c.mentions / drawn[0].mentions) for c in drawn}
    labels = {name: name if len(name) <= _LABEL else name[: _LABEL - 1] + "…" for name in ranks}
    boxes = {
        name: (max(2 * radius, _LETTER * len(labels[name])) + 16, 2 * radius + _LINE + 14)
        for name, radius in radii.items()
    }
    centres = lay_out([parts[0] for parts in graphs.values()], boxes, _SIZE)
    places = {name: (x, y - _LINE / 2) for name, (x, y) in centres.items()}
    shown = by if graphs[by][0].subgraph(ranks).size() else TIES[-1]
    yield from _controls(book, shown, len(drawn))
    yield f'<svg id="network" viewBox="0 0 {_SIZE[0]} {_SIZE[1]}" aria-label="Network">\n'
    for tie, parts in graphs.items():
        yield f'<g data-tie="{tie}" data-meaning="{_MEANINGS[tie]}"'
        yield ">" if tie == shown else ' class="off">'
        yield from _edges(parts, ranks, places)
        yield "</g>\n"
    for name, rank in ranks.items():
        (x, y), radius = places[name], radii[name]
        counts = (str(g.nodes[name]["mentions"] if name in g else 0) for g in graphs[shown])
        yield (
            f'<g class="node" {_hue(rank)} data-n="{" ".join(counts)}" tabindex="0" role="button" '
            f'transform="translate({x:.0f} {y:.0f})"><title>{safe(name)}</title>'
            f'<circle r="{radius:.1f}"/>'
            f'<text y="{radius + 15:.0f}">{safe(labels[name])}</text></g>\n'
        )
    yield '</svg><p id="ties" aria-live="polite">Choose a character to see their ties.</p>\n'


def _controls(book: Resolution, shown: str, drawn: int) -> Iterator[str]:
    yield "<h2>Network</h2><form>"
    for tie in TIES:
        choice = f'<input type="radio" name="tie" value="{tie}"{" checked" * (tie == shown)}>'
        yield f'<label title="{_MEANINGS[tie]}">{choice} {tie}</label>'
    yield f'<select name="chapter" aria-label="Chapter"{" hidden" * (not book.chapters)}>'
    yield "<option>The whole text</option>"
    for number, chapter in enumerate(book.chapters, 1):
        yield f"<option>{number}: {safe(short(chapter.title))}</option>"
    which = f"The {drawn} leading characters. " * (drawn < len(book.characters))
    yield f"</select><small>{which}A circle's area grows with its mentions.</small></form>\n"


def _edges(
    parts: Sequence[nx.Graph], ranks: dict[str, int], places: dict[str, tuple[float, float]]
) -> Iterator[str]:
    edges = sorted(
        parts[0].subgraph(ranks).edges(data="weight"), key=lambda e: (e[2], sorted(e[:2]))
    )
    for *ends, weight in edges:
        a, b = sorted(ends)
        weights = (str(part.edges[a, b]["weight"] if part.has_edge(a, b) else 0) for part in parts)
        yield (
            '<path d="M{:.0f} {:.0f}L{:.0f} {:.0f}" '.format(*places[a], *places[b])
            + f'data-ends="{ranks[a]} {ranks[b]}" data-n="{" ".join(weights)}" '
            + f'style="--w:{sqrt(weight / edges[-1][2]):.2f}"/>\n'
        )


def _table(book: Resolution, characters: Sequence[Character]) -> Iterator[str]:
    length = len(book.words)
    slices = min(_SLICES, max(length // 20, 1))
    starts = [chapter.words.start / length for chapter in book.chapters]
    every = 1 + len(starts) // _NUMBERED
    numbers = "".join(
        f'<span style="left:{100 * start:.1f}%" title="{safe(short(chapter.title))}">{k}</span>'
        for k, (start, chapter) in enumerate(zip(starts, book.chapters, strict=True), 1)
        if (k - 1) % every == 0
    )
    lines = "".join(f"M{slices * start:.1f} 0v1" for start in starts)
    yield f'<svg class="off"><path id="chapters" d="{lines}"/></svg>'
    yield "<h2>Presence</h2><table><thead><tr><th>Character</th>"
    yield '<th class="n">Mentions</th><th class="n">Words spoken</th>'
    yield f'<th class="ruler">{numbers or "From the first word to the last"}</th>'
    yield "</tr></thead><tbody>\n"
    entities = (book.entities[character.entity - 1] for character in characters)
    rows = [
        np.bincount([slices * m.words.start // length for m in entity.mentions], minlength=slices)
        for entity in entities
    ]
    most = max(row.max() for row in rows)
    for rank, (character, row) in enumerate(zip(characters, rows, strict=True)):
        bars = "".join(f"M{k}.5 1v-{sqrt(n / most):.2f}" for k, n in enumerate(row.tolist()) if n)
        aliases = ", ".join(alias for alias in character.aliases if alias != character.name)
        about = " · ".join(filter(None, ["/".join(usual_pronouns(character)), aliases]))
        yield (
            f'<tr {_hue(rank)}><th scope="row">{safe(character.name)}'
            f"<small>{safe(about)}</small></th>"
            f'<td class="n">{character.mentions:,}</td>'
            f'<td class="n">{character.words_spoken:,}</td>'
            f'<td><svg viewBox="0 0 {slices} 1" preserveAspectRatio="none" aria-hidden="true">'
            f'<use href="#chapters"/><path class="bars" d="{bars}"/></svg></td></tr>\n'
        )
    yield "</tbody></table>\n"
