"""Fit the weights behind the confidence of a replacement, and report how well they do.

python tools/fit_confidence.py --models en de --fit KEY.conllu... [--check KEY.conllu...]

The models either all have an encoder or all lack one, and the set of weights for their kind is
replaced. The keys must be new to them. Each key's words are resolved by each model of its language.
A name counts as right for a mention if it holds the head noun or a name of a phrase in the
mention's chain. The figures for the --fit keys are cross-validated by document.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import congruo
from congruo.coref.results.choices import DEFAULT_CONFIDENCE
from congruo.coref.results.confidence import WEIGHTS, WEIGHTS_VERSION, regression_for, tier_of
from congruo.coref.results.resolution import Resolution
from congruo.coref.training.corpora import corpus_language, words_only
from congruo.document import Document, Entity
from congruo.formats.conllu import read_conllu
from congruo.formats.corefud import key_entities, to_document

FOLDS = 5
REGULARISATION = 0.1  # scikit-learn's C
LONGEST_NAME = 3  # words of a mention whose capitalised words all count as its name


class Example(NamedTuple):
    source: str  # the model and the key
    document: str
    tier: str
    regression: str
    features: dict[str, float]
    right: bool


def examples(source: str, resolved: Resolution, key: Document) -> Iterator[Example]:
    """One for each name that a mention could get."""
    claims, language = resolved._claims(), resolved._evidence.analysis.language
    pronouns = language.word_kinds.pronouns | language.word_kinds.speakers
    stems = {entity.id: name_stems(entity, key, pronouns) for entity in key.entities}
    headed = sorted(
        ((m, entity.id) for entity in key.entities for m in entity.mentions),
        key=lambda item: -len(item[0].words),
    )
    chain_at = {key.words[head_of(m)].start: entity for m, entity in headed}
    for mention, entity in claims.namer.entity_of.items():
        chain = chain_at.get(resolved.words[mention.head.index].start)
        for support in claims.supports(mention) if entity not in claims.namer.parts else ():
            if mention.index not in support.bearers:
                words = re.findall(r"[\w-]+", support.naming.name.text.lower())
                right = any(word.startswith(stems.get(chain, ())) for word in words)
                features = {name: float(x) for name, x in support.features(mention).items()}
                served_by = (tier_of(resolved._evidence), regression_for(mention))
                yield Example(source, key.id or "", *served_by, features, right)


def head_of(mention: congruo.Mention) -> int:
    return mention.words[-1] if mention.head is None else mention.head


def name_stems(entity: Entity, key: Document, pronouns: frozenset[str]) -> tuple[str, ...]:
    """The words that name an entity, short of an ending."""
    found = set()
    for mention in entity.mentions:
        head, *later = (key.words[k].form for k in range(head_of(mention), mention.words.stop))
        if head.lower() not in pronouns:
            names = [w for w in later if w.istitle() and len(mention.words) <= LONGEST_NAME]
            found |= {word.lower()[: max(3, len(word) - 2)] for word in (head, *names)}
    return tuple(found)


def gather(models: Sequence[str], paths: Sequence[Path]) -> Iterator[Example]:
    languages = {path: corpus_language(path) for path in paths}
    for model in models:
        resolver = congruo.load(model)
        for path in (path for path in paths if languages[path] == resolver.lang):
            for source in read_conllu(path):
                key = to_document(source)
                key.entities = key_entities(source)
                resolved = resolver(words_only(source))
                yield from examples(f"{model} {path.parent.name}", resolved, key)


def fit(found: Iterable[Example]) -> dict[str, dict[str, float]]:
    """The weights of each regression."""
    groups, weights = defaultdict(list), {}
    for example in found:
        groups[example.regression].append(example)
    for regression, own in sorted(groups.items()):
        vectorizer = DictVectorizer(sparse=False)
        table = vectorizer.fit_transform(example.features for example in own)
        model = LogisticRegression(C=REGULARISATION, max_iter=1000)
        model.fit(table, [example.right for example in own])
        named = dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))
        named["intercept"] += model.intercept_[0]
        weights[regression] = {name: round(w, 3) for name, w in named.items() if abs(w) >= 0.001}
    return weights


def predict(weights: dict[str, dict[str, float]], example: Example) -> float:
    own = weights[example.regression]
    return 1 / (1 + np.exp(-sum(own.get(name, 0) * x for name, x in example.features.items())))


def cross_validated(found: Sequence[Example]) -> list[float]:
    documents = sorted({example.document for example in found})
    fold_of = {document: number % FOLDS for number, document in enumerate(documents)}
    fitted = [fit(e for e in found if fold_of[e.document] != fold) for fold in range(FOLDS)]
    return [predict(fitted[fold_of[example.document]], example) for example in found]


def report(found: Sequence[Example], confidences: Sequence[float]) -> None:
    """The calibration error is the mean gap between confidence and precision in ten groups."""
    rows = defaultdict(list)
    for example, confidence in zip(found, confidences, strict=True):
        rows[example.regression, example.source].append((confidence, example.right))
    print(f"{'':44} names  error  kept  precision at {DEFAULT_CONFIDENCE}")
    for (regression, source), own in sorted(rows.items()):
        confidence, right = np.array(sorted(own)).T
        error = sum(abs(gaps.sum()) for gaps in np.array_split(confidence - right, 10)) / len(own)
        kept = confidence >= DEFAULT_CONFIDENCE
        precision = right[kept].sum() / max(kept.sum(), 1)
        print(
            f"{regression:15}{source:29}{len(own):6}{error:7.3f}{kept.mean():6.0%}{precision:11.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--models", nargs="+", required=True)
    parser.add_argument("--fit", nargs="+", type=Path, required=True)
    parser.add_argument("--check", nargs="*", type=Path, default=[])
    arguments = parser.parse_args()
    fitting = list(gather(arguments.models, arguments.fit))
    tier, *others = {example.tier for example in fitting}
    if others:
        parser.error("models with and without an encoder are fitted in separate runs")
    checking = list(gather(arguments.models, arguments.check))
    weights = fit(fitting)
    report(fitting + checking, cross_validated(fitting) + [predict(weights, e) for e in checking])
    sources = sorted({example.source for example in fitting})
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    stored |= {"version": WEIGHTS_VERSION, tier: {"fitted on": sources, "weights": weights}}
    WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
