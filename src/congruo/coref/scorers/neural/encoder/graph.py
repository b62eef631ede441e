"""Lay out the lower layers of a RoBERTa-type encoder as an ONNX graph with 8-bit weights."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Tensors = Callable[[str], NDArray[np.float32]]
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators
_LARGEST_CODE = 63  # seven bits, or sums of products overflow on processors without VNNI


class _Builder:
    def __init__(self, config: Mapping[str, Any], tensor: Tensors) -> None:
        self.config, self.tensor = config, tensor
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

    def linear(self, name: str, x: str) -> str:
        """Each row is scaled by itself first: a few rows are huge, and would drown the rest."""
        weight = self.tensor(f"{name}.weight")
        scale = np.abs(weight).max(axis=1).clip(1e-9) / _LARGEST_CODE
        codes = np.round(weight / scale[:, None]).astype(np.int8).T
        top = self.node("ReduceMax", self.node("Abs", x), axes=[1])
        rows = self.node("Div", x, top)
        product = self.node("DynamicQuantizeMatMul", rows, codes, scale, domain=_RUNTIME)
        return self.node("Add", self.node("Mul", product, top), self.tensor(f"{name}.bias"))

    def normalise(self, name: str, x: str) -> str:
        scale, bias = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def output(self, name: str, x: str, inner: str) -> str:
        return self.normalise(name, self.node("Add", x, self.linear(f"{name}.dense", inner)))

    def layer(self, name: str, x: str) -> tuple[str, str]:
        width, heads = self.config["hidden_size"], self.config["num_attention_heads"]

        def split(part: str, order: list[int]) -> str:
            rows = self.linear(f"{name}.attention.self.{part}", x)
            shaped = self.node("Reshape", rows, np.array([-1, heads, width // heads], np.int64))
            return self.node("Transpose", shaped, perm=order)

        damping = np.array((width // heads) ** -0.5, np.float32)
        query = self.node("Mul", split("query", [1, 0, 2]), damping)
        attention = self.node("Softmax", self.node("MatMul", query, split("key", [1, 2, 0])))
        mixed = self.node("MatMul", attention, split("value", [1, 0, 2]))
        mixed = self.node("Transpose", mixed, perm=[1, 0, 2])
        mixed = self.node("Reshape", mixed, np.array([-1, width], np.int64))
        y = self.output(f"{name}.attention.output", x, mixed)
        inner = self.node("Gelu", self.linear(f"{name}.intermediate.dense", y), domain=_RUNTIME)
        return self.output(f"{name}.output", y, inner), attention


def build_graph(config: Mapping[str, Any], tensor: Tensors, layers: int) -> bytes:
    """From "embeddings", pieces x width, to each layer's states and then each one's attention."""
    builder = _Builder(config, tensor)
    states, attention = [builder.normalise("embeddings", "embeddings")], []
    for number in range(layers):
        state, weights = builder.layer(f"encoder.layer.{number}", states[-1])
        states.append(state)
        attention.append(weights)
    shape = ["pieces", config["hidden_size"]]
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, None) for x in states[1:] + attention],
        builder.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=versions).SerializeToString()
