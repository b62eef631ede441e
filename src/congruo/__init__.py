"""Globally consistent decisions about language: classifiers propose, constraints dispose."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from congruo.coref.decoding.corrections import Corrections
    from congruo.coref.mentions.markable import Markable
    from congruo.coref.resolver import Resolver, load
    from congruo.coref.rules.base import Rule
    from congruo.document import Document, Entity, Mention
    from congruo.errors import CongruoError, CongruoWarning
    from congruo.formats.results import read_json
    from congruo.integrations.component import spacy_pipeline
    from congruo.learn.joint import JointClassifier
    from congruo.learn.memory import MemoryClassifier
    from congruo.solve.constraints import Constraint
    from congruo.solve.labelling import LabelModel
    from congruo.solve.partition import cluster, improving_clusterings, write_ilp

__version__ = "0.1.0"
__all__ = [
    "CongruoError",
    "CongruoWarning",
    "Constraint",
    "Corrections",
    "Document",
    "Entity",
    "JointClassifier",
    "LabelModel",
    "Markable",
    "MemoryClassifier",
    "Mention",
    "Resolver",
    "Rule",
    "cluster",
    "improving_clusterings",
    "load",
    "read_json",
    "spacy_pipeline",
    "write_ilp",
]

# Names are imported on first use, so that `import congruo` loads no heavy library.
_HOMES = {
    "CongruoError": "errors",
    "CongruoWarning": "errors",
    "Constraint": "solve.constraints",
    "Corrections": "coref.decoding.corrections",
    "Document": "document",
    "Entity": "document",
    "JointClassifier": "learn.joint",
    "LabelModel": "solve.labelling",
    "Markable": "coref.mentions.markable",
    "MemoryClassifier": "learn.memory",
    "Mention": "document",
    "Resolver": "coref.resolver",
    "Rule": "coref.rules.base",
    "cluster": "solve.partition",
    "improving_clusterings": "solve.partition",
    "load": "coref.resolver",
    "read_json": "formats.results",
    "spacy_pipeline": "integrations.component",
    "write_ilp": "solve.partition",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'congruo' has no attribute {name!r}")
    return getattr(importlib.import_module(f"congruo.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
