"""Resolve one document by a recipe that can travel to another process."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from congruo.document import Document
from congruo.errors import CongruoError, require_choice, warnings_to
from congruo.files import cause_of, digest, digest_of

if TYPE_CHECKING:
    from congruo.coref.decoding.corrections import Corrections
    from congruo.coref.resolver import Resolver
    from congruo.coref.results.chunking import Chunk
    from congruo.coref.results.resolution import Resolution
    from congruo.coref.results.rewriting import Rewriting

_resolvers: dict[tuple[object, ...], Resolver] = {}
_lock = threading.Lock()  # a Dask worker may have threads, and spaCy's pipeline is shared


class SetupError(CongruoError):
    """A fault of the options, the model or the machine, from which no document would be spared."""


class Result(NamedTuple):
    """A document, with its rewriting or its chunks if asked for; or else what went wrong."""

    document: Document | None
    rewriting: Rewriting | None = None
    fault: str = ""
    warnings: tuple[str, ...] = ()
    chunks: Sequence[Chunk] = ()


@dataclass(frozen=True)
class Job:
    """The options of a run. Without a model or a language, each document's language decides.

    In a job that rewrites, `min_confidence` is that of replacements, not of links, and 0 stands
    for the default. `choices` are further options of `rewrite`, by name. With `max_characters` it
    makes chunks.
    """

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
    disable: tuple[str, ...] = ()
    choices: tuple[tuple[str, Any], ...] = ()
    max_characters: int | None = None

    def with_model_digest(self) -> Job:
        """This job, with a digest of every model that it may use."""
        from congruo.coref.lang import LANGUAGES
        from congruo.coref.scorers.model import find_model

        if self.lang:
            require_choice("language", self.lang, LANGUAGES)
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
                result = self._result(self.resolve(document))
            return result._replace(warnings=tuple(warnings))
        except SetupError:
            raise
        except CongruoError as error:
            return Result(None, fault=str(error))
        except OSError as error:  # the document is in memory, so this is not its fault
            place = f" ({error.filename})" if error.filename else ""
            raise SetupError(f"The run cannot go on: {cause_of(error)}{place}") from None
        except Exception as error:  # one odd text must not cost a corpus its run
            return Result(None, fault=f"failed with {type(error).__name__}: {error}")

    def _result(self, resolved: Resolution) -> Result:
        document = resolved._plain()
        if not self.rewrite:
            return Result(document)
        choices: dict[str, Any] = {"min_confidence": self.min_confidence or None}
        choices.update(self.choices)
        if self.max_characters is None:
            return Result(document, resolved.rewrite(**choices))
        return Result(document, chunks=resolved.chunks(self.max_characters, **choices))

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
        options: dict[str, Any] = {
            "scheme": self.scheme,
            "decoder": self.decoder,
            "singletons": self.singletons,
            "min_confidence": 0.0 if self.rewrite else self.min_confidence,
            "time_limit": self.time_limit,
            "disable": self.disable,
        }
        key = (name, self.model_digest, *options.values())
        try:
            if self.lang:
                require_choice("language", self.lang, LANGUAGES)
            if key not in _resolvers:
                _resolvers[key] = load(name, **options)
            if self.lang not in (None, lang := _resolvers[key].lang):
                raise CongruoError(f"The model {name} is for {lang}, but --lang is {self.lang}.")
            load_pipeline(LANGUAGES[lang].pipeline)
        except CongruoError as error:
            raise SetupError(str(error)) from None
        except Exception as error:  # whatever it is, the document is not to blame
            cause = f"{type(error).__name__}: {error}"
            raise SetupError(f"The model {name} cannot be loaded ({cause}).") from None
        return _resolvers[key]
