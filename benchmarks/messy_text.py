"""How much of a clean text's result survives wrapping, hyphenation and the loss of case.

python benchmarks/messy_text.py MODEL FILE [WORDS]     (CoNLL-U; about WORDS are used, 6,000)

The figures are F1 against the result on the clean text, not against a key: by MUC, and over the
pairs of a pronoun and the mention before it in its entity.
"""

from __future__ import annotations

import random
import re
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import congruo
from congruo.document import Document
from congruo.formats.sources import read_file

WORDS_PER_TEXT = 300


def wrapped(text: str, width: int) -> str:
    fill = partial(textwrap.fill, width=width, break_long_words=False, break_on_hyphens=False)
    return "\n\n".join(map(fill, text.split("\n\n")))


def hyphenated(text: str) -> str:
    """Wrapped at 60, with half of the long words that open a line pulled up and cut at random."""
    chance = random.Random(0)

    def cut(found: re.Match[str]) -> str:
        word, at = found[1], chance.randrange(2, len(found[1]) - 2)
        return f" {word[:at]}-\n{word[at:]}" if chance.random() < 0.5 else found[0]

    return re.sub(r"(?<!\n)\n([^\W\d]{6,})", cut, wrapped(text, 60))


VARIANTS: dict[str, Callable[[str], str]] = {
    **{f"wrapped at {width}": partial(wrapped, width=width) for width in (30, 72, 200)},
    "hyphenated": hyphenated,
    "capitals": str.upper,
    "lower case": str.lower,
}


def opening(document: Document) -> str:
    """The first sentences of a document, a blank line between its paragraphs."""
    last = next((s.words[-1] for s in document.sentences if s.words[-1] > WORDS_PER_TEXT), -1)
    return re.sub(r"\n+", "\n\n", document.text[: document.words[last].end])


def chains(document: Document) -> list[list[tuple[int, bool]]]:
    """Each mention as the number of letters before its head, and whether it is a pronoun."""
    letters = [0, *accumulate(len(c.upper()) * c.isalnum() for c in document.text)]
    return [
        [
            (letters[document.words[m.head or 0].start], m.kind in ("personal", "possessive"))
            for m in entity.mentions
        ]
        for entity in document.entities
    ]


def shared_links(key: Document, response: Document) -> tuple[int, int, int, int]:
    """Of the key's links by MUC, those kept and all; then the same for the links of pronouns."""
    entity = {place: k for k, chain in enumerate(chains(response)) for place, _ in chain}
    kept = links = kept_pronouns = pronouns = 0
    for chain in chains(key):
        found = [entity.get(place, -place - 1) for place, _ in chain]
        kept, links = kept + len(chain) - len(set(found)), links + len(chain) - 1
        agree = [a == b for (a, b), m in zip(pairwise(found), chain[1:], strict=True) if m[1]]
        kept_pronouns, pronouns = kept_pronouns + sum(agree), pronouns + len(agree)
    return kept, links, kept_pronouns, pronouns


def f1(recall: float, precision: float) -> float:
    return 200 * recall * precision / (recall + precision)


def main(model: str, path: str, words: str = "6000") -> None:
    documents = [source.document for source in read_file(Path(path))]
    step = max(1, len(documents) * WORDS_PER_TEXT // int(words))
    texts, resolver = list(map(opening, documents[::step])), congruo.load(model)
    clean = list(resolver.pipe(texts))
    print(f"{len(texts)} texts, {sum(len(document.words) for document in clean):,} words")
    for name, spoil in VARIANTS.items():
        messy = list(resolver.pipe(map(spoil, texts)))
        there, back = (
            [sum(column) for column in zip(*map(shared_links, a, b), strict=True)]
            for a, b in ((clean, messy), (messy, clean))
        )
        links, pronouns = (f1(there[k] / there[k + 1], back[k] / back[k + 1]) for k in (0, 2))
        print(f"{name:15} links {links:5.1f}   pronouns {pronouns:5.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
