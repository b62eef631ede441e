"""Documents as lists of words, with mentions as first and last word."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from congruo.document import Document, Entity, Mention, Sentence, Word, number_chains, word_range
from congruo.formats.rendered import without_markup

Chains = Iterable[Iterable[tuple[int, int]]]
_WORD = re.compile(r"\w+|\S")


def tokenised(
    sentences: Sequence[Sequence[str]], speakers: Sequence[str | None], chains: Chains, id: str
) -> Document:
    """A document with its entities."""
    document = Document.from_sentences(sentences, speakers, id)

    def mention(first: int, last: int) -> Mention:
        start, end = document.words[first].start, document.words[last].end
        return Mention(start, end, document.text[start:end], range(first, last + 1))

    document.entities = number_chains({mention(*span) for span in chain} for chain in chains)
    return document


def name_to_store(entity: Entity) -> str | None:
    """Its name on one line, unless that only repeats the description that introduces it."""
    name, first = " ".join((entity.name or "").split()), entity.mentions[0]
    repeats = first.kind == "noun" and name.lower() == " ".join(first.text.lower().split())
    return name if name and not repeats else None


def word_chains(document: Document) -> list[list[tuple[int, int]]]:
    """The entities of a document that has words."""
    return [[(m.words[0], m.words[-1]) for m in entity.mentions] for entity in document.entities]


def sentence_forms(document: Document) -> list[list[str]]:
    """Each sentence's words."""
    return [[document.words[k].form for k in words] for words, _ in document.sentences]


def with_words(document: Document) -> Document:
    """The document itself if it has words; else its prose, cut at spaces and punctuation."""
    if document.words:
        return document
    document = without_markup(document)
    text, mentions = document.text, [m for entity in document.entities for m in entity.mentions]
    cuts = sorted({0, len(text), *(edge for m in mentions for edge in (m.start, m.end))})
    found = (match for a, b in pairwise(cuts) for match in _WORD.finditer(text, a, b))
    words = [Word(match.start(), match.end(), match[0]) for match in found]
    covered = {m: replace(m, words=word_range(words, m.start, m.end)) for m in mentions}
    inside = {k for mention in covered.values() for k in mention.words[1:]}
    ends = (k for k, (a, b) in enumerate(pairwise(words), 1) if a.form in ".!?" and b.start > a.end)
    starts = [0, *(k for k in ends if k not in inside and not words[k].form.islower()), len(words)]
    sentences = [Sentence(range(a, b)) for a, b in pairwise(starts) if b > a]
    entities = [replace(e, mentions=[covered[m] for m in e.mentions]) for e in document.entities]
    return Document(text, document.lang, document.id, entities, words, sentences, document.links)


def by_characters(key: Document, document: Document) -> list[Entity]:
    """The entities of `key` in a document with the same text, but for its spacing.

    Their `words` and heads count characters, so that two tokenisations can be compared.
    """
    theirs, ours = (
        [found.start() for found in re.finditer(r"\S", d.text)] for d in (key, document)
    )

    def moved(mention: Mention) -> Mention:
        start = ours[bisect_left(theirs, mention.start)]
        end = ours[bisect_left(theirs, mention.end) - 1] + 1
        head = (
            None
            if mention.head is None
            else ours[bisect_left(theirs, key.words[mention.head].start)]
        )
        return Mention(start, end, document.text[start:end], range(start, end), head)

    return [replace(entity, mentions=list(map(moved, entity.mentions))) for entity in key.entities]
