"""A network's sizes."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

_LSTM_PARTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


@dataclass(frozen=True)
class Shape:
    """The defaults are those of models of format version 1."""

    generation: int = 1  # 2 has more features, and a second pass that sees more of each entity
    word: int = 128
    state: int = 96  # in each direction
    depth: int = 1  # of the LSTM
    markable: int = 192
    product: int = 32
    pair: int = 96
    fine: int = 160
    edge: int = 32


FAST = Shape(2)
WITH_ENCODER = Shape(2, word=192, state=96, markable=320, product=64, pair=96, fine=256)


def array_lengths(shape: Shape, symbols: int, has_encoder: bool) -> dict[str, int]:
    """The names of a network's arrays, and the length of each one's first axis."""
    layers = dict.fromkeys(["own", "deeper", *(f"anchor{k}" for k in range(4))], shape.markable)
    layers |= {"meaning": shape.word, "mention": 2, "second.deeper": shape.pair}
    if has_encoder:
        layers |= {"context": shape.word, "own.context": shape.markable}
    for name, size in (("first", shape.pair), ("second", shape.fine)):
        layers |= {f"{name}.{part}": size for part in ("pair", "antecedent", "anaphor")}
        layers |= {f"{name}.key": shape.product, f"{name}.query": shape.product, f"{name}.score": 1}
    if shape.generation > 1:
        layers |= {
            "leader.key": shape.product,
            "leader.query": shape.product,
            "second.rivals": shape.fine,
        }
    for side in ("edge0", "edge1"):
        layers |= {f"{side}.{part}": shape.edge for part in ("tree", "inside", "beyond", "head")}
        layers[f"{side}.score"] = 1
    arrays = {
        f"{name}.{part}": size for name, size in layers.items() for part in ("weight", "bias")
    }
    for layer, part, way in product(range(shape.depth), _LSTM_PARTS, ("l0", "l0_reverse")):
        arrays[f"lstm{layer or ''}.{part}_{way}"] = 4 * shape.state
    return arrays | {"word_symbols": symbols, "markable_symbols": symbols}
