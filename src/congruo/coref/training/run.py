"""Train a model from CorefUD files."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.scorers.model import CONTEXT_SCALE, Model, setting_symbols
from congruo.coref.scorers.neural.encoder.context import Context
from congruo.coref.scorers.neural.features.symbols import markable_symbols, word_symbols
from congruo.coref.scorers.neural.shape import FAST, WITH_ENCODER, Shape
from congruo.coref.training import contexts
from congruo.coref.training.corpora import Corpus, Report, offered_schemes
from congruo.coref.training.examples import Annotated, Example, Source, annotate, make_example
from congruo.coref.training.packing import packed
from congruo.coref.training.teaching import can_teach, check_teacher, taught
from congruo.errors import CongruoError, InputError, require_choice, require_extra

RAREST_SYMBOL = 20  # occurrences; a small corpus keeps rarer ones


@dataclass(frozen=True)
class Recipe:
    """How to train. A `base` model settles the encoder.

    Its networks are adapted, unless more are asked for: then they stay, and new ones join them.
    """

    epochs: int = 20
    seed: int = 0
    encoder: str | None = None
    networks: int = 1
    base: Model | None = None
    checkpoints: Path | None = None
    layers: int = contexts.MOST_LAYERS  # of the encoder
    rank: int = 0  # of the encoder's adapter, if it is to get one
    teacher: Model | None = None

    @property
    def kept(self) -> int:
        """How many of the base model's networks stay as they are."""
        return len(self.base.networks) if self.base and self.networks > 1 else 0


def train(corpora: Sequence[Corpus], lang: str, recipe: Recipe, report: Report) -> Model:
    """Train a model for `lang`. Corpora in another language help it by transfer."""
    require_choice("language", lang, LANGUAGES)
    if not any(corpus.lang == lang for corpus in corpora):
        raise CongruoError(f"A model for {lang} needs at least one corpus in that language.")
    if recipe.base and (recipe.base.kind != "network" or recipe.base.lang != lang):
        raise CongruoError(f"Only a network for {lang} can be adapted to corpora in {lang}.")
    if recipe.base and recipe.kept:
        _check_addition(recipe.base, corpora, recipe.networks)
    if recipe.base and recipe.rank and (not recipe.base.encoder or recipe.base.encoder.rank):
        raise CongruoError("A rank is for a model that has an encoder, and no adapter yet.")
    if recipe.rank and max(recipe.networks, len(recipe.base.networks) if recipe.base else 1) > 1:
        raise CongruoError("An encoder with a rank trains with one network, and no more.")
    require_extra("train", "Training", "torch")
    model, sources = prepare(corpora, lang, recipe, report)
    return fitted(model, sources, recipe, report)


def _check_addition(base: Model, corpora: Sequence[Corpus], networks: int) -> None:
    if networks <= (count := len(base.networks)):
        raise CongruoError(f"The model has {count} networks; to add some, ask for more than that.")
    if unseen := sorted(set(base.schemes.values()) - {corpus.scheme for corpus in corpora}):
        raise CongruoError(
            f"A new network votes in every scheme, so add a corpus in {', '.join(unseen)}."
        )


def prepare(
    corpora: Sequence[Corpus], lang: str, recipe: Recipe, report: Report
) -> tuple[Model, list[Source]]:
    """The model as it stands before training, and the examples."""
    lexicons = {corpus.lang: LANGUAGES[corpus.lang].lexicon for corpus in corpora}
    if recipe.base:
        lexicons[lang] = recipe.base.lexicon
    if teacher := recipe.teacher:
        check_teacher(teacher, corpora, lexicons.get(teacher.lang, teacher.lexicon))
    texts = _read(corpora, lexicons, report)
    sizes = [sum(len(text.analysis.parse.words) for text in parts) for parts in texts]
    data = list(map(Corpus.record, corpora, sizes))
    training = {"corpora": data, "epochs": recipe.epochs, "seed": recipe.seed}
    if recipe.base:
        model = _continued(recipe.base, corpora, training)
        if model.encoder and recipe.rank:
            model = replace(model, encoder=replace(model.encoder, rank=recipe.rank))
    else:
        model = _untrained(corpora, texts, lang, recipe, training)
    scales = _scales(model, corpora, texts, recipe.checkpoints)
    if model.encoder is not None:
        model.weights[CONTEXT_SCALE] = scales[lang]
    sources = []
    for corpus, parts, size in zip(corpora, texts, sizes, strict=True):
        on_text = functools.partial(report, f"Pairs of {corpus.name}")
        examples = _examples(model, corpus, parts, scales.get(corpus.lang), recipe, on_text)
        setting = [model.vocabulary.get(s, 0) for s in setting_symbols(corpus.scheme, corpus.lang)]
        sources.append(Source(list(packed(examples, size)), setting, corpus.share))
    return model, sources


def fitted(model: Model, sources: Sequence[Source], recipe: Recipe, report: Report) -> Model:
    """The model with trained networks."""
    from congruo.coref.training.loop import Run, fit

    starts: list[Any] = [None] * recipe.networks
    if recipe.base and not recipe.kept:
        starts = [network.ops.weights for network in model.networks]
    weights, symbols = dict(model.weights), len(model.vocabulary) + 1
    tuned = model.encoder if recipe.rank else None
    for number, start in enumerate(starts[recipe.kept :], recipe.kept):
        stage = "Training" + f" network {number + 1}" * (len(starts) > 1)
        run = Run(model.shape, symbols, recipe.epochs, recipe.seed + number, start, tuned)
        found = fit(sources, run, functools.partial(report, stage), recipe.checkpoints)
        weights |= {f"{number}/" * bool(number) + name: array for name, array in found.items()}
    return model.with_weights(weights)


def _untrained(
    corpora: Sequence[Corpus],
    texts: Sequence[Sequence[Annotated]],
    lang: str,
    recipe: Recipe,
    training: dict[str, Any],
) -> Model:
    shape, encoder = FAST, None
    if recipe.encoder is not None:
        chosen = contexts.choose_encoder(
            recipe.encoder, recipe.layers, texts[0], recipe.checkpoints
        )
        shape, encoder = WITH_ENCODER, replace(chosen, rank=recipe.rank)
    settings = [setting_symbols(corpus.scheme, corpus.lang) for corpus in corpora]
    vocabulary = _vocabulary([text for parts in texts for text in parts], settings, shape)
    schemes = offered_schemes({corpus.scheme for corpus in corpora})
    lexicon = LANGUAGES[lang].lexicon
    return Model(lang, schemes, vocabulary, {}, lexicon, training, encoder, shape=shape)


def _continued(base: Model, corpora: Sequence[Corpus], training: dict[str, Any]) -> Model:
    """A scheme that the base model did not train on starts as the one that served it."""
    vocabulary, weights, schemes = dict(base.vocabulary), dict(base.weights), dict(base.schemes)
    for scheme in dict.fromkeys(corpus.scheme for corpus in corpora):
        if (symbol := setting_symbols(scheme, base.lang)[0]) not in vocabulary:
            vocabulary[symbol], row = len(vocabulary) + 1, base.setting(scheme)[0]
            for name in (name for name in weights if name.endswith("_symbols")):
                weights[name] = np.vstack([weights[name], weights[name][row]])
        schemes[scheme] = scheme
    training = training | {"corpora": [*base.training["corpora"], *training["corpora"]]}
    training["adapted"] = len(corpora)
    return replace(
        base,
        schemes=schemes,
        vocabulary=vocabulary,
        weights=weights,
        training=training,
        calibration=dict(base.calibration),
        thresholds=dict(base.thresholds),
    )


def _scales(
    model: Model,
    corpora: Sequence[Corpus],
    texts: Sequence[Sequence[Annotated]],
    store: Path | None,
) -> dict[str, NDArray[np.float32]]:
    """For each language, the mean and the spread of the encoder's vectors."""
    if model.encoder is None:
        return {}
    scales = {model.lang: model.weights[CONTEXT_SCALE]} if model.weights else {}
    for code in {corpus.lang for corpus in corpora} - scales.keys():
        own = [parts for corpus, parts in zip(corpora, texts, strict=True) if corpus.lang == code]
        sampled = [
            t.analysis for parts in own for t in contexts.sample(parts, contexts.SCALE_SAMPLE)
        ]
        scales[code] = contexts.scale(sampled, model.encoder, store)
    return scales


def _examples(
    model: Model,
    corpus: Corpus,
    parts: list[Annotated],
    scale: NDArray[np.float32] | None,
    recipe: Recipe,
    on_text: Callable[[int, int], None],
) -> Iterator[Example]:
    """Empties `parts`, to let go of each analysis once it has served."""
    total = len(parts)
    while parts:
        text, encoder, generation = parts.pop(), model.encoder, model.shape.generation
        if encoder is None or scale is None:
            example = make_example(text, model.vocabulary, None, generation)
        elif recipe.rank:
            plain = make_example(text, model.vocabulary, None, generation)
            example = replace(plain, windows=list(encoder.windows(text.analysis)), scale=scale)
        else:
            reading = contexts.stored_reading(text.analysis, encoder, recipe.checkpoints)
            context = Context(text.analysis, [reading], scale)
            example = make_example(text, model.vocabulary, context, generation)
        if (teacher := recipe.teacher) and can_teach(teacher, corpus):
            example = taught(example, text.analysis, teacher, corpus.scheme, recipe.checkpoints)
        yield example
        on_text(total - len(parts), total)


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


def _vocabulary(
    texts: Sequence[Annotated], settings: Iterable[list[str]], shape: Shape
) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for analysis, _, _ in texts:
        for rows in (
            word_symbols(analysis, shape.generation),
            markable_symbols(analysis, shape.generation),
        ):
            counts.update(symbol for row in rows for symbol in row)
    least = min(RAREST_SYMBOL, counts.total() // 100_000)
    symbols = {symbol for symbol, count in counts.items() if symbol and count >= least}.union(
        *settings
    )
    return {symbol: number for number, symbol in enumerate(sorted(symbols), 1)}
