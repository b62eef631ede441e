"""Train the paper's configuration: store the pairs of a corpus."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from congruo.coref.lang import LANGUAGES
from congruo.coref.mentions.analysis import Analysis, analyse
from congruo.coref.parsing.parser import parse
from congruo.coref.rules.schemes import SCHEMES
from congruo.coref.scorers.model import INSTANCES, Model
from congruo.coref.training.corpora import Corpus, Report, offered_schemes, words_only
from congruo.coref.training.instances import SETTINGS, make_instances
from congruo.errors import CongruoError, require_choice
from congruo.formats.conllu import ConlluDocument


def analysed(corpus: Corpus, report: Report) -> Iterator[tuple[ConlluDocument, Analysis]]:
    """Each document that has markables, analysed from its words and sentence breaks."""
    language, lexicon = LANGUAGES[corpus.lang], LANGUAGES[corpus.lang].lexicon
    documents = corpus.read()
    for number, source in enumerate(documents, 1):
        analysis = analyse(parse(words_only(source), language), language, lexicon)
        report(f"Parsing {corpus.name}", number, len(documents))
        if analysis.markables:
            yield source, analysis


def train_memory(
    corpora: Sequence[Corpus], lang: str, setting: str, k: int, report: Report
) -> Model:
    """The model keeps every pair, with its label in the last column."""
    require_choice("mentions", setting, SETTINGS)
    if any(corpus.lang != lang or corpus.share != 1 or corpus.words < np.inf for corpus in corpora):
        raise CongruoError("The preset paper takes whole corpora, all in the model's language.")
    symbols: dict[str, int] = defaultdict(count(1).__next__)
    rows, data = [np.zeros((0, 16), np.int32)], []
    for corpus in corpora:
        words = 0
        for source, analysis in analysed(corpus, report):
            scheme = SCHEMES[corpus.scheme]
            found = make_instances(source, analysis, scheme, setting, symbols.__getitem__)
            rows.append(np.column_stack([found.vectors, found.labels]))
            words += len(analysis.parse.words)
        data.append(corpus.record(words))
    if not (instances := np.vstack(rows))[:, -1].any():
        raise CongruoError("No two coreferent noun phrases or pronouns lie within three sentences.")
    training = {"corpora": data, "preset": "paper", "mentions": setting}
    schemes = offered_schemes({corpus.scheme for corpus in corpora})
    lexicon = LANGUAGES[lang].lexicon
    weights = {INSTANCES: np.asfortranarray(instances)}  # columns compress better than rows
    return Model(lang, schemes, dict(symbols), weights, lexicon, training, neighbours=k)
