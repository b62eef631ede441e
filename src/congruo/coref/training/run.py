"""Train a model from CorefUD files."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.scorers.model import CONTEXT_SCALE, Model, setting_symbols
from congruo.coref.scorers.neural.features.symbols import markable_symbols, word_symbols
from congruo.coref.training import contexts
from congruo.coref.training.corpora import Corpus, Report, offered_schemes
from congruo.coref.training.examples import Annotated, annotate, make_example
from congruo.errors import CongruoError, InputError, require_choice, require_extra

RAREST_SYMBOL = 20  # occurrences; a small corpus keeps rarer ones


def train(
    corpora: Sequence[Corpus],
    lang: str,
    epochs: int,
    seed: int,
    report: Report,
    encoder_name: str | None = None,
    checkpoints: Path | None = None,
    networks: int = 1,
) -> Model:
    """Train a model for `lang`. Corpora in the other language help it by transfer."""
    require_choice("language", lang, LANGUAGES)
    if not any(corpus.lang == lang for corpus in corpora):
        raise CongruoError(f"A model for {lang} needs at least one corpus in that language.")
    require_extra("train", "Training", "torch")
    from congruo.coref.training.loop import Source, fit

    lexicons = {corpus.lang: LANGUAGES[corpus.lang].lexicon for corpus in corpora}
    texts = _read(corpora, lexicons, report)
    settings = [setting_symbols(corpus.scheme, corpus.lang) for corpus in corpora]
    vocabulary = _vocabulary([text for parts in texts for text in parts], settings)
    sources, sizes = [], [sum(len(t.analysis.parse.words) for t in parts) for parts in texts]
    encoder, scales = None, {}
    if encoder_name is not None:
        encoder = contexts.choose_encoder(encoder_name, texts[0], checkpoints)
        for code in lexicons:
            own = [parts for c, parts in zip(corpora, texts, strict=True) if c.lang == code]
            sampled = [
                text.analysis
                for parts in own
                for text in contexts.sample(parts, contexts.SCALE_SAMPLE)
            ]
            scales[code] = contexts.scale(sampled, encoder, checkpoints)
    for corpus, parts, setting in zip(corpora, texts, settings, strict=True):
        examples, total = [], len(parts)
        while parts:  # lets go of each analysis once it has served
            text, context = parts.pop(), None
            if encoder is not None:
                context = contexts.stored_context(text.analysis, encoder, checkpoints)
                context.standardise(*scales[corpus.lang])
            examples.append(make_example(text, vocabulary, context))
            report(f"Pairs of {corpus.name}", len(examples), total)
        sources.append(Source(examples, [vocabulary[s] for s in setting], corpus.share))
    weights: dict[str, Any] = {}
    for number in range(networks):
        on_step = functools.partial(report, "Training" + f" network {number + 1}" * (networks > 1))
        fitted = fit(sources, len(vocabulary) + 1, epochs, seed + number, on_step, checkpoints)
        weights |= {f"{number}/" * bool(number) + name: array for name, array in fitted.items()}
    if encoder is not None:
        weights[CONTEXT_SCALE] = scales[lang]
    data = list(map(Corpus.record, corpora, sizes))
    training = {"corpora": data, "epochs": epochs, "seed": seed}
    schemes = offered_schemes({corpus.scheme for corpus in corpora})
    return Model(lang, schemes, vocabulary, weights, lexicons[lang], training, encoder)


def _read(
    corpora: Sequence[Corpus], lexicons: dict[str, Lexicon], report: Report
) -> list[list[Annotated]]:
    files = [corpus.read() for corpus in corpora]  # so that a fault shows at once
    texts = []
    for corpus, documents in zip(corpora, files, strict=True):
        parts: list[Annotated] = []
        for number, document in enumerate(documents, 1):
            # Raw text names no speakers, so the model must also learn to do without them.
            speakers = number % 3 == 0
            parts += annotate(document, LANGUAGES[corpus.lang], lexicons[corpus.lang], speakers)
            report(f"Parsing {corpus.name}", number, len(documents))
        if not parts:
            raise InputError(corpus.path, None, "has no mention that is a noun phrase or a pronoun")
        texts.append(list(contexts.sample(parts, corpus.words)))
    return texts


def _vocabulary(texts: Sequence[Annotated], settings: Iterable[list[str]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for analysis, _, _ in texts:
        for rows in (word_symbols(analysis), markable_symbols(analysis)):
            counts.update(symbol for row in rows for symbol in row)
    least = min(RAREST_SYMBOL, counts.total() // 100_000)
    symbols = {symbol for symbol, count in counts.items() if count >= least}.union(*settings)
    return {symbol: number for number, symbol in enumerate(sorted(symbols), 1)}
