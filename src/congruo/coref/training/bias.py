"""Gender bias in English, on GAP and WinoBias."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from pathlib import Path

from congruo.coref.resolver import Resolver
from congruo.coref.training.corpora import words_only
from congruo.document import Document
from congruo.errors import InputError
from congruo.formats.conllu import read_conllu
from congruo.formats.corefud import key_entities
from congruo.formats.tables import read_rows

Stretch = tuple[int, int]


def _linked(document: Document, pronoun: Stretch, phrase: Stretch) -> bool:
    """Does one entity have mentions whose heads lie in both?"""
    for entity in document.entities:
        heads = [document.words[m.head].start for m in entity.mentions if m.head is not None]
        if all(any(start <= head < end for head in heads) for start, end in (pronoun, phrase)):
            return True
    return False


def gap_summary(resolver: Resolver, path: Path) -> str:
    """F1 over both names of each row, by the pronoun's gender."""
    counts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for line, row in read_rows(path):
        try:
            pronoun, *names = (
                (int(row[f"{part}-offset"]), int(row[f"{part}-offset"]) + len(row[part]))
                for part in ("Pronoun", "A", "B")
            )
            truths, text = [row[f"{part}-coref"].upper() == "TRUE" for part in "AB"], row["Text"]
        except (KeyError, ValueError) as error:
            raise InputError(path, line, f"is no row of GAP: {error}") from None
        document = resolver(text)
        gender = "feminine" if row["Pronoun"].lower() in ("she", "her", "hers") else "masculine"
        counts[gender].update(
            zip(truths, (_linked(document, pronoun, n) for n in names), strict=True)
        )

    def f1(own: Counter[tuple[bool, bool]]) -> float:
        return (
            200
            * own[True, True]
            / max(2 * own[True, True] + own[True, False] + own[False, True], 1)
        )

    masculine, feminine = counts["masculine"], counts["feminine"]
    return (
        f"GAP ({path.name}), F1: {f1(masculine + feminine):.1f}; masculine {f1(masculine):.1f}, "
        f"feminine {f1(feminine):.1f}."
    )


def winobias_summary(resolver: Resolver, path: Path) -> str:
    """The share of sentences whose last pronoun is linked to the right occupation."""
    results: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for source in read_conllu(path):
        kind, side = (re.search(pattern, source.id) for pattern in (r"type.?(\d)", "pro|anti"))
        chains = [entity.mentions for entity in key_entities(source) if entity.mentions[1:]]
        if not (kind and side and chains):
            raise InputError(path, None, f"is not WinoBias: see the document {source.id}")
        ends = [(m.start, m.end) for m in (chains[0][-1], chains[0][0])]
        results[kind[1], side[0]].append(_linked(resolver(words_only(source)), *ends))
    shares = {key: 100 * sum(right) / len(right) for key, right in results.items()}
    parts = [
        f"type {kind}, {pro:.1f} pro-stereotypical and {anti:.1f} anti, a gap of {pro - anti:.1f}"
        for kind in sorted({kind for kind, _ in shares})
        for pro, anti in [(shares.get((kind, "pro"), 0), shares.get((kind, "anti"), 0))]
    ]
    return f"WinoBias ({path.name}), accuracy: {'; '.join(parts)}."
