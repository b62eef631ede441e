"""Run an encoder over the training texts, once, and choose its attention heads."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.neural.encoder.context import (
    Encoder,
    Excerpt,
    largest_dimensions,
    read_excerpts,
)
from congruo.coref.scorers.neural.encoder.runtime import Transformer
from congruo.coref.scorers.neural.encoder.windows import BAND
from congruo.coref.training.examples import Annotated
from congruo.files import read_text, replacing, write_text

HEADS_PER_KIND = 16  # for pronouns, and for other markables
MOST_LAYERS = 20  # the top ones of a large encoder serve its pretraining task
_GROUPS = 3  # of layers, each a fourth or so of those that are read
_WINDOW, _OUTLIERS = 510, 8
_HEAD_SAMPLE, SCALE_SAMPLE = 8000, 4000  # words


def choose_encoder(
    name: str, layers: int, texts: Sequence[Annotated], store: Path | None
) -> Encoder:
    """Settle how an encoder is read, unless an earlier run left that in `store`."""
    texts = sample(texts, _HEAD_SAMPLE)
    path = store and store / f"{_digest(name, layers, [_shape(t.analysis) for t in texts])}.json"
    if path and path.is_file():
        return Encoder(**json.loads(read_text(path)))
    encoder = _with_all_heads(name, layers, texts[0].analysis)
    encoder = replace(encoder, heads=_best_heads(encoder, texts))
    if path:
        write_text(path, json.dumps(encoder.config()))
    return encoder


def _with_all_heads(name: str, most_layers: int, text: Analysis) -> Encoder:
    transformer = Transformer(name, most_layers)
    layers, window = transformer.layers, min(_WINDOW, transformer.longest)
    size = max(1, min(layers // 4, 4))
    starts = range(layers + 1 - size, 0, -size)[:_GROUPS]
    return Encoder(
        name,
        layers,
        list(range(layers * transformer.heads)),
        transformer.fingerprint,
        transformer.revision,
        groups=[list(range(start, start + size)) for start in reversed(starts)],
        window=window,
        overlap=window // 5,
        outliers=largest_dimensions(text, transformer, _OUTLIERS),
    )


def _best_heads(encoder: Encoder, texts: Sequence[Annotated]) -> list[int]:
    """The heads whose attention most often goes to a right antecedent."""
    count = len(encoder.heads)
    hits = np.zeros((2, count))
    for analysis, gold, _ in texts:
        attention = read_whole(analysis, encoder).attention
        entities = [gold[m.index].entity if m.index in gold else "" for m in analysis.markables]
        for i, mention in gold.items():
            right = np.array([e == mention.entity for e in entities[max(0, i - BAND) : i][::-1]])
            if right.any():
                weights = attention[i, : len(right), :count].astype(np.float32)
                shares = weights[right].sum(axis=0) / (weights.sum(axis=0) + 0.02)
                hits[int(analysis.markables[i].pronoun is None)] += shares
    ranked = dict.fromkeys(np.argsort(-hits, axis=1, kind="stable").T.ravel().tolist())
    return sorted(list(ranked)[: 2 * HEADS_PER_KIND])


def sample(parts: Sequence[Annotated], size: float) -> Sequence[Annotated]:
    """About `size` words, from all over a corpus."""
    words = sum(len(part.analysis.parse.words) for part in parts)
    count = max(1, round(len(parts) * min(size / words, 1)))
    return [parts[k * len(parts) // count] for k in range(count)]


def scale(texts: Sequence[Analysis], encoder: Encoder, store: Path | None) -> NDArray[np.float32]:
    """Two rows: the mean and the spread of each dimension of the encoder's vectors."""
    vectors = np.vstack([stored_reading(text, encoder, store).vectors for text in texts])
    vectors = vectors.astype(np.float32)
    return np.stack([vectors.mean(axis=0), vectors.std(axis=0) + 1e-3])


def read_whole(analysis: Analysis, encoder: Encoder) -> Excerpt:
    """All of a text, in one piece."""
    excerpts = list(read_excerpts(analysis, encoder))
    attention = np.zeros((len(analysis.markables), BAND, 2 * len(encoder.heads)), np.float16)
    for excerpt in excerpts:
        attention[excerpt.places] = excerpt.attention
    vectors = np.vstack([excerpt.vectors for excerpt in excerpts]).astype(np.float16)
    return Excerpt(0, vectors, ..., attention)


def stored_reading(analysis: Analysis, encoder: Encoder, store: Path | None) -> Excerpt:
    """Read a text, unless an earlier run left its reading in `store`."""
    if store is None:
        return read_whole(analysis, encoder)
    path = store / f"{_digest(encoder, _shape(analysis))}.npz"
    if not path.is_file():
        whole = read_whole(analysis, encoder)
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, vectors=whole.vectors, attention=whole.attention)
        return whole
    with np.load(path, allow_pickle=False) as stored:
        return Excerpt(0, stored["vectors"], ..., stored["attention"])


def _shape(analysis: Analysis) -> object:
    """All that an encoder's reading of a text depends on."""
    words = [(t.form, t.space_before, t.sentence, t.entity_start) for t in analysis.parse.tokens]
    return words, [(markable.left, markable.head.index) for markable in analysis.markables]


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
