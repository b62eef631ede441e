"""Text in, entities out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options
from congruo.coref.lang import LANGUAGES
from congruo.coref.mentions.analysis import analyse
from congruo.coref.mentions.lookup import offsets
from congruo.coref.mentions.markables import Markable
from congruo.coref.parsing.parser import Parse, parse, parse_all
from congruo.coref.parsing.spacy_docs import take_parse
from congruo.coref.parsing.threads import one_thread
from congruo.coref.results.resolution import Resolution
from congruo.coref.scorers.model import Model, load_model
from congruo.document import Document, Mention, word_range
from congruo.errors import CongruoError, InputError, require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.problem import check_constraints

MAX_CHARACTERS = 5_000_000
_BATCH_CHARACTERS = 15_000
Given = Iterable[Mention | tuple[int, int]]


class Resolver:
    """A model with its options, as `load` makes it. Call it on a text."""

    def __init__(
        self, model: Model, scheme: str = "general", options: Options | None = None
    ) -> None:
        require_choice("scheme", scheme, model.schemes)
        self._model, self._language = model, LANGUAGES[model.lang]
        self._options = options or Options()
        self.lang, self.scheme = model.lang, scheme
        if model.encoder is not None:
            model.encoder.load()  # so that a missing one shows at once

    def __call__(
        self,
        text: str | Document,
        *,
        mentions: Given | None = None,
        corrections: Corrections | None = None,
    ) -> Resolution:
        """Resolve a string, or a `Document`, whose words and sentences stand if it has them.

        With `mentions`, as (start, end) offsets, only these are linked. They grow to whole words.
        """
        document = _checked(text)
        return self._resolve(document, parse(document, self._language), mentions, corrections)

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Resolution]:
        """Resolve texts lazily, reading only a few thousand words ahead."""
        if isinstance(texts, str):
            raise TypeError("pipe takes several texts; call the resolver itself on one.")
        return (
            resolved
            for batch in _batches(texts)
            for resolved in map(self._resolve, batch, parse_all(batch, self._language))
        )

    def from_spacy(self, doc: Doc) -> Resolution:
        """Resolve a text that one of spaCy's own pipelines has parsed, without parsing it again."""
        check_length(document := Document(doc.text))
        return self._resolve(document, take_parse(doc, document, self._language))

    def _resolve(
        self,
        document: Document,
        parsed: Parse,
        mentions: Given | None = None,
        corrections: Corrections | None = None,
    ) -> Resolution:
        spans = None if mentions is None else [_words(m, document, parsed) for m in mentions]
        analysis = analyse(parsed, self._language, self._model.lexicon, spans)
        options = replace(self._options, corrections=corrections) if corrections else self._options
        with one_thread():
            return Resolution(Evidence(document, analysis, self._model, self.scheme), options)


def _checked(text: str | Document) -> Document:
    document = Document(text) if isinstance(text, str) else text
    if not isinstance(document, Document):
        raise TypeError(f"A resolver takes a str or a Document, not {type(text).__name__}.")
    check_length(document)
    return document


def _batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in map(_checked, texts):
        batch.append(document)
        if (size := size + len(document.text) + 50) >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _words(
    mention: Mention | tuple[int, int], document: Document, parsed: Parse
) -> tuple[int, int]:
    if isinstance(mention, Mention) and document.words and mention.words:
        return mention.words[0], mention.words[-1]
    start, end = offsets(mention)
    words = word_range(parsed.words, start, end)
    if not words or not 0 <= start < end <= len(document.text):
        raise CongruoError(f"The given mention {start}:{end} covers no word of the text.")
    return words[0], words[-1]


def check_length(document: Document) -> None:
    """Refuse a text over the size limit."""
    if len(document.text) > MAX_CHARACTERS:
        cause = f"has {len(document.text):,} characters, over the limit of {MAX_CHARACTERS:,}"
        raise InputError(document.id or "the text", None, f"{cause}; split it")


def load(
    model: str | Path,
    *,
    scheme: str = "general",
    decoder: str = "first",
    singletons: bool = False,
    constraints: Iterable[Constraint[Markable, Any]] = (),
    min_confidence: float = 0.0,
    time_limit: float | None = None,
) -> Resolver:
    """Load a resolver.

    Args:
        model: A packaged model's name, such as "en" or "de", or a model's folder.
        scheme: What counts as a mention and a link: "general", or a corpus's scheme.
        decoder: One of those of `cluster`.
        singletons: Also list entities that are mentioned only once.
        constraints: Further hard rules, as instances of `Constraint` over `Markable`s.
        min_confidence: Make no link of a lower confidence.
        time_limit: Seconds that an exact decoder may take for one document.
    """
    rules = check_constraints(constraints)
    options = Options(decoder, singletons, rules, min_confidence, time_limit)
    return Resolver(load_model(model), scheme, options)
