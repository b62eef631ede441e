"""Resolve one document by a recipe that can travel to another process."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from congruo.document import Document
from congruo.errors import CongruoError, require_choice, warnings_to
from congruo.files import cause_of, digest, digest_of

if TYPE_CHECKING:
    from congruo.coref.decoding.corrections import Corrections
    from congruo.coref.resolver import Resolver
    from congruo.coref.results.resolution import Resolution
    from congruo.coref.results.rewriting import Rewriting

_resolvers: dict[tuple[object, ...], Resolver] = {}
_lock = threading.Lock()  # a Dask worker may have threads, and spaCy's pipeline is shared


class SetupError(CongruoError):
    """A fault of the options, the model or the machine, from which no document would be spared."""


class Result(NamedTuple):
    """A document, with its rewriting if that was asked for; or else what went wrong."""

    document: Document | None
    rewriting: Rewriting | None = None
    fault: str = ""
    warnings: tuple[str, ...] = ()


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
    model_digest: str = ""  # so that a worker that outlives a run notices new weights

    def with_model_digest(self) -> Job:
        """This job, with a digest of every model that it may use."""
        from congruo.coref.lang import LANGUAGES
        from congruo.coref.scorers.model import find_model

        require_choice("language", self.lang or "en", LANGUAGES)
        names = [self._named_model] if self._named_model else list(LANGUAGES)
        return replace(self, model_digest=digest_of([digest(find_model(name)) for name in names]))

    @property
    def _named_model(self) -> str | None:
        return self.lang if self.model in (None, "auto") else self.model

    def __call__(self, document: Document) -> Result:
        """Never fails for the document's sake."""
        warnings: list[str] = []
        try:
            with _lock, warnings_to(warnings.append):
                resolved = self.resolve(document)
                rewriting = resolved.rewrite() if self.rewrite else None
            return Result(resolved, rewriting, warnings=tuple(warnings))
        except SetupError:
            raise
        except CongruoError as error:
            return Result(None, fault=str(error))
        except OSError as error:  # the document is in memory, so this is not its fault
            place = f" ({error.filename})" if error.filename else ""
            raise SetupError(f"The run cannot go on: {cause_of(error)}{place}") from None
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
        from congruo.coref.lang import LANGUAGES
        from congruo.coref.lang.detection import detect_in_prose
        from congruo.coref.parsing.pipelines import load_pipeline
        from congruo.coref.resolver import check_length, load

        check_length(document)
        name = self._named_model or detect_in_prose(document)
        key = (
            name,
            self.model_digest,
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
        except Exception as error:  # whatever it is, the document is not to blame
            cause = f"{type(error).__name__}: {error}"
            raise SetupError(f"The model {name} cannot be loaded ({cause}).") from None
        return _resolvers[key]
