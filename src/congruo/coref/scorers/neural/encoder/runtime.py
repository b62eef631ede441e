"""Fetch an encoder from the Hugging Face hub, or take it from a folder, and run it."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from congruo.errors import CongruoError, InputError, require_extra
from congruo.files import read_text

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_TYPES = ("roberta", "xlm-roberta", "camembert")


class Transformer:
    """The lowest `layers` layers of a pretrained encoder, on ONNX Runtime."""

    def __init__(self, name: str, layers: int) -> None:
        modules = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
        require_extra("accurate", "A model with an encoder", *modules)
        import onnxruntime
        from joblib import cpu_count
        from safetensors import SafetensorError, safe_open
        from tokenizers import Tokenizer

        from congruo.coref.scorers.neural.encoder.graph import build_graph

        config_path, tokenizer_path, weights_path = (_locate(name, file) for file in _FILES)
        config = json.loads(read_text(config_path))
        if config.get("model_type") not in _TYPES:
            raise InputError(config_path, None, f"needs a model_type of {', '.join(_TYPES)}")
        self.layers = min(layers, config["num_hidden_layers"])
        self.heads, self.width = config["num_attention_heads"], config["hidden_size"]
        self.tokenizer = Tokenizer.from_file(str(tokenizer_path))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        try:
            self._weights = safe_open(weights_path, "np")
        except SafetensorError as error:
            raise InputError(weights_path, None, f"is damaged ({error}); delete it") from None
        names = self._weights.keys()
        self._prefix = "roberta." * any(key.startswith("roberta.") for key in names)
        self._ends = config["bos_token_id"], config["eos_token_id"]
        places = self._tensor("embeddings.position_embeddings.weight")[config["pad_token_id"] + 1 :]
        self._places = places + self._tensor("embeddings.token_type_embeddings.weight")[0]
        self.fingerprint = hashlib.sha256(places.tobytes()).hexdigest()[:16]
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else min(cpu_count(), 8)
        self._session = onnxruntime.InferenceSession(
            build_graph(config, self._tensor, self.layers), options, ["CPUExecutionProvider"]
        )

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return self._weights.get_tensor(self._prefix + name).astype(np.float32)

    def run(self, pieces: Sequence[int]) -> tuple[NDArray[np.float32], list[NDArray[np.float32]]]:
        """Layers x pieces x width states, and for each head a pieces x pieces attention matrix."""
        # Rows are read from the file as needed: a multilingual table would fill 768 MB.
        table = self._weights.get_slice(f"{self._prefix}embeddings.word_embeddings.weight")
        rows = np.vstack([table[k : k + 1] for k in (self._ends[0], *pieces, self._ends[1])])
        outputs = self._session.run(None, {"embeddings": rows + self._places[: len(rows)]})
        attention = [head[1:-1, 1:-1] for layer in outputs[self.layers :] for head in layer]
        return np.stack(outputs[: self.layers])[:, 1:-1], attention


@functools.cache
def load_transformer(name: str, layers: int) -> Transformer:
    """Load an encoder once per process."""
    return Transformer(name, layers)


def _locate(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(name).is_dir():
        if not (Path(name) / file).is_file():
            raise InputError(name, None, f"is no encoder: it has no {file}")
        return Path(name) / file
    try:
        if isinstance(cached := try_to_load_from_cache(name, file), str):
            return Path(cached)
        print(f"Fetching {file} of the encoder {name} (once) ...", file=sys.stderr, flush=True)
        return Path(hf_hub_download(name, file))
    except Exception as error:  # the hub's errors and its HTTP client's have no common base class
        cause = str(error).strip().splitlines() or [type(error).__name__]
        raise CongruoError(
            f"The encoder {name} could not be fetched ({cause[0]}). On a machine that is online, "
            f"run `hf download {name} {' '.join(_FILES)}`, and copy its Hugging Face cache here."
        ) from error
