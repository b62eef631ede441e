"""Resolvers whose scores a test dictates, so that it checks the rules and not a trained model."""

import functools
from dataclasses import replace
from unittest import mock

import numpy as np
from support import ROOT

import congruo
from congruo.coref.lang import LANGUAGES
from congruo.coref.scorers.base import IMPOSSIBLE, Ranking, Scores, withhold
from congruo.coref.scorers.kinds import SCORERS
from congruo.coref.scorers.model import load_model


@functools.cache
def host(lang):
    """A model of version 1, whose rules never change. Its weights are not read."""
    model = load_model(ROOT / "models" / "de-news")
    return replace(model, lang=lang, lexicon=LANGUAGES[lang].lexicon, threshold=0.4, calibration={})


def rules_of(scheme="general"):
    return {rule.name: rule for rule in host("de").rules(scheme)}


class Scripted:
    """`chances` gives a markable the probabilities of all the markables before it."""

    def __init__(self, chances, empty=()):
        self.chances, self.empty = chances, empty

    def score(self, analysis, admitted, withheld):
        markables = analysis.markables
        shares = np.zeros((len(markables), len(markables)))
        for m in markables:
            shares[m.index, : m.index] = self.chances(m, markables[: m.index])
        candidates = np.where(shares > 0, np.arange(len(markables)), -1).astype(np.int32)
        withhold(candidates, 0, withheld)
        odds = np.log(shares.clip(1e-9) / (1 - shares.sum(axis=1, keepdims=True)))
        odds = np.where(candidates >= 0, odds, IMPOSSIBLE).astype(np.float32)
        spans = np.array([(m.left, m.right) for m in markables])
        mentions = np.array([m.text not in self.empty for m in markables])
        return Scores(Ranking(candidates, odds, candidates), mentions, spans)


def by_wording(links, markable, before):
    nearest = {earlier.text: earlier for earlier in before}
    return [links.get((markable.text, m.text), 0) * (nearest[m.text] is m) for m in before]


def scripted(lang, links=None, empty=(), model=host, **options):
    """`congruo.load`, for a model that gives just these links: {("He", "Tom"): 0.9}.

    A key has the words of a markable and of the nearest such antecedent. `links` can also be a
    function for `Scripted`. The model takes the wordings in `empty` for no mentions.
    """
    chances = links if callable(links) else functools.partial(by_wording, links or {})
    with (
        mock.patch.dict(SCORERS, network=lambda model, scheme: Scripted(chances, empty)),
        mock.patch("congruo.coref.resolver.load_model", model),
    ):
        return congruo.load(lang, **options)
