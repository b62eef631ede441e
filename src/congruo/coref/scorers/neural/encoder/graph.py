"""Lay out the lower layers of a RoBERTa-type encoder as an ONNX graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Tensors = Callable[[str], NDArray[np.float32]]
# The few dimensions of the states that are far larger than the rest, and stay floats while all
# others are rounded to bytes. None: nothing is rounded.
Outliers = Sequence[int] | None
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators
_LARGEST_CODE = 63  # seven bits, or sums of products overflow on processors without VNNI


class _Builder:
    def __init__(self, config: Mapping[str, Any], tensor: Tensors, outliers: Outliers) -> None:
        self.config, self.tensor, self.outliers = config, tensor, outliers
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"x{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def linear(self, name: str, x: str, of_states: bool = True) -> str:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        if self.outliers is None:
            return self.node("Add", self.node("MatMul", x, weight.T), bias)
        if not (self.outliers and of_states):
            return self.node("Add", self._in_bytes(x, weight), bias)
        large, usual = np.array(self.outliers, np.int64), np.ones(weight.shape[1], np.float32)
        usual[large] = 0
        exact = self.node("MatMul", self.node("Gather", x, large, axis=2), weight[:, large].T)
        rounded = self._in_bytes(self.node("Mul", x, usual), weight * usual)
        return self.node("Add", rounded, self.node("Add", exact, bias))

    def _in_bytes(self, x: str, weight: NDArray[np.float32]) -> str:
        """Each row is scaled by itself first: a few rows are huge, and would drown the rest."""
        scale = np.abs(weight).max(axis=1).clip(1e-9) / _LARGEST_CODE
        codes = np.round(weight / scale[:, None]).astype(np.int8).T
        top = self.node("ReduceMax", self.node("Abs", x), axes=[2])
        rows = self.node("Div", x, top)
        product = self.node("DynamicQuantizeMatMul", rows, codes, scale, domain=_RUNTIME)
        return self.node("Mul", product, top)

    def normalise(self, name: str, x: str) -> str:
        scale, bias = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def output(self, name: str, x: str, inner: str) -> str:
        change = self.linear(f"{name}.dense", inner, of_states=False)
        return self.normalise(name, self.node("Add", x, change))

    def layer(self, name: str, x: str) -> list[str]:
        """Its states, and the queries and keys from which attention can be worked out again."""
        query, key, value = (
            self.linear(f"{name}.attention.self.{part}", x) for part in ("query", "key", "value")
        )
        heads = self.config["num_attention_heads"]
        mixed = self.node("MultiHeadAttention", query, key, value, num_heads=heads, domain=_RUNTIME)
        y = self.output(f"{name}.attention.output", x, mixed)
        inner = self.node("Gelu", self.linear(f"{name}.intermediate.dense", y), domain=_RUNTIME)
        return [self.output(f"{name}.output", y, inner), query, key]


def build_graph(
    config: Mapping[str, Any], tensor: Tensors, layers: int, outliers: Outliers
) -> bytes:
    """From "embeddings", 1 x pieces x width, to the states, queries and keys of each layer."""
    builder = _Builder(config, tensor, outliers)
    state, outputs = builder.normalise("embeddings", "embeddings"), []
    for number in range(layers):
        outputs += builder.layer(f"encoder.layer.{number}", state)
        state = outputs[-3]
    shape: list[int | str] = [1, "pieces", config["hidden_size"]]
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, shape) for x in outputs],
        builder.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=versions).SerializeToString()
