"""Which links a response misses and which it gets wrong, by kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from congruo.document import Document, Entity, Mention, text_order
from congruo.metrics.matching import Extent, align

KINDS = ("speaker pronoun", "other pronoun", "name", "common noun")
DISTANCES = ("same sentence", "1-2 sentences", "3-10 sentences", "farther")


class WordKinds(NamedTuple):
    """The forms, in lower case, by which a language's mentions are told apart."""

    speakers: frozenset[str] = frozenset()  # pronouns of the first and second person
    pronouns: frozenset[str] = frozenset()  # the others
    articles: frozenset[str] = frozenset()  # those that show a capitalised noun to be no name


class Error(NamedTuple):
    """A mention and the antecedent that it should have had ("missed") or wrongly has ("wrong").

    `detection` says that the other side has the mention in no chain at all.
    """

    side: str
    mention: Mention
    antecedent: Mention
    detection: bool


def key_entity_of(key: Sequence[Entity], response: Sequence[Entity]) -> dict[Mention, int]:
    """The id of the key entity of each response mention that partially matches a key mention."""
    return {ours: entity for ours, (entity, _) in _matched(key, response).items()}


def _matched(
    key: Sequence[Entity], response: Sequence[Entity]
) -> dict[Mention, tuple[int, Mention]]:
    wanted, given = ([(e.id, m) for e in side for m in e.mentions] for side in (key, response))
    extents = [[_extent(mention) for _, mention in side] for side in (wanted, given)]
    return {given[r][1]: wanted[k] for r, k in align(extents[0], extents[1], "partial").items()}


def _extent(mention: Mention) -> Extent:
    return Extent(tuple(mention.words), mention.words[-1] if mention.head is None else mention.head)


def find_errors(key: Sequence[Entity], response: Sequence[Entity]) -> list[Error]:
    """Each mention that shares none of its antecedents with the other side, in text order."""
    key, response = ([e for e in side if len(e.mentions) > 1] for side in (key, response))
    matched = _matched(key, response)
    in_key = {ours: entity for ours, (entity, _) in matched.items()}
    in_response = {matched[m][1]: e.id for e in response for m in e.mentions if m in matched}
    errors = [*_unshared("missed", key, in_response), *_unshared("wrong", response, in_key)]
    return sorted(errors, key=lambda error: text_order(error.mention))


def _unshared(side: str, entities: Sequence[Entity], other: dict[Mention, int]) -> Iterable[Error]:
    for entity in entities:
        seen = {other.get(entity.mentions[0])}
        for before, mention in zip(entity.mentions, entity.mentions[1:], strict=False):
            if mention not in other or other[mention] not in seen:
                yield Error(side, mention, before, mention not in other)
            seen.add(other.get(mention))


def tally(
    document: Document, key: Sequence[Entity], response: Sequence[Entity], kinds: WordKinds
) -> Counter[tuple[str, str]]:
    """Counts by (column, row): the key's anaphors and the errors, by kind and by distance."""
    sentence = [n for n, (words, _) in enumerate(document.sentences) for _ in words]
    lower = {word.form for word in document.words if word.form.islower()}

    def rows(mention: Mention, antecedent: Mention) -> tuple[str, str]:
        gap = sentence[mention.words[0]] - sentence[antecedent.words[0]]
        return _kind(document, mention, lower, kinds), DISTANCES[(gap > 0) + (gap > 2) + (gap > 10)]

    counts: Counter[tuple[str, str]] = Counter()
    for entity in key:
        for before, mention in zip(entity.mentions, entity.mentions[1:], strict=False):
            counts.update(("anaphors", row) for row in rows(mention, before))
    for side, mention, antecedent, detection in find_errors(key, response):
        column = {"missed": "undetected", "wrong": "spurious"}[side] if detection else side
        counts.update((column, row) for row in rows(mention, antecedent))
    return counts


def _kind(document: Document, mention: Mention, lower: set[str], kinds: WordKinds) -> str:
    """By the words alone, as many keys have no tags. An article tells a noun from a name."""
    place = mention.words[-1] if mention.head is None else mention.head
    head = document.words[place].form
    if head.lower() in kinds.speakers:
        return "speaker pronoun"
    if head.lower() in kinds.pronouns:
        return "other pronoun"
    before = {document.words[k].form.lower() for k in range(mention.words[0], place)}
    determined = before & (kinds.articles | kinds.pronouns | kinds.speakers)
    named = head[0].isupper() and head.lower() not in lower and not determined
    return "name" if named else "common noun"
