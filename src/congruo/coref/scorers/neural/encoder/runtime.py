"""Fetch an encoder from the Hugging Face hub, or take it from a folder, and run it."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.parsing.pipelines import cache_folder
from congruo.coref.scorers.neural.encoder.adapter import Adapter
from congruo.coref.scorers.neural.encoder.pieces import Pieces
from congruo.errors import CongruoError, InputError, require_extra
from congruo.files import read_text, replacing

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_TYPES = ("roberta", "xlm-roberta", "camembert")
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_GRAPH_VERSION = 1  # of the graphs in the cache


class Reading(NamedTuple):
    """What each layer makes of a window: pieces x width, with the two end marks."""

    states: list[NDArray[np.float32]]
    queries: list[NDArray[np.float32]]
    keys: list[NDArray[np.float32]]
    heads: int  # in one layer

    def mean_state(self, layers: Sequence[int]) -> NDArray[np.float32]:
        """Pieces x width. Layers count from 1."""
        total: Any = functools.reduce(np.add, (self.states[k - 1][1:-1] for k in layers))
        return total / len(layers)

    def attention(self, head: int, pieces: NDArray[np.intp]) -> NDArray[np.float32]:
        """How much some pieces attend to each piece. Heads count on from layer to layer."""
        layer, place = divmod(head, self.heads)
        width = self.keys[layer].shape[1] // self.heads
        own = slice(place * width, (place + 1) * width)
        scores = (self.queries[layer][pieces + 1, own] * width**-0.5) @ self.keys[layer][:, own].T
        scores -= scores.max(axis=1, keepdims=True)
        shares = np.exp(np.maximum(scores, -50, out=scores), out=scores)
        return shares[:, 1:-1] / shares.sum(axis=1, keepdims=True)


class Transformer:
    """The lowest `layers` layers of a pretrained encoder, on ONNX Runtime."""

    def __init__(
        self,
        name: str,
        layers: int,
        revision: str | None = None,
        outliers: tuple[int, ...] = (),
        adapter: Adapter | None = None,
    ) -> None:
        modules = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
        require_extra("accurate", "A model with an encoder", *modules)
        from safetensors import SafetensorError, safe_open

        config_path, tokenizer_path, self._path = (_locate(name, f, revision) for f in _FILES)
        self.config = config = json.loads(read_text(config_path))
        if config.get("model_type") not in _TYPES:
            raise InputError(config_path, None, f"needs a model_type of {', '.join(_TYPES)}")
        # The hub keeps each revision's files in a folder of that name.
        self.revision = None if Path(name).is_dir() else self._path.parent.name
        self.layers = min(layers, config["num_hidden_layers"])
        self.heads, self.width = config["num_attention_heads"], config["hidden_size"]
        self.pieces = Pieces(tokenizer_path)
        try:
            self._weights = safe_open(self._path, "np")
        except SafetensorError as error:
            raise InputError(self._path, None, f"is damaged ({error}); delete it") from None
        names = self._weights.keys()
        self._prefix = "roberta." * any(key.startswith("roberta.") for key in names)
        self._adapter = adapter
        self.ends = config["bos_token_id"], config["eos_token_id"]
        places = self.tensor("embeddings.position_embeddings.weight")[config["pad_token_id"] + 1 :]
        self.places = places + self.tensor("embeddings.token_type_embeddings.weight")[0]
        self.longest = len(places) - 2  # pieces in a window
        self.fingerprint = hashlib.sha256(places.tobytes()).hexdigest()[:16]
        self._session = self._start(outliers)

    def tensor(self, name: str) -> NDArray[np.float32]:
        """One of the weights, with the adapter's change."""
        from safetensors import safe_open

        # Opened anew each time, or the pages of every tensor would stay in this process's memory.
        with safe_open(self._path, "np") as weights:
            tensor = weights.get_tensor(self._prefix + name).astype(np.float32)
        return self._adapter.changed(name, tensor) if self._adapter else tensor

    def _start(self, outliers: Sequence[int]) -> Any:
        """On a GPU with the weights as they are, or else on the CPU with 8-bit ones."""
        import onnxruntime
        from joblib import cpu_count

        gpus = [name for name in onnxruntime.get_available_providers() if name in _GPUS]
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # faults come as exceptions
        options.enable_mem_pattern = False  # it would keep a plan for each length of window
        # Threads spin between the steps of a run, since waking them can take as long as a step.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else min(cpu_count(), 8)

        def start(graph: str | bytes) -> Any:
            providers, slower = [*gpus, "CPUExecutionProvider"], {"SkipLayerNormFusion"}
            return onnxruntime.InferenceSession(
                graph, options, providers, disabled_optimizers=slower
            )

        kind = "-".join(map(str, [_GRAPH_VERSION, self.layers, *(["float"] if gpus else outliers)]))
        kind += f"-{self._adapter.digest}" if self._adapter else ""
        path = cache_folder() / "encoders" / f"{self.fingerprint}-{self.revision}-{kind}.onnx"
        if self.revision and path.is_file():
            with contextlib.suppress(Exception):  # a damaged one is made again
                return start(str(path))
        from congruo.coref.scorers.neural.encoder.graph import build_graph

        graph = build_graph(self.config, self.tensor, self.layers, None if gpus else outliers)
        if self.revision:  # a folder's files can change, so its graph is not kept
            with contextlib.suppress(OSError, CongruoError), replacing(path) as scratch:
                scratch.write_bytes(graph)
        return start(graph)

    def run(self, pieces: Sequence[int]) -> Reading:
        """Read a window."""
        # Rows are read from the file as needed: a multilingual table would fill 768 MB.
        table = self._weights.get_slice(f"{self._prefix}embeddings.word_embeddings.weight")
        rows = np.vstack([table[k : k + 1] for k in (self.ends[0], *pieces, self.ends[1])])
        embeddings = (rows + self.places[: len(rows)])[None]
        outputs = [batch[0] for batch in self._session.run(None, {"embeddings": embeddings})]
        return Reading(outputs[::3], outputs[1::3], outputs[2::3], self.heads)


@functools.cache
def load_transformer(
    name: str,
    layers: int,
    revision: str | None = None,
    outliers: tuple[int, ...] = (),
    adapter: Adapter | None = None,
) -> Transformer:
    """Load an encoder once per process."""
    return Transformer(name, layers, revision, outliers, adapter)


def _locate(name: str, file: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(name).is_dir():
        if not (Path(name) / file).is_file():
            raise InputError(name, None, f"is no encoder: it has no {file}")
        return Path(name) / file
    try:
        if isinstance(cached := try_to_load_from_cache(name, file, revision=revision), str):
            return Path(cached)
        print(f"Fetching {file} of the encoder {name} (once) ...", file=sys.stderr, flush=True)
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:  # the hub's errors and its HTTP client's have no common base class
        cause = str(error).strip().splitlines() or [type(error).__name__]
        command = " ".join(
            ["hf download", name, *_FILES, *(["--revision", revision] if revision else [])]
        )
        raise CongruoError(
            f"The encoder {name} could not be fetched ({cause[0]}). On a machine that is online, "
            f"run `{command}`, and copy its Hugging Face cache here."
        ) from error
