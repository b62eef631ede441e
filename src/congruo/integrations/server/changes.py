"""How two decodings of a text differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from congruo.integrations.server.decoded import Decoded
from congruo.integrations.server.edits import Edit, SetSpeaker

Json = dict[str, Any]


def patch(before: Decoded, after: Decoded) -> Json:
    """The pieces of HTML that differ."""
    old, new = before.view, after.view
    return {
        "blocks": {
            k: new.block_html(k) for k, marks in enumerate(new.blocks) if marks != old.blocks[k]
        },
        "entries": {
            k: entry.html() for k, entry in new.entries.items() if entry != old.entries.get(k)
        },
        "order": list(new.entries),
    }


def changes(before: Decoded, after: Decoded, edit: Edit | None) -> list[Json]:
    """What has changed beside what the edit itself asked for."""
    return [*_moves(before, after, edit), *_new_speakers(before, after, edit)]


def _moves(before: Decoded, after: Decoded, edit: Edit | None) -> Iterator[Json]:
    """The other mentions that changed their entity, the largest group first."""
    moved = defaultdict(list)
    meant = edit.meant(before) if edit else set()
    for m in sorted({m for m, _ in before.entity_of.items() ^ after.entity_of.items()} - meant):
        moved[before.entity_of.get(m), after.entity_of.get(m)].append(m)
    for (source, target), mentions in sorted(moved.items(), key=lambda item: -len(item[1])):
        what = after.quoted(mentions[0]) + (f" and {len(mentions) - 1:,} more" * bool(mentions[1:]))
        names = _name(before, source, "no entity"), _name(after, target, "no entity")
        yield {
            "kind": "mention",
            "subjects": mentions,
            "what": what,
            "from": names[0],
            "to": names[1],
        }


def _new_speakers(before: Decoded, after: Decoded, edit: Edit | None) -> Iterator[Json]:
    moved = defaultdict(list)
    for start, quotation in after.quotations.items():
        source = before.speaker(before.quotations[start]) if start in before.quotations else None
        meant = isinstance(edit, SetSpeaker) and edit.quotation == start
        if source != (target := after.speaker(quotation)) and not meant:
            moved[source, target].append(start)
    for (source, target), starts in moved.items():
        what = f"The speaker of {len(starts):,} quotation{'s' * (len(starts) > 1)}"
        names = _name(before, source, "nobody"), _name(after, target, "nobody")
        yield {
            "kind": "quotation",
            "subjects": starts,
            "what": what,
            "from": names[0],
            "to": names[1],
        }


def _name(decoded: Decoded, entity: int | None, otherwise: str) -> str:
    return otherwise if entity is None else decoded.names[entity]
