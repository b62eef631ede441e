"""Does rewriting help a search? BM25 over the chunks of annotated corpora.

python benchmarks/retrieval.py MODEL KEY.conllu... [--max-characters N]

A query is the name of one of the key's entities and the two content words nearest to one of its
mentions. Its answer is the chunk with that mention. The mention is a pronoun in a chunk that lacks
the name, a pronoun in a chunk that has it, or the name itself; the last two show any harm.
All versions of the text have the same cuts. Gold adds a name to each chunk whose first mention of
the entity lacks it.
"""

from __future__ import annotations

import argparse
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

import congruo
from congruo.coref.lang.syntax import Token
from congruo.coref.results.resolution import Resolution
from congruo.document import Document, Entity, word_range
from congruo.formats.conllu import read_conllu
from congruo.formats.corefud import key_entities, to_document

K1, B = 1.2, 0.75
FACT_WORDS, LONGEST_NAME = 2, 3
KINDS = ("pronoun, name not in chunk", "pronoun, name in chunk", "name")


class Query(NamedTuple):
    kind: str
    text: str
    answer: int


def terms(text: str) -> list[str]:
    """Without a final s, so that a genitive matches."""
    return [word.removesuffix("s") for word in re.findall(r"\w\w+", text.lower())]


def heads(entity: Entity, key: Document, resolved: Resolution) -> Iterator[Token]:
    """The tagged word at the head of each mention."""
    for mention in entity.mentions:
        word = key.words[mention.words[-1] if mention.head is None else mention.head]
        if found := word_range(resolved.words, word.start, word.end):
            yield resolved._evidence.analysis.parse.tokens[found[0]]


def name_at(head: Token) -> str:
    parts = [head, *(c for c in head.children if c.rel in ("name", "compound"))]
    names = [t.form for t in sorted(parts, key=lambda t: t.index) if t.pos == "PROPN"]
    return " ".join(names[-LONGEST_NAME:])


def fact(head: Token, tokens: Sequence[Token]) -> list[str]:
    near = sorted(
        tokens[max(head.index - 15, 0) : head.index + 15],
        key=lambda t: abs(t.index - head.index - 1),
    )
    content = [t for t in near if t.sentence == head.sentence and t.pos in ("NOUN", "VERB", "ADJ")]
    return [token.form for token in content[:FACT_WORDS]]


def add(key: Document, resolved: Resolution, size: int, texts: dict[str, list[str]]) -> list[Query]:
    """Put a document's chunks into each version of the index, and return its queries."""
    chunks, analysis = resolved.chunks(size), resolved._evidence.analysis
    starts, offset = [chunk.start for chunk in chunks], len(texts["plain"])
    plain = [key.text[chunk.start : chunk.end] for chunk in chunks]
    gold, queries = list(plain), []
    for entity in key.entities:
        mentions = list(heads(entity, key, resolved))
        name = max((name_at(head) for head in mentions if head.pos == "PROPN"), key=len, default="")
        seen = set()
        for head in mentions if name else ():
            chunk = bisect_right(starts, resolved.words[head.index].start) - 1
            markable = analysis.by_head.get(head)
            pronoun = markable is not None and markable.kind in ("personal", "possessive")
            if pronoun and not markable.is_third_person:
                continue
            if chunk not in seen and head.pos != "PROPN":
                gold[chunk] += f" {name}"
            seen.add(chunk)
            words = fact(head, analysis.parse.tokens)
            if len(words) == FACT_WORDS and (pronoun or head.pos == "PROPN"):
                has_name = not set(terms(name)).isdisjoint(terms(plain[chunk]))
                kind = KINDS[has_name] if pronoun else KINDS[-1]
                queries.append(Query(kind, " ".join([name, *words]), offset + chunk))
    texts["plain"] += plain
    texts["congruo"] += [chunk.text for chunk in chunks]
    texts["gold"] += gold
    return queries


def ranks(texts: Sequence[str], queries: Sequence[Query]) -> np.ndarray:
    """The rank of each answer. A tie counts against it."""
    vectorizer = CountVectorizer(analyzer=terms)
    weights = vectorizer.fit_transform(texts).astype(float)
    lengths, holders = np.asarray(weights.sum(axis=1)).ravel(), weights.getnnz(axis=0)
    rarity = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5))
    damping = np.repeat(K1 * (1 - B + B * lengths / lengths.mean()), np.diff(weights.indptr))
    weights.data = rarity[weights.indices] * weights.data * (K1 + 1) / (weights.data + damping)
    scores = (vectorizer.transform(query.text for query in queries).sign() @ weights.T).toarray()
    own = scores[np.arange(len(queries)), [query.answer for query in queries]]
    return (scores >= own[:, None]).sum(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("keys", nargs="+", type=Path)
    parser.add_argument("--max-characters", type=int, default=500)
    arguments = parser.parse_args()
    resolver, texts, queries = congruo.load(arguments.model), defaultdict(list), []
    for source in (source for path in arguments.keys for source in read_conllu(path)):
        key = to_document(source)
        key.entities = key_entities(source)
        queries += add(key, resolver(key.text), arguments.max_characters, texts)
    queries = list(dict.fromkeys(queries))
    found = {version: ranks(own, queries) for version, own in texts.items()}
    print(f"{len(texts['plain'])} chunks; recall at 1 / at 5, in percent")
    print(f"{'':28}queries", *(f"{version:>12}" for version in found))
    for kind in KINDS:
        chosen = np.array([query.kind == kind for query in queries])
        cells = (
            f"{100 * np.mean(r[chosen] <= 1):5.1f} /{100 * np.mean(r[chosen] <= 5):5.1f}"
            for r in found.values()
        )
        print(f"{kind:28}{chosen.sum():7}", *cells)


if __name__ == "__main__":
    main()
