"""Write a book's characters in any format. A format is a row of `FORMATS`."""

from __future__ import annotations

import io
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from congruo.document import Character
from congruo.errors import CongruoError
from congruo.files import write_text
from congruo.formats import character_table
from congruo.integrations.outputs import format_by_suffix, write_parts

if TYPE_CHECKING:
    from congruo.coref.results.resolution import Resolution

_ON_A_SCREEN = 30  # characters
_NO_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class View(NamedTuple):
    """What to show of a book, and how."""

    format: str
    by: str = "conversation"
    directed: bool = False
    by_chapter: bool = False
    top: int | None = None
    chapter: int | None = None

    @classmethod
    def chosen(
        cls,
        format: str | None,
        output: Path | None,
        by: str,
        directed: bool,
        by_chapter: bool,
        top: int | None,
    ) -> View:
        """Check the choices, ahead of any work."""
        from congruo.coref.results.network import check_ties

        suffixes = {name: row.suffixes for name, row in FORMATS.items()}
        format = format_by_suffix(format, output, "text", suffixes)
        check_ties(by, directed)
        if by_chapter and format != "csv" and not FORMATS[format].is_graph:
            raise CongruoError("--by-chapter needs --format csv, gexf or graphml.")
        if directed and not FORMATS[format].is_graph:
            raise CongruoError("--directed needs --format gexf or graphml.")
        return cls(format, by, directed, by_chapter, top)

    @property
    def fills_folder(self) -> bool:
        return self.by_chapter and FORMATS[self.format].is_graph

    def characters(self, book: Resolution) -> list[Character]:
        return book.characters[: self.top]

    def write(self, book: Resolution, output: Path | None) -> None:
        """To a file or to standard output; or, chapter by chapter, into a folder."""
        row = FORMATS[self.format]
        if not self.fills_folder:
            write_parts(row.render(book, self), output)
            return
        assert output is not None
        digits = len(str(len(book.chapters)))
        for number in range(1, len(book.chapters) + 1):
            file = output / f"chapter-{number:0{digits}}{row.suffixes[0]}"
            write_text(file, row.render(book, self._replace(chapter=number)))


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    render: Callable[[Resolution, View], Iterable[str]]
    is_graph: bool = False


def _text(book: Resolution, view: View) -> Iterator[str]:
    shown = book.characters[: view.top or _ON_A_SCREEN]
    yield character_table.to_terminal(shown, shutil.get_terminal_size((160, 24)).columns)
    if (rest := len(book.characters) - len(shown)) and not view.top:
        yield f"… and {rest:,} more: see --top {len(book.characters)}, or --format csv\n"


def _csv(book: Resolution, view: View) -> Iterable[str]:
    return character_table.to_csv(book, view.characters(book), view.by_chapter)


def _cast(book: Resolution, view: View) -> Iterable[str]:
    from congruo.coref.results.cast_draft import draft_cast

    return draft_cast(book, view.characters(book))


def _graph(book: Resolution, view: View) -> Iterator[str]:
    import networkx as nx

    graph = book.network(view.by, chapter=view.chapter, directed=view.directed)
    graph.remove_nodes_from(c.name for c in book.characters[len(view.characters(book)) :])
    graph = nx.relabel_nodes(graph, lambda name: _NO_XML.sub("\ufffd", name))
    graph.name = _NO_XML.sub("\ufffd", graph.name)
    nx.set_node_attributes(graph, {name: name for name in graph}, "label")
    written = io.BytesIO()
    if view.format == "gexf":
        nx.write_gexf(graph, written)
    else:
        nx.write_graphml_xml(graph, written, named_key_ids=True)  # Gephi goes by the keys' ids
    yield written.getvalue().decode()


def _page(book: Resolution, view: View) -> Iterable[str]:
    from congruo.integrations.cast_page import to_page

    return to_page(book, view.characters(book), view.by)


# Where two formats share a suffix, it chooses the first.
FORMATS = {
    "text": Format((".txt",), _text),
    "csv": Format((".csv",), _csv),
    "cast": Format((".cast", ".txt"), _cast),
    "gexf": Format((".gexf",), _graph, is_graph=True),
    "graphml": Format((".graphml",), _graph, is_graph=True),
    "html": Format((".html", ".htm"), _page),
}
