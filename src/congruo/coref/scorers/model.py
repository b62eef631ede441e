"""A model on disk: a folder with a config, weights, a lexicon and a card. Nothing in it is code."""

from __future__ import annotations

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.lexicon import LEXICON, Lexicon
from congruo.coref.rules.schemes import PAPER, SCHEMES, Rules, Scheme
from congruo.coref.scorers.neural.backend import Backend
from congruo.coref.scorers.neural.encoder.adapter import MATRICES, Adapter, factor_names
from congruo.coref.scorers.neural.encoder.context import Encoder
from congruo.coref.scorers.neural.network import Network
from congruo.coref.scorers.neural.shape import Shape, array_lengths
from congruo.errors import CongruoError, InputError
from congruo.files import read_text, replacing

FORMAT_VERSION = 2
ENOUGH_WORDS = 100_000  # for a network to do without the rules that it can learn
PACKAGED = Path(__file__).parents[2] / "models"
CONFIG, WEIGHTS, CARD = "config.json", "weights.npz", "README.md"
INSTANCES = "instances"  # a memory-based model's only weights
CONTEXT_SCALE = "context_scale"  # among the weights: the mean and spread of an encoder's vectors


@dataclass
class Model:
    """A trained pair scorer for one language.

    `schemes` maps each scheme that the model offers to the trained one whose scores it uses.
    """

    lang: str
    schemes: dict[str, str]
    vocabulary: dict[str, int]
    weights: dict[str, NDArray[Any]]
    lexicon: Lexicon
    training: dict[str, Any]
    encoder: Encoder | None = None
    neighbours: int | None = None  # k, if it is the paper's memory-based model and no network
    threshold: float = 0.4  # the share of the probability that an antecedent needs
    # By scheme: a slope and an intercept on a link's log odds.
    calibration: dict[str, tuple[float, float]] = field(default_factory=dict)
    shape: Shape = field(default_factory=Shape)
    thresholds: dict[str, float] = field(default_factory=dict)  # of schemes that have their own

    @cached_property
    def networks(self) -> list[Network]:
        """The weights of the second and later are named 1/..., 2/..."""
        networks: dict[str, dict[str, NDArray[np.float32]]] = {"": {}}
        for key, weight in self.weights.items():
            number, _, name = key.rpartition("/")
            networks.setdefault(number, {})[name] = weight
        return [Network(Backend(weights), self.shape) for weights in networks.values()]

    @cached_property
    def memory(self) -> Any:
        """The memory-based classifier over the stored pairs."""
        from congruo.learn.memory import MemoryClassifier

        instances = self.weights[INSTANCES]
        return MemoryClassifier(self.neighbours or 1).fit(instances[:, :-1], instances[:, -1])

    @property
    def kind(self) -> str:
        """Which scorer reads the weights."""
        return "paper" if self.neighbours else "network"

    def with_weights(self, weights: dict[str, NDArray[Any]]) -> Model:
        """A copy with these, whose encoder has the adapter that is among them."""
        encoder = self.encoder
        if encoder and encoder.rank:
            encoder = replace(encoder, adapter=Adapter.among(weights))
        return replace(self, weights=weights, encoder=encoder)

    def trained_scheme(self, scheme: str) -> Scheme:
        """The one whose scores serve a scheme."""
        return SCHEMES[self.schemes[scheme]]

    def rules(self, scheme: str) -> Rules:
        """Those that go with the model under a scheme."""
        own = SCHEMES[scheme]
        if self.kind == "paper":
            return (*own.admission, *PAPER, *(r for r in own.rules if r.name == "group"))
        learnable = own.learnable | LANGUAGES[self.lang].learnable
        spared = learnable if self.has_learned(scheme) else ()
        barely_seen = "adapted" in self.training and not self.has_learned(scheme)
        is_new = self.schemes[scheme] != scheme or barely_seen
        admission = (*own.admission, *(own.conventions if is_new else ()))
        return tuple(rule for rule in (*admission, *own.rules) if rule.name not in spared)

    def has_learned(self, scheme: str) -> bool:
        """It takes the second generation's features, and enough text in the model's language."""
        corpora = (c for c in self.training["corpora"] if c["lang"] == self.lang)
        words = sum(corpus["words"] for corpus in corpora if corpus["scheme"] == scheme)
        return self.shape.generation > 1 and words >= ENOUGH_WORDS

    def threshold_for(self, scheme: str) -> float:
        """The scheme's own, else that of the scheme that serves it, else the model's."""
        served = self.thresholds.get(self.schemes[scheme], self.threshold)
        return self.thresholds.get(scheme, served)

    def calibration_for(self, scheme: str) -> tuple[float, float]:
        """The scheme's own, else that of the scheme that serves it, else the mean of all."""
        slope, intercept = np.mean(list(self.calibration.values()) or [(1, 0)], axis=0).tolist()
        return (
            self.calibration.get(scheme)
            or self.calibration.get(self.schemes[scheme])
            or (slope, intercept)
        )

    def setting(self, scheme: str) -> list[int]:
        """The symbols that tell the network the scheme and the language."""
        return [self.vocabulary.get(s, 0) for s in setting_symbols(self.schemes[scheme], self.lang)]

    def save(self, folder: str | Path, card: str) -> None:
        """Write the folder, whole or not at all."""
        check_replaceable(folder)
        config = {
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "lang": self.lang,
            "schemes": self.schemes,
            "training": self.training,
            "encoder": self.encoder.config() if self.encoder else None,
            "shape": asdict(self.shape),
            "neighbours": self.neighbours,
            "threshold": self.threshold,
            "thresholds": self.thresholds,
            "calibration": self.calibration,
            "symbols": sorted(self.vocabulary, key=self.vocabulary.__getitem__),
        }
        halved: dict[str, Any] = {name: _floats(w, np.float16) for name, w in self.weights.items()}
        with replacing(folder) as scratch:
            scratch.mkdir()
            (scratch / CONFIG).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
            (scratch / CARD).write_text(card, encoding="utf-8")
            np.savez_compressed(scratch / WEIGHTS, **halved)
            # A packaged model shares the lexicon of its language.
            if self.lexicon.path and Path(folder).resolve().parent != PACKAGED.resolve():
                shutil.copyfile(self.lexicon.path, scratch / LEXICON)


def _floats(array: NDArray[Any], kind: type) -> NDArray[Any]:
    return array.astype(kind) if array.dtype.kind == "f" else array


def setting_symbols(scheme: str, lang: str) -> list[str]:
    """The names of those symbols."""
    return [f"scheme {scheme}", f"language {lang}"]


def check_replaceable(folder: str | Path) -> None:
    """Refuse to overwrite anything but an empty folder or a model."""
    path = Path(folder)
    names = {entry.name for entry in path.iterdir()} if path.is_dir() else set()
    if path.is_file() or names not in (
        set(),
        {CONFIG, WEIGHTS, CARD},
        {CONFIG, WEIGHTS, LEXICON, CARD},
    ):
        raise InputError(folder, None, "exists and is not just a model; choose a new folder")


def find_model(name: str | Path) -> Path:
    """The folder of a packaged model by its name, or the given folder."""
    packaged = sorted(entry.name for entry in PACKAGED.iterdir() if entry.is_dir())
    if isinstance(name, str) and name in packaged:
        return PACKAGED / name
    if not (Path(name) / CONFIG).is_file():
        raise CongruoError(
            f"No model {str(name)!r}. Give {' or '.join(packaged)}, or a folder with a {CONFIG}, "
            "such as models/de-news in a clone of the repository."
        )
    return Path(name)


def load_model(name: str | Path) -> Model:
    """Read a model of any format version so far."""
    folder = find_model(name)
    with _reading(folder / CONFIG) as path:
        model = _configured(json.loads(read_text(path)), path)
    with _reading(folder / WEIGHTS) as path:
        with np.load(path, allow_pickle=False) as stored:
            weights = {key: _floats(stored[key], np.float32) for key in stored}
        _check_weights(model, weights, path)
        model = model.with_weights(weights)
    if (folder / LEXICON).exists():
        with _reading(folder / LEXICON) as path:
            model.lexicon = Lexicon(path.resolve())
            model.lexicon.row("")  # so that a fault shows at once
    return model


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except CongruoError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"is not JSON: {error.msg}") from None
    except (
        OSError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = f"is missing or damaged ({type(error).__name__}: {str(error)[:80]})"
        raise InputError(path, None, cause) from None


def _configured(config: dict[str, Any], path: Path) -> Model:
    """The model that a config describes, as yet without weights."""
    if (version := config["format_version"]) not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            path, None, f"has format version {version}, which is unknown here; upgrade congruo"
        )
    lang, schemes = config["lang"], dict(config["schemes"])
    if lang not in LANGUAGES or {*schemes, *schemes.values()} - SCHEMES.keys():
        raise InputError(path, None, "names a language or scheme that congruo does not have")
    lines = dict(config.get("calibration", {}))
    model = Model(
        lang,
        schemes,
        vocabulary={symbol: number for number, symbol in enumerate(config["symbols"], 1)},
        weights={},
        lexicon=LANGUAGES[lang].lexicon,
        training=config["training"],
        encoder=Encoder(**config["encoder"]) if config.get("encoder") else None,
        neighbours=config.get("neighbours"),
        threshold=float(config.get("threshold", 0.4)),
        calibration={scheme: (float(a), float(b)) for scheme, (a, b) in lines.items()},
        shape=Shape(**config.get("shape", {})),
        thresholds={key: float(value) for key, value in dict(config.get("thresholds", {})).items()},
    )
    if (kind := config.get("kind", model.kind)) != model.kind:
        raise InputError(path, None, f"names the kind {kind!r}, which does not fit the rest of it")
    needed = {symbol for base in schemes.values() for symbol in setting_symbols(base, lang)}
    if model.kind == "network" and needed - model.vocabulary.keys():
        raise InputError(path, None, "names a language or scheme that the model does not have")
    return model


def _check_weights(model: Model, weights: dict[str, NDArray[Any]], path: Path) -> None:
    """Each array must be there, in its shape."""
    wanted: dict[str, int | None] = {INSTANCES: None}
    if model.kind == "network":
        one = array_lengths(model.shape, len(model.vocabulary) + 1, model.encoder is not None)
        numbers = {key.rpartition("/")[0] for key in weights} | {""}
        wanted = {f"{n}/" * bool(n) + name: size for n in numbers for name, size in one.items()}
        wanted |= {CONTEXT_SCALE: 2} if model.encoder else {}
    if model.encoder and model.encoder.rank:
        wanted |= {name: model.encoder.layers for part in MATRICES for name in factor_names(part)}
    for name, length in wanted.items():
        if name not in weights:
            raise InputError(path, None, f"lacks the array {name}; copy the model again")
        if length not in (None, len(weights[name])):
            raise InputError(path, None, f"does not belong to the {CONFIG} beside it")
