"""Resolve one document by a recipe that can travel to another process."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from congruo.document import Document
from congruo.errors import CongruoError, require_choice

if TYPE_CHECKING:
    from congruo.coref.decoding.corrections import Corrections
    from congruo.coref.resolver import Resolver
    from congruo.coref.results.resolution import Resolution
    from congruo.coref.results.rewriting import Rewriting

_resolvers: dict[tuple[object, ...], Resolver] = {}
_lock = threading.Lock()  # a Dask worker may have threads, and spaCy's pipeline is shared


class SetupError(CongruoError):
    """A fault of the options or the model, from which no document would be spared."""


class Result(NamedTuple):
    """A document, with its rewriting if that was asked for; or else what went wrong."""

    document: Document | None
    rewriting: Rewriting | None = None
    fault: str = ""


@dataclass(frozen=True)
class Job:
    """The options of a run. Without a model or a language, each document's language decides."""

    lang: str | None = None
    model: str | None = None
    scheme: str = "general"
    decoder: str = "first"
    singletons: bool = False
    min_confidence: float = 0.0
    time_limit: float | None = None
    given_mentions: bool = False
    corrections: Corrections | None = None
    rewrite: bool = False

    def __call__(self, document: Document) -> Result:
        """Never fails for the document's sake."""
        try:
            with _lock:
                resolved = self.resolve(document)
            return Result(resolved, resolved.rewrite() if self.rewrite else None)
        except SetupError:
            raise
        except CongruoError as error:
            return Result(None, fault=str(error))
        except Exception as error:  # one odd text must not cost a corpus its run
            return Result(None, fault=f"failed with {type(error).__name__}: {error}")

    def resolve(self, document: Document) -> Resolution:
        mentions = [m for entity in document.entities for m in entity.mentions]
        if self.given_mentions and not mentions and not document.words:
            raise CongruoError("has no mentions to take; they come from CoNLL or JSON input")
        given = mentions if self.given_mentions else None
        return self._resolver(document)(document, mentions=given, corrections=self.corrections)

    def _resolver(self, document: Document) -> Resolver:
        """Each process loads a model once."""
        from congruo.coref.lang import LANGUAGES, detect_language
        from congruo.coref.parsing.pipelines import load_pipeline
        from congruo.coref.resolver import check_length, load

        check_length(document)
        name = self.model or self.lang or detect_language(document.text)
        key = (
            name,
            self.scheme,
            self.decoder,
            self.singletons,
            self.min_confidence,
            self.time_limit,
        )
        try:
            require_choice("language", self.lang or "en", LANGUAGES)
            if key not in _resolvers:
                _resolvers[key] = load(
                    name,
                    scheme=self.scheme,
                    decoder=self.decoder,
                    singletons=self.singletons,
                    min_confidence=self.min_confidence,
                    time_limit=self.time_limit,
                )
            if self.lang not in (None, lang := _resolvers[key].lang):
                raise CongruoError(f"The model {name} is for {lang}, but --lang is {self.lang}.")
            load_pipeline(LANGUAGES[lang].pipeline)
        except CongruoError as error:
            raise SetupError(str(error)) from None
        return _resolvers[key]
