"""A cast list for a user to edit and give back."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from congruo.coref.mentions.lookup import plain
from congruo.coref.results.peopled import Peopled
from congruo.document import Character

_HELD = 0.8  # of an alias's uses, that its bearers must have: "the doctor" may mean others too
_ADVICE = """\
# A line for each character: the name to print, a colon, and the aliases.
# Join two lines that are one person. Give an alias to several if they share it.
# Lines that begin with # do not count. Give the file back with --corrections.
"""


def draft_cast(document: Peopled, characters: Sequence[Character]) -> Iterator[str]:
    """Its lines. A character whom no alias singles out is only a comment."""
    entity_of = {m: k for k, chain in enumerate(document._chains, 1) for m in chain}
    bearers = defaultdict(set)
    for character in document.characters:
        for alias in (character.name, *character.aliases):
            bearers[plain(alias)].add(character.entity)
    taken: set[int] = set()
    held: dict[str, bool] = {}  # for the aliases that match anything
    for alias in sorted(bearers, key=lambda alias: (len(bearers[alias]), -len(alias))):
        uses = {m.index for m in document._evidence.lookup.worded(alias)} - taken
        if uses:
            held[alias] = sum(entity_of.get(m) in bearers[alias] for m in uses) >= _HELD * len(uses)
        taken |= uses if held.get(alias) else set()
    listed = {
        character.entity
        for character in characters
        if held.get(plain(character.name), True)
        and any(held.get(a) and len(bearers[a]) == 1 for a in _wordings(character))
    }
    yield _ADVICE
    for character in characters:
        aliases = [alias for alias in character.aliases if alias != character.name]
        if character.entity in listed:
            aliases = [a for a in aliases if held.get(plain(a)) and bearers[plain(a)] <= listed]
        line = f"{_item(character.name)}: {', '.join(map(_item, aliases))}".strip()
        yield "# " * (character.entity not in listed) + line + "\n"


def _wordings(character: Character) -> list[str]:
    return [plain(alias) for alias in (character.name, *character.aliases)]


def _item(name: str) -> str:
    """Without the marks that part a line's items."""
    return " ".join(re.sub("[:,;#{]", " ", name).split())
