"""A mention's head word."""

from __future__ import annotations

from collections.abc import Container

from congruo.coref.mentions.markable import Markable, Span


def ud_head(markable: Markable, span: Span, titles: Container[str]) -> int:
    """The head by Universal Dependencies: a person's name hangs on its first word after titles."""
    head = markable.head
    parts = [
        child.index
        for child in head.children
        if child.rel == "name" and span[0] <= child.index < head.index and child.lower not in titles
    ]
    return min(parts, default=head.index)
