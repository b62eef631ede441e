"""A model's card: what it learned from, how well it does, and how to make it again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from congruo.coref.model import Model
from congruo.coref.resolver import Resolver
from congruo.coref.training.calibration import Judged, calibration_error, judge_links
from congruo.coref.training.corpora import Corpus, words_only
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import key_entities, with_entities
from congruo.formats.trees import Trees
from congruo.metrics import scoring
from congruo.metrics.bootstrap import interval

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
    links: list[Judged]


def measure(model: Model, corpus: Corpus, keys: Sequence[ConlluDocument]) -> Result:
    """Score by head where the key has trees, else by partial match."""
    resolver, responses, links = Resolver(model, corpus.scheme), [], []
    true_mentions = model.training.get("mentions") == "true"
    for key in keys:
        chains = [chain for chain in key_entities(key) if len(chain.mentions) > 1]
        given = [mention for chain in chains for mention in chain.mentions]
        resolved = resolver(words_only(key), mentions=given if true_mentions else None)
        responses.append(with_entities(key, resolved))
        links += judge_links(resolved, key)
    match = "head" if any(Trees(key).present for key in keys) else "partial"
    counts = np.array(
        [scoring.count(k, r, match, False) for k, r in zip(keys, responses, strict=True)]
    )
    low, high = interval(counts, lambda rows: scoring.summarise([rows.sum(axis=0)])["conll"].f1)
    f1, exact = (
        scoring.summarise(counts)["conll"].f1,
        scoring.score(keys, responses, "exact")["conll"].f1,
    )
    return Result(
        corpus.name, corpus.scheme, match, 100 * f1, (100 * low, 100 * high), 100 * exact, links
    )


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
        lines += ["holds 95% of 1,000 resamplings of the documents. The calibration error is the"]
        lines += ["mean gap between confidence and precision over ten equal groups of the model's"]
        lines += ["links; the two calibration parameters were fitted on these files.", ""]
        if model.training.get("mentions") == "true":
            lines += ["The mentions of the gold chains were given.", ""]
        lines += ["| File | Scheme | Match | F1 | Interval | F1, exact match | Calibration error |"]
        lines += ["|---|---|---|---:|---|---:|---:|"]
        lines += [
            f"| {r.name} | {r.scheme} | {r.match} | {r.f1:.1f} | "
            f"{r.interval[0]:.1f}–{r.interval[1]:.1f} | {r.exact:.1f} | "
            f"{calibration_error(r.links, model.calibration):.3f} |"
            for r in results
        ]
    return "\n".join([*lines, "", "## Command", "", "```sh", command, "```", ""])
