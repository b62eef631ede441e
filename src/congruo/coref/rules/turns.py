"""The links that follow once each turn has its speaker and its addressee."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from congruo.coref.mentions.dialogue import Dialogue
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.turns import Turn
from congruo.coref.rules.base import Rule


class Role(NamedTuple):
    """A mention of the one who has a role in a turn, and the probability of that."""

    mention: Markable
    confidence: float


class Attributed(NamedTuple):
    """A turn's people. `identity` is who its tag means, where the draft had that wrong."""

    turn: Turn
    speaker: Role | None = None
    addressee: Role | None = None
    identity: Role | None = None


Followed = Iterator[tuple[Markable, Role]]


class Provisional(Rule):
    """A rule whose links give way to those that follow from the turns."""


class FollowsTurns(Rule):
    """A rule that links only after a draft of the entities has shown who speaks to whom."""

    confidence = 0.98

    def awaits(self, dialogue: Dialogue) -> Iterable[Markable]:
        """The markables that stay out of the draft."""
        return ()

    def follows(self, dialogue: Dialogue, attributed: Attributed) -> Followed:
        """Markables of a turn, and whom each stands for."""
        raise NotImplementedError

    def _chain(self, markables: list[Markable], role: Role | None) -> Followed:
        if markables and role:
            yield markables[0], role
            yield from ((b, Role(a, self.confidence)) for a, b in pairwise(markables))


class TurnSpeaker(FollowsTurns):
    """*I* in a quotation is its speaker, whether or not a tag says who that is."""

    name = "turn-speaker"

    def awaits(self, dialogue: Dialogue) -> Iterable[Markable]:
        return (m for turn in dialogue.turns + dialogue.nested for m in turn.selves)

    def follows(self, dialogue: Dialogue, attributed: Attributed) -> Followed:
        return self._chain(attributed.turn.selves, attributed.speaker)


class TurnAddressee(FollowsTurns):
    """*You* and *my dear* in a quotation are its addressee, until it calls on someone else."""

    name = "turn-addressee"

    def awaits(self, dialogue: Dialogue) -> Iterable[Markable]:
        hearers = (m for turn in dialogue.turns + dialogue.nested for m in turn.hearers)
        return (*hearers, *dialogue.epithets)

    def follows(self, dialogue: Dialogue, attributed: Attributed) -> Followed:
        turn = attributed.turn
        epithets = [m for m in turn.called if m in dialogue.epithets]
        names = [m for m in turn.called if m not in dialogue.epithets]
        spoken_to = sorted(turn.hearers + epithets, key=lambda markable: markable.index)
        if len({name.stem for name in names}) < 2:
            yield from self._chain(spoken_to, attributed.addressee)
            return
        for markable in spoken_to:
            earlier = [m for m in names if m.head.sentence <= markable.head.sentence]
            yield markable, Role(earlier[-1] if earlier else names[0], 0.7)


class TurnTaking(FollowsTurns):
    """*She* in *"No," she said* is the woman whose turn it is."""

    name = "turn-taking"

    def follows(self, dialogue: Dialogue, attributed: Attributed) -> Followed:
        if attributed.identity and attributed.turn.tag:
            yield attributed.turn.tag.subject, attributed.identity


TURNS = (TurnSpeaker(), TurnAddressee(), TurnTaking())
