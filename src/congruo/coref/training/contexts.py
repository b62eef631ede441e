"""Run a frozen encoder over the training texts, once, and choose its attention heads."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.neural.encoder.context import BAND, Context, Encoder, read_context
from congruo.coref.scorers.neural.encoder.runtime import load_transformer
from congruo.coref.training.examples import Annotated
from congruo.files import replacing

HEADS_PER_KIND = 7  # for pronouns, and for other markables
_HEAD_SAMPLE, SCALE_SAMPLE = 12_000, 4000  # words


def choose_encoder(
    name: str, layers: int, texts: Sequence[Annotated], store: Path | None
) -> Encoder:
    """Keep the heads whose attention most often goes to a right antecedent."""
    transformer = load_transformer(name, layers)
    count = transformer.layers * transformer.heads
    encoder = Encoder(name, transformer.layers, list(range(count)), transformer.fingerprint)
    hits = np.zeros((2, count))
    for analysis, gold, _ in sample(texts, _HEAD_SAMPLE):
        attention = stored_context(analysis, encoder, store).attention
        entities = [gold[m.index].entity if m.index in gold else "" for m in analysis.markables]
        for i, mention in gold.items():
            right = np.array([e == mention.entity for e in entities[max(0, i - BAND) : i][::-1]])
            if right.any():
                weights = attention[i, : len(right), :count].astype(np.float32)
                shares = weights[right].sum(axis=0) / (weights.sum(axis=0) + 0.02)
                hits[int(analysis.markables[i].pronoun is None)] += shares
    ranked = dict.fromkeys(np.argsort(-hits, axis=1, kind="stable").T.ravel().tolist())
    return replace(encoder, heads=sorted(list(ranked)[: 2 * HEADS_PER_KIND]))


def sample(parts: Sequence[Annotated], size: float) -> Sequence[Annotated]:
    """About `size` words, from all over a corpus."""
    words = sum(len(part.analysis.parse.words) for part in parts)
    count = max(1, round(len(parts) * min(size / words, 1)))
    return [parts[k * len(parts) // count] for k in range(count)]


def scale(texts: Sequence[Analysis], encoder: Encoder, store: Path | None) -> NDArray[np.float32]:
    """Two rows: the mean and the spread of each dimension of the encoder's vectors."""
    vectors = np.vstack([stored_context(text, encoder, store).vectors for text in texts])
    vectors = vectors.astype(np.float32)
    return np.stack([vectors.mean(axis=0), vectors.std(axis=0) + 1e-3])


def stored_context(analysis: Analysis, encoder: Encoder, store: Path | None) -> Context:
    """Read a text, unless an earlier run left its reading in `store`."""
    if store is None:
        return read_context(analysis, encoder)
    words = [(t.form, t.space_before, t.sentence, t.entity_start) for t in analysis.parse.tokens]
    places = [(markable.left, markable.head.index) for markable in analysis.markables]
    path = (
        store / f"{hashlib.sha256(ascii((encoder, words, places)).encode()).hexdigest()[:32]}.npz"
    )
    if not path.is_file():
        context = read_context(analysis, encoder)
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, vectors=context.vectors, attention=context.attention)
        return context
    with np.load(path, allow_pickle=False) as stored:
        return Context(stored["vectors"], stored["attention"])
