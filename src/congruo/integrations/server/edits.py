"""What a reader can do on the page, and the corrections that say it."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.mentions.lookup import Reference
from congruo.errors import CongruoError
from congruo.integrations.server.decoded import Decoded
from congruo.integrations.view import short

_MOST_HELD = 20  # names that one further decoding is told to leave where they were


class _Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def corrections(self, now: Decoded) -> Corrections:
        raise NotImplementedError

    def note(self, now: Decoded) -> str:
        raise NotImplementedError

    def further(self, before: Decoded, after: Decoded) -> Corrections:
        """What else it takes, if the decoder drew a conclusion that the reader did not mean."""
        return Corrections()

    def meant(self, now: Decoded) -> set[int]:
        """The mentions that this edit itself moves."""
        return set()


class _Move(_Edit):
    """Mentions leave their entities, each held apart from a few of those that stay."""

    mentions: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1)]

    def meant(self, now: Decoded) -> set[int]:
        return set(self.mentions)

    def _listed(self, now: Decoded) -> str:
        more = len(set(self.mentions)) - 1
        return now.quoted(self.mentions[0]) + (f" and {more:,} more" if more else "")

    def _target(self, now: Decoded) -> list[int]:
        return []

    def _stayers(self, now: Decoded) -> dict[int, list[int]]:
        """For the first mention that leaves each entity, the mentions that stay there."""
        gone = {*self.mentions, *self._target(now)}
        leavers = {now.entity_of.get(m): m for m in sorted(self.mentions, reverse=True)}
        rests = {
            m: [other for other in now.chains[entity] if other not in gone]
            for entity, m in leavers.items()
            if entity is not None
        }
        return {m: rest for m, rest in rests.items() if rest}

    def _other_names(self, now: Decoded, stayers: Sequence[int]) -> list[int]:
        """The names that nothing suggests should go along."""
        going = {n for m in (*self.mentions, *self._target(now)) for n in now.markables[m].names}
        names = (now.markables[m] for m in stayers if now.markables[m].kind == "name")
        return [name.index for name in names if going.isdisjoint(name.names)]

    def _leaving(self, now: Decoded) -> Corrections:
        """The names on both sides of a mention stay, or it would take half their chain along."""
        apart = []
        for m, stayers in self._stayers(now).items():
            names = self._other_names(now, stayers)
            after = bisect_left(names, m)
            held = {now.surest(names or stayers), *names[max(after - 1, 0) : after + 1]}
            apart += [(m, other) for other in sorted(held)]
        return Corrections(cannot_link=_pairs(now, apart))

    def further(self, before: Decoded, after: Decoded) -> Corrections:
        apart = []
        for m, stayers in self._stayers(before).items():
            joined = set(after.chains[after.entity_of[m]]) if m in after.entity_of else set()
            dragged = [other for other in self._other_names(before, stayers) if other in joined]
            apart += [(m, other) for other in dragged[:: len(dragged) // _MOST_HELD + 1]]
        return Corrections(cannot_link=_pairs(before, apart))


class Give(_Move):
    """Mentions belong to an entity. If they are in it already, this confirms them."""

    kind: Literal["give"]
    entity: int

    def _target(self, now: Decoded) -> list[int]:
        return now.chain(self.entity)

    def corrections(self, now: Decoded) -> Corrections:
        others = [m for m in self._target(now) if m not in self.mentions]
        anchor = now.surest(others or self.mentions)
        together = [(anchor, m) for m in sorted(set(self.mentions))]
        return Corrections(_pairs(now, together)) + self._leaving(now)

    def further(self, before: Decoded, after: Decoded) -> Corrections:
        """A name that was tied to one of the mentions does not come along."""
        further = super().further(before, after)
        others = [m for m in self._target(before) if m not in self.mentions]
        if others and any(map(before.is_named, self.mentions)):
            further += _keeping_name(before, after, before.surest(others))
        return further + self._rejoining(before, after, others)

    def _rejoining(self, before: Decoded, after: Decoded, others: list[int]) -> Corrections:
        """A mention that a rule keeps out of the entity takes its anchor out, and not itself in."""
        homes = Counter(after.entity_of[m] for m in others if m in after.entity_of)
        own = after.entity_of.get(self.mentions[0])
        home = max(homes, key=homes.__getitem__, default=own)
        if home is None or home == own or homes[home] == homes[own or 0]:
            return Corrections()
        rest = before.surest([m for m in others if after.entity_of.get(m) == home])
        return Corrections(merges=_pairs(before, [(rest, before.surest(others))]))

    def note(self, now: Decoded) -> str:
        if set(self.mentions) <= set(self._target(now)):
            return f"Confirmed {self._listed(now)} as {now.names[self.entity]}"
        return f"Gave {self._listed(now)} to {now.names[self.entity]}"


class Split(_Move):
    """Mentions make an entity of their own."""

    kind: Literal["split"]
    name: str = ""

    def corrections(self, now: Decoded) -> Corrections:
        first, *others = sorted(set(self.mentions))
        own, name = now.reference(first), " ".join(self.name.split())
        together = _pairs(now, [(first, m) for m in others])
        listed = [] if others else [(own, own)]  # a merge lists even an entity of one mention
        names = [(own, name)] if name else []
        return Corrections(together, merges=listed, names=names) + self._leaving(now)

    def note(self, now: Decoded) -> str:
        named = f" as {short(self.name)}" if self.name.strip() else ""
        return f"Split off {self._listed(now)}{named}"


class Unlink(_Move):
    """Mentions belong to no entity."""

    kind: Literal["unlink"]

    def corrections(self, now: Decoded) -> Corrections:
        return Corrections(unlinked=[now.reference(m) for m in sorted(set(self.mentions))])

    def note(self, now: Decoded) -> str:
        return f"Gave {self._listed(now)} to no entity"


class _OfTwo(_Edit):
    entity: int
    other: int

    def _pair(self, now: Decoded) -> list[tuple[int, int]]:
        if self.entity == self.other:
            raise CongruoError("That takes two different entities.")
        return [(now.surest(now.chain(self.entity)), now.surest(now.chain(self.other)))]


class Merge(_OfTwo):
    """An entity is the same as the other, and takes its name."""

    kind: Literal["merge"]

    def corrections(self, now: Decoded) -> Corrections:
        return Corrections(merges=_pairs(now, self._pair(now)))

    def further(self, before: Decoded, after: Decoded) -> Corrections:
        return _keeping_name(before, after, before.surest(before.chain(self.other)))

    def note(self, now: Decoded) -> str:
        return f"Merged {now.names[self.entity]} into {now.names[self.other]}"

    def meant(self, now: Decoded) -> set[int]:
        return {*now.chain(self.entity), *now.chain(self.other)}


class KeepApart(_OfTwo):
    """Two entities are not the same."""

    kind: Literal["apart"]

    def corrections(self, now: Decoded) -> Corrections:
        return Corrections(cannot_link=_pairs(now, self._pair(now)))

    def note(self, now: Decoded) -> str:
        return f"Kept {now.names[self.entity]} apart from {now.names[self.other]}"


class Rename(_Edit):
    """An entity has this name."""

    kind: Literal["rename"]
    entity: int
    name: str

    def corrections(self, now: Decoded) -> Corrections:
        anchor = now.reference(now.surest(now.chain(self.entity)))
        return Corrections(names=[(anchor, " ".join(self.name.split()))])

    def note(self, now: Decoded) -> str:
        return f"Renamed {now.names[self.entity]} to {short(self.name)}"


class SetSpeaker(_Edit):
    """An entity says the quotation that starts here, or nobody does."""

    kind: Literal["speaker"]
    quotation: int
    entity: int | None

    def corrections(self, now: Decoded) -> Corrections:
        who = None if self.entity is None else now.reference(now.surest(now.chain(self.entity)))
        return Corrections(speakers=[(now.quotation(self.quotation).start, who)])

    def note(self, now: Decoded) -> str:
        name = "nobody" if self.entity is None else now.names[self.entity]
        return f"Set {name} as the speaker of {now.opening(now.quotation(self.quotation))}"


Edit = Give | Split | Unlink | Merge | KeepApart | Rename | SetSpeaker


def _keeping_name(before: Decoded, after: Decoded, m: int) -> Corrections:
    """What gives m's entity its name back, if that has changed."""
    name = before.given_name(before.entity_of[m])
    if name is None or m not in after.entity_of or name == after.given_name(after.entity_of[m]):
        return Corrections()
    return Corrections(names=[(before.reference(m), name)])


def _pairs(now: Decoded, pairs: Iterable[tuple[int, int]]) -> list[tuple[Reference, Reference]]:
    return [(now.reference(a), now.reference(b)) for a, b in pairs]
