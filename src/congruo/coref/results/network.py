"""The graph of a text's characters."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import networkx as nx

from congruo.coref.results.characters import words_in
from congruo.document import Character, Document, Mention, Quotation
from congruo.errors import CongruoError, require_choice
from congruo.formats.places import Places

TIES = ("conversation", "co-occurrence")
_PASSAGE = 300  # words: a longer paragraph counts as several


def network(
    document: Document,
    characters: Sequence[Character],
    by: str,
    chapter: int | None,
    directed: bool,
) -> nx.Graph:
    """As `Peopled.network` describes it."""
    check_ties(by, directed)
    start, end = _extent(document, chapter)
    title = document.chapters[chapter - 1].title if chapter else document.id
    graph = (nx.DiGraph if directed else nx.Graph)(name=title or "")
    quotations = [q for q in document.quotations if start <= q.start < end]
    mentions, names = {}, {}
    for character in characters:
        all_mentions = document.entities[character.entity - 1].mentions
        own = [m for m in all_mentions if start <= m.start < end]
        said = [q for q in quotations if q.speaker == character.entity]
        if own or said or any(character.entity in q.addressees for q in quotations):
            names[character.entity], mentions[character.name] = character.name, own
            counts = {"mentions": len(own), "words_spoken": words_in(said, document)}
            graph.add_node(character.name, label=character.name, entity=character.entity, **counts)
    ties = _talks(quotations, names) if by == "conversation" else _meetings(mentions, document)
    weights = Counter(tie if directed else tuple(sorted(tie)) for tie in ties)
    graph.add_weighted_edges_from((*tie, weight) for tie, weight in weights.most_common())
    return graph


def check_ties(by: str, directed: bool) -> None:
    """Refuse a kind of network that there is not."""
    require_choice("kind of network", by, TIES)
    if directed and by != "conversation":
        raise CongruoError("Only a network of conversations has directions.")


def _extent(document: Document, chapter: int | None) -> tuple[int, int]:
    if chapter is None:
        return 0, len(document.text)
    if chapter not in range(1, len(document.chapters) + 1):
        has = f"chapters 1 to {len(document.chapters)}" if document.chapters else "no chapters"
        raise CongruoError(f"There is no chapter {chapter!r}: the text has {has}.")
    return document.chapters[chapter - 1].start, document.chapters[chapter - 1].end


def _talks(quotations: Sequence[Quotation], names: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    for quotation in quotations:
        if (speaker := quotation.speaker) is not None and speaker in names:
            others = (one for one in quotation.addressees if one in names and one != speaker)
            yield from ((names[speaker], names[other]) for other in others)


def _meetings(
    mentions: Mapping[str, Sequence[Mention]], document: Document
) -> Iterator[tuple[str, str]]:
    places, present = Places(document), defaultdict[object, dict[str, None]](dict)
    for name, own in mentions.items():
        for mention in own:
            number = places.paragraph(mention.start)
            first = places.paragraphs[number - 1].words.start if number else 0
            present[number, (mention.words.start - first) // _PASSAGE][name] = None
    for together in present.values():
        yield from combinations(together, 2)
