"""Score a model on held-out corpora, and set its threshold and calibration there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.settling import Options
from congruo.coref.resolver import Resolver
from congruo.coref.results.resolution import Resolution
from congruo.coref.scorers.model import Model
from congruo.coref.training.calibration import Judged, fit_calibration, judge_links
from congruo.coref.training.corpora import Corpus, words_only
from congruo.coref.training.pronouns import judge_pronouns
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import key_entities, with_entities
from congruo.formats.trees import Trees
from congruo.metrics import scoring
from congruo.metrics.bootstrap import interval

_THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
_FEWEST_WORDS = 2000  # for tuning anything
Keyed = tuple[Corpus, Sequence[ConlluDocument]]


class Result(NamedTuple):
    """CoNLL F1 on one corpus, in percent."""

    name: str
    scheme: str
    match: str
    f1: float
    interval: tuple[float, float]
    exact: float
    links: list[Judged]
    pronouns: float  # the accuracy of those in the third person
    tuned: bool = True  # the model's settings were chosen on this corpus


class HeldOut:
    """A corpus, parsed and scored once. Keys with trees go by head, others by partial match."""

    def __init__(self, model: Model, corpus: Corpus, keys: Sequence[ConlluDocument]) -> None:
        self._model, self.corpus, self.keys = model, corpus, keys
        self.match = "head" if any(Trees(key).present for key in keys) else "partial"
        resolver, self._resolved = Resolver(model, corpus.scheme), list[Resolution]()
        for key in keys:
            given = None
            if model.training.get("mentions") == "true":
                given = [m for e in key_entities(key) if e.mentions[1:] for m in e.mentions]
            self._resolved.append(resolver(words_only(key), mentions=given))

    def decoded(self) -> list[Resolution]:
        """Under the model's present settings."""
        model, scheme, decoded = self._model, self.corpus.scheme, []
        threshold, line = model.threshold_for(scheme), model.calibration_for(scheme)
        for resolved in self._resolved:
            evidence = replace(resolved._evidence, threshold=threshold, calibration=line)
            decoded.append(Resolution(evidence, Options(), decide(evidence, Options())))
        return decoded

    def counts(self, decoded: Sequence[Resolution], match: str) -> NDArray[np.float64]:
        pairs = zip(self.keys, decoded, strict=True)
        return np.array([scoring.count(k, with_entities(k, d), match, False) for k, d in pairs])

    def result(self) -> Result:
        decoded = self.decoded()
        counts, exact = (self.counts(decoded, match) for match in (self.match, "exact"))
        pairs = list(zip(decoded, self.keys, strict=True))
        links = [link for pair in pairs for link in judge_links(*pair)]
        pronouns = [right for pair in pairs for right in judge_pronouns(*pair)]
        about = (self.corpus.name, self.corpus.scheme, self.match)
        accuracy = 100 * sum(pronouns) / max(len(pronouns), 1)
        return Result(*about, _f1(counts), interval(counts, _f1), _f1(exact), links, accuracy)


def _f1(counts: NDArray[np.float64]) -> float:
    return 100 * scoring.summarise([counts.sum(axis=0)] if len(counts) else [])["conll"].f1


def measure(
    model: Model, tuning: Sequence[Keyed], testing: Sequence[Keyed] = (), search: bool = True
) -> list[Result]:
    """Set each scheme's threshold and calibration on some corpora, and score it on others too.

    Without `search`, the thresholds stay. The results have uncalibrated links.
    """
    inherited, model.calibration = model.calibration, {}
    held_out = [HeldOut(model, *keyed) for keyed in tuning]
    words = Counter[str]()
    for corpus, keys in tuning:
        words[corpus.scheme] += sum(len(key.nodes) for key in keys)
    tunable = [s for s, size in words.items() if size >= _FEWEST_WORDS and not model.neighbours]
    for scheme in tunable if search else ():
        _set_threshold(model, scheme, [own for own in held_out if own.corpus.scheme == scheme])
    results = [own.result()._replace(tuned=own.corpus.scheme in tunable) for own in held_out]
    untuned = [HeldOut(model, *keyed).result()._replace(tuned=False) for keyed in testing]
    model.calibration = dict(inherited)
    for scheme in tunable:
        if links := [link for r in results if r.scheme == scheme for link in r.links]:
            model.calibration[scheme] = fit_calibration(links)
    return results + untuned


def _set_threshold(model: Model, scheme: str, held_out: Sequence[HeldOut]) -> None:
    """It goes by the mean F1 of it and its two neighbours, since single figures are noisy."""
    scores = []
    for model.thresholds[scheme] in _THRESHOLDS:
        scores.append(sum(_f1(c.counts(c.decoded(), c.match)) for c in held_out))
    best = int(np.convolve(scores, np.ones(3), "valid").argmax())
    model.thresholds[scheme] = _THRESHOLDS[1 + best]
