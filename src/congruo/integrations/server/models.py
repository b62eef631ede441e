"""The resolvers of a server, each loaded once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.lang import LANGUAGES
from congruo.coref.resolver import AUTO, Resolver, check_length, language_of
from congruo.coref.results.resolution import Resolution
from congruo.document import Document
from congruo.errors import CongruoError, require_choice, warnings_to


class Outcome(NamedTuple):
    """A resolved text, and what its user should be told."""

    document: Resolution
    warnings: list[str]


class Models:
    """A resolver for each language: the one that is named, or else the fast one.

    With `lang`, or with a single model, a text is taken to be in that language unless it says
    otherwise. `load` makes a resolver from a model's name.
    """

    def __init__(
        self, load: Callable[[str], Resolver], names: Sequence[str] = (), lang: str | None = None
    ) -> None:
        self._load = load
        self._resolvers: dict[str, Resolver] = {}
        self.names: dict[str, str] = {}  # of those that are loaded, by language
        if lang:
            require_choice("language", lang, LANGUAGES)
        for name in names:
            if name != AUTO:
                self._add(name)
        if lang and self.names and lang not in self.names:
            raise CongruoError(f"--lang is {lang}, but no --model is for that language.")
        self._lang = lang or (next(iter(self.names), None) if len(names) == 1 else None)
        if self._lang:
            self._for(self._lang)

    def _add(self, name: str) -> None:
        resolver = self._load(name)
        if other := self.names.get(resolver.lang):
            raise CongruoError(f"The models {other} and {name} are both for {resolver.lang}.")
        resolver("A.")  # which loads its parser
        self._resolvers[resolver.lang] = resolver
        self.names = self.names | {resolver.lang: name}  # a new one, as another thread reads it

    def _for(self, lang: str | None) -> Resolver:
        assert lang is not None
        if lang not in self._resolvers:
            self._add(lang)
        return self._resolvers[lang]

    def resolve(self, document: Document, corrections: Corrections | None = None) -> Outcome:
        """One text."""
        document, warnings = self._with_language(document)
        with warnings_to(warnings.append):
            return Outcome(self._for(document.lang)(document, corrections=corrections), warnings)

    def resolve_all(self, documents: Iterable[Document]) -> Iterator[Outcome]:
        """Several texts without corrections, which is faster than one by one."""
        known = [self._with_language(document) for document in documents]
        results = {
            lang: self._for(lang).pipe([d for d, _ in known if d.lang == lang])
            for lang in {document.lang for document, _ in known}
        }
        return (Outcome(next(results[document.lang]), warnings) for document, warnings in known)

    def _with_language(self, document: Document) -> tuple[Document, list[str]]:
        check_length(document)
        warnings: list[str] = []
        if document.lang not in LANGUAGES:
            with warnings_to(warnings.append):
                document = replace(document, lang=self._lang or language_of(document))
        return document, warnings
