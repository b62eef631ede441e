"""A model's card: what it learned from, how well it does, and how to make it again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from congruo.coref.model import Model
from congruo.coref.resolver import Resolver
from congruo.coref.training.run import Corpus
from congruo.document import Document, Sentence
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import to_document, with_entities
from congruo.formats.trees import Trees
from congruo.metrics import scoring

_UNDESCRIBED = (
    "No licence is stated. That of the training data applies, and the lexicon is CC BY-SA 4.0."
)


class Result(NamedTuple):
    """CoNLL F1 on one corpus, in percent."""

    name: str
    scheme: str
    match: str
    f1: float
    interval: tuple[float, float]
    exact: float


def words_only(source: ConlluDocument) -> Document:
    """The words and sentence breaks, without even the speakers."""
    document = to_document(source)
    return replace(document, sentences=[Sentence(words) for words, _ in document.sentences])


def measure(model: Model, corpus: Corpus, keys: Sequence[ConlluDocument]) -> Result:
    """Score by head where the key has trees, else by partial match."""
    resolver = Resolver(model, corpus.scheme)
    responses = [with_entities(key, resolver(words_only(key))) for key in keys]
    match = "head" if any(Trees(key).present for key in keys) else "partial"
    counts = np.array(
        [scoring.count(k, r, match, False) for k, r in zip(keys, responses, strict=True)]
    )
    draws = np.random.default_rng(0).integers(max(len(keys), 1), size=(1000, len(keys)))
    low, high = np.percentile(
        [scoring.summarise(counts[d])["conll"].f1 for d in draws], [2.5, 97.5]
    )
    f1, exact = (
        scoring.summarise(counts)["conll"].f1,
        scoring.score(keys, responses, "exact")["conll"].f1,
    )
    return Result(corpus.name, corpus.scheme, match, 100 * f1, (100 * low, 100 * high), 100 * exact)


def write_card(
    name: str, model: Model, description: str | None, results: Sequence[Result], command: str
) -> str:
    """The card, in Markdown."""
    lines = [f"# congruo model `{name}`", "", (description or _UNDESCRIBED).strip(), ""]
    lines += ["## Data", "", "| File | Language | Scheme | Words | Share of each epoch |"]
    lines += ["|---|---|---|---:|---:|"]
    lines += [
        f"| {c['file']} | {c['lang']} | {c['scheme']} | {c['words']:,} | {c['share']:g} |"
        for c in model.training["corpora"]
    ]
    borrowed = [
        f"`{scheme}` over `{base}`" for scheme, base in model.schemes.items() if scheme != base
    ]
    if borrowed:
        lines += ["", f"Schemes that are rules over a trained one: {', '.join(borrowed)}."]
    if results:
        lines += ["", "## Scores", ""]
        lines += ["CoNLL F1 without singletons, from words and sentence breaks alone. The interval"]
        lines += ["holds 95% of 1,000 resamplings of the documents.", ""]
        lines += ["| File | Scheme | Match | F1 | Interval | F1, exact match |"]
        lines += ["|---|---|---|---:|---|---:|"]
        lines += [
            f"| {r.name} | {r.scheme} | {r.match} | {r.f1:.1f} | "
            f"{r.interval[0]:.1f}–{r.interval[1]:.1f} | {r.exact:.1f} |"
            for r in results
        ]
    return "\n".join([*lines, "", "## Command", "", "```sh", command, "```", ""])
