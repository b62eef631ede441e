"""Text in, entities out."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options
from congruo.coref.decoding.verdicts import admitted, judge, withheld
from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.detection import detect_in_prose
from congruo.coref.mentions.analysis import analyse
from congruo.coref.mentions.lookup import offsets
from congruo.coref.mentions.markable import Markable
from congruo.coref.parsing.parser import Parse, parse, parse_all
from congruo.coref.parsing.spacy_docs import take_parse
from congruo.coref.parsing.threads import one_thread
from congruo.coref.results.resolution import Resolution
from congruo.coref.rules.base import Rule
from congruo.coref.rules.choosing import choose_rules
from congruo.coref.rules.schemes import SCHEMES, Rules
from congruo.coref.scorers.base import Scores
from congruo.coref.scorers.kinds import SCORERS
from congruo.coref.scorers.model import Model, load_model
from congruo.document import Document, Mention, word_range
from congruo.errors import CongruoError, InputError, require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.problem import check_constraints

AUTO = "auto"
MAX_CHARACTERS = 5_000_000
_BATCH_CHARACTERS = 15_000
Given = Iterable[Mention | tuple[int, int]]


class Resolver:
    """A model with its options, as `load` makes it. Call it on a text."""

    def __init__(
        self,
        model: Model,
        scheme: str = "general",
        options: Options | None = None,
        rules: Rules | None = None,
    ) -> None:
        require_choice("scheme", scheme, model.schemes)
        self._model, self._language = model, LANGUAGES[model.lang]
        self._scorer = SCORERS[model.kind](model, scheme)
        self._options = options or Options()
        self.rules = tuple(model.rules(scheme) if rules is None else rules)
        self.lang, self.scheme = model.lang, scheme
        if model.encoder is not None:
            model.encoder.load()  # so that a missing one shows at once

    def __call__(
        self,
        text: str | Document,
        *,
        markup: str | None = None,
        mentions: Given | None = None,
        corrections: Corrections | None = None,
    ) -> Resolution:
        """Resolve a string, or a `Document`, whose words and sentences stand if it has them.

        With `markup` ("markdown", "html" or "tei"), only the prose is resolved. With `mentions`, as
        (start, end) offsets, only these are linked. They grow to whole words.
        """
        return self._resolve(_checked(text, markup), None, mentions, corrections)

    def pipe(
        self, texts: Iterable[str | Document], *, markup: str | None = None
    ) -> Iterator[Resolution]:
        """Resolve texts lazily, reading only a few thousand words ahead."""
        return (done for batch in _batches(texts, markup) for done in self._resolve_all(batch))

    def _resolve_all(self, documents: list[Document]) -> Iterator[Resolution]:
        return map(self._resolve, documents, parse_all(documents, self._language))

    def from_spacy(self, doc: Doc) -> Resolution:
        """Resolve a text that one of spaCy's own pipelines has parsed, without parsing it again."""
        check_length(document := Document(doc.text))
        return self._resolve(document, take_parse(doc, document, self._language))

    @one_thread()
    def _resolve(
        self,
        document: Document,
        parsed: Parse | None = None,
        mentions: Given | None = None,
        corrections: Corrections | None = None,
    ) -> Resolution:
        """The whole flow: parse, find mentions, score, decode, present."""
        model, rules = self._model, self.rules
        parsed = parsed or parse(document, self._language)

        spans = None if mentions is None else [_words(m, document, parsed) for m in mentions]
        analysis = analyse(parsed, self._language, model.lexicon, spans)
        candidates = admitted(analysis, rules)

        scores = Scores.empty()
        if analysis.markables:
            scores = self._scorer.score(analysis, candidates, withheld(analysis, rules))

        verdicts = judge(analysis, rules, scores.antecedents.candidates)
        evidence = Evidence(
            *(document, analysis, self.scheme, candidates, scores, verdicts),
            threshold=model.threshold_for(self.scheme),
            calibration=model.calibration_for(self.scheme),
            has_encoder=model.encoder is not None,
            knows_scheme=model.has_learned(self.scheme),
        )
        options = replace(self._options, corrections=corrections) if corrections else self._options
        settlement = decide(evidence, options)

        return Resolution(evidence, options, settlement)


class AutoResolver(Resolver):
    """Gives each text to the fast model of its language, which is loaded when first needed."""

    def __init__(self, make: Callable[[str], Resolver], scheme: str) -> None:
        self._make, self._made, self.scheme = make, dict[str, Resolver](), scheme
        self.lang = AUTO

    def _for(self, lang: str) -> Resolver:
        if lang not in self._made:
            self._made[lang] = self._make(lang)
        return self._made[lang]

    def _resolve(self, document: Document, *more: Any) -> Resolution:
        return self._for(language_of(document))._resolve(document, *more)

    def _resolve_all(self, documents: list[Document]) -> Iterator[Resolution]:
        for lang, alike in groupby(documents, language_of):
            yield from self._for(lang)._resolve_all(list(alike))

    def from_spacy(self, doc: Doc) -> Resolution:
        require_choice("language", doc.lang_, LANGUAGES)
        return self._for(doc.lang_).from_spacy(doc)


def language_of(document: Document) -> str:
    """The language that a document names, or else that of its prose."""
    return document.lang if document.lang in LANGUAGES else detect_in_prose(document)


def _checked(text: str | Document, markup: str | None) -> Document:
    document = Document(text) if isinstance(text, str) else text
    if not isinstance(document, Document):
        raise TypeError(f"A resolver takes a str or a Document, not {type(text).__name__}.")
    check_length(document)
    return replace(document, markup=markup) if markup else document


def _batches(texts: Iterable[str | Document], markup: str | None) -> Iterator[list[Document]]:
    if isinstance(texts, str):
        raise TypeError("pipe takes several texts; call the resolver itself on one.")
    return _in_batches(_checked(text, markup) for text in texts)


def _in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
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
    rules: Iterable[Rule] = (),
    disable: Iterable[str] = (),
) -> Resolver:
    """Load a resolver.

    Args:
        model: A packaged model's name, such as "en" or "de", or a model's folder. "auto" gives each
            text to the fast model of its language.
        scheme: What counts as a mention and a link: "general", or a corpus's scheme.
        decoder: One of those of `cluster`.
        singletons: Also list entities that are mentioned only once.
        constraints: Further hard rules, as instances of `Constraint` over `Markable`s.
        min_confidence: Make no link of a lower confidence.
        time_limit: Seconds that an exact decoder may take for one document.
        rules: Further rules, as instances of `Rule`.
        disable: The names of built-in rules to switch off.
    """
    options = Options(decoder, singletons, min_confidence, time_limit)
    added: list[Any] = [*rules, *check_constraints(constraints)]
    off = [disable] if isinstance(disable, str) else list(disable)
    require_choice("scheme", scheme, SCHEMES)
    choose_rules((), off, added)  # so that a fault shows at once
    make = functools.partial(_load, scheme=scheme, options=options, off=off, added=added)
    return AutoResolver(make, scheme) if model == AUTO else make(model)


def _load(
    name: str | Path, scheme: str, options: Options, off: list[str], added: list[Any]
) -> Resolver:
    model = load_model(name)
    require_choice("scheme", scheme, model.schemes)
    return Resolver(model, scheme, options, choose_rules(model.rules(scheme), off, added))
