"""One self-contained HTML page that shows documents with their entities and quotations."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from congruo.document import Document, Entity
from congruo.formats.wordlists import by_characters
from congruo.integrations.view import MISSED, WRONG, Mark, View, safe, short
from congruo.metrics.errors import Error, find_errors

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_HINT = (
    "Choose an entity or a mention to follow its chain: <kbd>→</kbd> next, <kbd>←</kbd> previous, "
    "<kbd>Esc</kbd> back. Point at a mention for its reason."
)
Shown = tuple[Document, Sequence[Entity] | None]  # with a key's entities, from `by_characters`


def to_page(shown: Iterable[Shown]) -> Iterator[str]:
    """The page, in parts."""
    return framed("Entities", "page", _sections(shown))


def framed(title: str, stem: str, body: Iterable[str]) -> Iterator[str]:
    """A whole page around its body, with this package's style and script of that stem."""
    style, script = (
        files(__package__).joinpath(f"{stem}.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    yield opening(title, f"{policy}<style>{style}</style>")
    yield from body
    yield f"<script>{script}</script></body></html>\n"


def _sections(shown: Iterable[Shown]) -> Iterator[str]:
    for document, key in shown:
        if key is None:
            yield from section(View(document))
        else:
            yield from _against_key(document, find_errors(key, by_characters(document, document)))


def notebook_view(document: Document) -> str:
    """The page in a frame, which keeps it and the notebook from touching each other."""
    page = html.escape("".join(to_page([(document, None)])))
    height = min(620, 220 + max(len(document.text) // 2, 45 * len(document.entities)))
    style = f"width:100%;height:{height}px;border:1px solid #8884"
    about = f'title="Entities" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {about} srcdoc="{page}"></iframe>'


def opening(title: str, head: str) -> str:
    """A page up to the start of its body. `head` is HTML."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{safe(title)}</title>{head}</head><body>\n"
    )


def section(view: View, in_header: str = "", in_list: str = "", beside: str = "") -> Iterator[str]:
    """One document. The other arguments are HTML to add to its parts."""
    document = view.document
    yield f"<section><header><h1>{safe(short(document.id or 'Text'))}</h1>"
    yield f'<small class="summary">{view.summary()}</small>{in_header}</header>'
    yield '<nav aria-label="Entities">'
    yield '<input type="search" aria-label="Find an entity" placeholder="Find an entity">'
    yield '<div class="entries">'
    yield from (entry.html() + "\n" for entry in view.entries.values())
    yield f"</div>{in_list}</nav>"
    yield f'<article lang="{safe(document.lang or "")}" tabindex="0" aria-label="Text">'
    yield from (f"<p>{view.block_html(block)}</p>" for block in range(len(view.blocks)))
    yield f'</article>{beside}<footer aria-live="polite">{_HINT}</footer></section>\n'


def _against_key(document: Document, errors: Sequence[Error]) -> Iterator[str]:
    flags, listed = [], ["<h2>Against the key</h2>"] if errors else []
    for number, error in enumerate(errors, 1):
        about = f"{error.side}: {short(error.antecedent.text)} ← {short(error.mention.text)}"
        kind, hue = (MISSED, 220) if error.side == "missed" else (WRONG, 0)
        place = error.mention.end
        flags.append(Mark(place, place, kind, title=about, handle=number, label=error.side))
        listed.append(f'<button data-error="{number}" style="--h:{hue}">')
        listed.append(f"<span>{safe(about)}</span></button>\n")
    missed = sum(flag.kind == MISSED for flag in flags)
    counts = f"<small>; {missed:,} links missed and {len(errors) - missed:,} wrong</small>"
    return section(View(document, flags), counts, "".join(listed))
