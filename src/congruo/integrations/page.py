"""One self-contained HTML page that shows documents with their entities."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from congruo.document import Document, Entity, Mention
from congruo.formats.terminal import printable
from congruo.formats.wordlists import by_characters
from congruo.metrics.errors import Error, find_errors

_PARAGRAPH = 1200  # characters after which a line break starts a block that can be laid out alone
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_HINT = (
    "Choose an entity or a mention to follow its chain: <kbd>→</kbd> next, <kbd>←</kbd> previous, "
    "<kbd>Esc</kbd> back. Point at a mention for its reason."
)
Shown = tuple[Document, Sequence[Entity] | None]  # with a key's entities, from `by_characters`


def to_page(shown: Iterable[Shown]) -> Iterator[str]:
    """The page, in parts."""
    style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    yield (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>Entities</title><style>{style}</style></head><body>\n"
    )
    for document, key in shown:
        errors = None if key is None else find_errors(key, by_characters(document, document))
        yield from _section(document, errors)
    yield f"<script>{script}</script></body></html>\n"


def notebook_view(document: Document) -> str:
    """The page in a frame, which keeps it and the notebook from touching each other."""
    page = html.escape("".join(to_page([(document, None)])))
    height = min(620, 220 + max(len(document.text) // 2, 45 * len(document.entities)))
    style = f"width:100%;height:{height}px;border:1px solid #8884"
    about = f'title="Entities" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {about} srcdoc="{page}"></iframe>'


def _safe(text: str) -> str:
    return html.escape(printable(text.encode(errors="replace").decode()))


def _short(text: str) -> str:
    words = " ".join(text.split())
    return _safe(words if len(words) <= 60 else words[:59] + "…")


def _hue(entity: Entity) -> str:
    return f'data-e="{int(entity.id)}" style="--h:{int(entity.id) * 137 % 360}"'


def _section(document: Document, errors: list[Error] | None) -> Iterator[str]:
    entities = sorted(document.entities, key=lambda entity: -len(entity.mentions))
    summary = f"{len(entities):,} entities, {sum(len(e.mentions) for e in entities):,} mentions"
    if errors is not None:
        missed = sum(error.side == "missed" for error in errors)
        summary += f"; {missed:,} links missed and {len(errors) - missed:,} wrong"
    yield f"<section><header><h1>{_short(document.id or 'Text')}</h1><small>{summary}</small>"
    yield '</header><nav aria-label="Entities">'
    yield '<input type="search" aria-label="Find an entity" placeholder="Find an entity">\n'
    for entity in entities:
        places = sorted({100 * m.start // len(document.text) for m in entity.mentions})
        marks = "".join(f"M{place}.5 0v1" for place in places)
        yield (
            f'<button {_hue(entity)} aria-pressed="false">'
            f"<span>{_short(entity.name or entity.mentions[0].text)}</span>"
            f'<span class="count">{len(entity.mentions):,}</span>'
            f'<svg viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">'
            f'<path d="{marks}"/></svg></button>\n'
        )
    yield "<h2>Against the key</h2>" * bool(errors)
    for number, error in enumerate(errors or (), 1):
        hue = 220 * (error.side == "missed")
        yield f'<button data-error="{number}" style="--h:{hue}">'
        yield f"<span>{_about(error)}</span></button>\n"
    yield f'</nav><article lang="{_safe(document.lang or "")}" tabindex="0" aria-label="Text"><p>'
    yield from _marked(document, errors or ())
    yield f'</p></article><footer aria-live="polite">{_HINT}</footer></section>\n'


def _about(error: Error) -> str:
    return f"{error.side}: {_short(error.antecedent.text)} ← {_short(error.mention.text)}"


def _reasons(document: Document) -> dict[Mention, str]:
    reasons: dict[Mention, str] = {}
    for earlier, later, reason, confidence in document.links:
        why = f"by {_safe(reason)}, confidence {confidence:.2f}"
        reasons.setdefault(earlier, f"Linked to the later “{_short(later.text)}” {why}")
        reasons[later] = f"Linked to “{_short(earlier.text)}” {why}"
    names = {entity.id: entity.name or entity.mentions[0].text for entity in document.entities}
    for entity in (entity for entity in document.entities if entity.parts):
        parts = " and ".join(f"“{_short(names.get(part, ''))}”" for part in entity.parts)
        reasons[entity.mentions[0]] = f"Stands for {parts}"
    return reasons


def _marked(document: Document, errors: Iterable[Error]) -> Iterator[str]:
    """The text with a span for each mention. One that crosses another is cut in two."""
    reasons, text = _reasons(document), document.text
    opening: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for entity in document.entities:
        for m in entity.mentions:
            why = reasons.get(m) or f"A mention of {_short(entity.name or entity.mentions[0].text)}"
            opening[m.start].append((m.end, f'<span class="m" {_hue(entity)} title="{why}">'))
    flags: dict[int, str] = defaultdict(str)
    for number, error in enumerate(errors, 1):
        about = f'data-kind="{error.side}" data-number="{number}" title="{_about(error)}"'
        flags[error.mention.end] += f'<span class="error {error.side}" {about}></span>'
    breaks = {found.end() for found in re.finditer(r"\n(?=[^\r\n])", text)}
    ends = {end for tags in opening.values() for end, _ in tags}
    stack: list[tuple[int, str]] = []
    position = block = 0
    for place in sorted({*opening, *flags, *ends, *breaks, len(text)}):
        yield _safe(text[position:place])
        position, closed = place, []
        while any(end == place for end, _ in stack):
            closed.append(stack.pop())
        yield "</span>" * len(closed) + flags.get(place, "")
        going_on = [item for item in closed if item[0] > place]
        if place in breaks and place - block > _PARAGRAPH and not stack and not going_on:
            yield "</p><p>"
            block = place
        for item in sorted(going_on + opening.get(place, []), reverse=True):
            stack.append(item)
            yield item[1]
