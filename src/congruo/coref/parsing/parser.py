"""Run the parser, a stretch at a time, and keep its analysis as plain tokens."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language as Pipeline
from spacy.tokens import Doc

from congruo.coref.lang import syntax
from congruo.coref.lang.base import Language
from congruo.coref.lang.syntax import Token
from congruo.coref.parsing.casing import restore_case
from congruo.coref.parsing.pipelines import load_pipeline
from congruo.coref.parsing.reading import Layout, read
from congruo.coref.parsing.segmentation import LINE, PARAGRAPH, normal_form
from congruo.coref.parsing.threads import one_thread
from congruo.document import Block, Chapter, Document, Sentence, Word
from congruo.formats.markup.prose import OPAQUE
from congruo.progress import steps

# The parser sees about this many words at once, which bounds its memory on a book.
STRETCH = 600
_MOST_WORD_TYPES = 100_000  # spaCy keeps each word that it meets, until it is loaded afresh
_STAND_IN = "Xerox"  # the parser reads a name in the place of an opaque word
_NAME_CONTEXT = 3  # words on each side
_LONGEST_CLOSING = 9  # words on a line of it
_COLUMNS: list[int | str] = ["LEMMA", "POS", "TAG", "DEP", "MORPH"]


@dataclass
class Parse:
    """A document's words, sentences, blocks and chapters, and a token for each word."""

    words: list[Word]
    sentences: list[Sentence]
    tokens: list[Token]
    blocks: list[Block] = field(default_factory=list)
    chapters: list[Chapter] = field(default_factory=list)


class _Plan(NamedTuple):
    """A document before parsing. `starts` says of each word if it opens a sentence, where known."""

    layout: Layout
    forms: list[str]
    starts: list[bool | None]
    stretches: list[tuple[int, int]]


def parse(document: Document, language: Language) -> Parse:
    """Parse a document. Its words, sentences, blocks and chapters stand, where it has them."""
    return parse_all([document], language)[0]


@one_thread()
def parse_all(documents: Sequence[Document], language: Language) -> list[Parse]:
    """The same for several, which is faster if they are short."""
    if len(load_pipeline(language.pipeline).vocab) > _MOST_WORD_TYPES:
        load_pipeline.cache_clear()
    nlp, plans = load_pipeline(language.pipeline), [_plan(d, language) for d in documents]
    unparsed = (
        Doc(nlp.vocab, plan.forms[first:stop], sent_starts=[True, *plan.starts[first + 1 : stop]])
        for plan in plans
        for first, stop in plan.stretches
    )
    docs = nlp.pipe(unparsed, disable=["ner"], batch_size=max(4, len(plans)))
    parsed: list[list[list[Token]]] = [[] for _ in plans]
    for plan, stretches in zip(plans, parsed, strict=True):
        for first, _ in steps("Parsing", plan.stretches):
            sentence = stretches[-1][-1].sentence + 1 if stretches else 0
            stretches.append(_tokens(next(docs), nlp, plan.forms, first, sentence))
    _recognise_names(chain.from_iterable(parsed), nlp, language)
    for plan, stretches in zip(plans, parsed, strict=True):
        for stretch in stretches:
            _name_opaque_words(stretch, plan.layout)
            language.reshape(stretch)
            syntax.finish(stretch)
    return [
        lay_out(document, plan.layout, list(chain.from_iterable(stretches)))
        for document, plan, stretches in zip(documents, plans, parsed, strict=True)
    ]


def _plan(document: Document, language: Language) -> _Plan:
    layout = read(document, language)
    forms = [normal_form(word.form) for word in layout.words]
    for index in layout.opaque:
        forms[index] = OPAQUE
    forms = restore_case(forms, layout, language, given=bool(document.words))
    for index in layout.opaque:
        forms[index] = _STAND_IN
    starts: list[bool | None] = [False if document.sentences else None] * len(forms)
    for given in document.sentences:
        starts[given.words.start] = True
    if not document.sentences:
        turns = (k for k in layout.wraps if forms[k - 1] in ".!?" and _opens_turn(forms, k))
        layout.breaks.update(dict.fromkeys(turns, LINE))
        for index, kind in layout.breaks.items():
            if kind == PARAGRAPH or _opens_turn(forms, index):
                starts[index] = True
        for index in _signature_lines(forms, layout.breaks, language):
            starts[index] = True
    return _Plan(layout, forms, starts, list(pairwise([0, *_cuts(forms, starts)])))


def _name_opaque_words(stretch: list[Token], layout: Layout) -> None:
    """Give each opaque word its own text back, as a name of no known type."""
    for token in stretch if layout.opaque else ():
        if token.index in layout.opaque:
            text = normal_form(layout.words[token.index].form)
            token.lower = token.lemma = f"`{text.lower()}`"
            token.form = text if any(map(str.isalnum, text)) else token.lower
            token.pos, token.entity, token.entity_start, token.opaque = "PROPN", "", -1, True


def lay_out(document: Document, layout: Layout, tokens: list[Token]) -> Parse:
    """Tell the tokens of their spacing, lines and sentences."""
    for token, spaced in zip(tokens, layout.spaced, strict=True):
        token.space_before = spaced
    for index, kind in layout.breaks.items():
        tokens[index].opens_line, tokens[index].opens_paragraph = True, kind == PARAGRAPH
    for index in layout.fixed:
        tokens[index].replaceable = False
    sentences = document.sentences or _sentences(tokens)
    for number, (indices, _) in enumerate(sentences):
        for index in indices:
            tokens[index].sentence = number
    return Parse(layout.words, sentences, tokens, layout.blocks, layout.chapters)


def _opens_turn(forms: list[str], index: int) -> bool:
    """Does this line begin like "Ida:", or with a name in capitals?"""
    ahead = forms[index : index + 4]
    label = ahead[: ahead.index(":")] if ":" in ahead else ahead[:1] * (ahead[1:2] == ["."])
    capitals = ":" in ahead or ahead[0].isupper()
    ended = index == 0 or not forms[index - 1].islower()
    return bool(label) and capitals and ended and all(form[0].isupper() for form in label)


def _signature_lines(forms: list[str], breaks: dict[int, int], language: Language) -> Iterator[int]:
    """A letter's closing and the lines below it, which the parser would take for one phrase."""
    closing = re.compile(rf"(?:{language.writing.closings})(?: ,)?")
    signing = closes = False
    for first, stop in pairwise([*sorted(breaks), len(forms)]):
        is_short = stop - first <= _LONGEST_CLOSING
        goes_on = closes or breaks[first] == LINE  # room may be left for a signature
        closes = is_short and closing.fullmatch(" ".join(forms[first:stop]).lower()) is not None
        signing = closes or (signing and is_short and goes_on)
        if signing:
            yield first


def _cuts(forms: list[str], starts: list[bool | None]) -> Iterator[int]:
    """Where each stretch stops: at a known sentence start, else a likely one, else anywhere."""
    last = 0
    for index in range(STRETCH, len(forms)):
        size = index - last
        if size < STRETCH:
            continue
        likely = starts[index] is None and forms[index - 1] == "." and forms[index].istitle()
        if starts[index] or (likely and size > 2 * STRETCH) or size > 5 * STRETCH:
            yield (last := index)
    if forms:
        yield len(forms)


@functools.cache
def morphology(features: str) -> Mapping[str, str]:
    """Case=Nom|Number=Sing as a mapping, which equal strings share."""
    return dict(item.partition("=")[::2] for item in features.split("|"))


def _tokens(doc: Doc, nlp: Pipeline, forms: list[str], first: int, sentence: int) -> list[Token]:
    table = doc.to_array(_COLUMNS)
    strings = {key: nlp.vocab.strings[key] for key in np.unique(table).tolist()}
    shape = doc.to_array(["HEAD", "SENT_START"]).astype(np.int64).tolist()
    tokens = []
    for index, (row, (_, opens)) in enumerate(zip(table.tolist(), shape, strict=True), first):
        lemma, pos, tag, dep, morph = map(strings.__getitem__, row)
        sentence += opens == 1 and index > first
        form = forms[index]
        lemma = form if lemma in ("", "--") else lemma
        analysis = (lemma.lower(), pos, tag or "X", dep, morphology(morph))
        tokens.append(Token(index, form, form.lower(), *analysis, sentence))
    for position, (token, (offset, _)) in enumerate(zip(tokens, shape, strict=True)):
        if offset:
            token.attach(tokens[position + offset], "other")
    return tokens


def _recognise_names(stretches: Iterable[list[Token]], nlp: Pipeline, language: Language) -> None:
    """Run the name recogniser around proper nouns alone: on all words it doubles the time."""

    def excerpt(seen: list[Token]) -> Doc:
        breaks = [b.index > a.index + 1 or b.sentence > a.sentence for a, b in pairwise(seen)]
        return Doc(nlp.vocab, [token.form for token in seen], sent_starts=[True, *breaks])

    if not nlp.has_pipe("ner"):
        return
    wanted = list(filter(None, map(_near_names, stretches)))
    recogniser: Any = nlp.get_pipe("ner")
    for seen, doc in zip(wanted, recogniser.pipe(map(excerpt, wanted), batch_size=16), strict=True):
        for name in doc.ents:
            mark_name(seen[name.start : name.end], name.label_, language)


def _near_names(tokens: list[Token]) -> list[Token]:
    near = {
        position + offset
        for position, token in enumerate(tokens)
        if token.pos == "PROPN"
        for offset in range(-_NAME_CONTEXT, _NAME_CONTEXT + 1)
    }
    return [token for position, token in enumerate(tokens) if position in near]


def mark_name(words: list[Token], label: str, language: Language) -> None:
    """Note a recognised name on its words, if one of them is a proper noun."""
    if label in language.entity_types and any(word.pos == "PROPN" for word in words):
        for word in words:
            word.entity, word.entity_start = language.entity_types[label], words[0].index


def _sentences(tokens: list[Token]) -> list[Sentence]:
    starts = [b.index for a, b in pairwise(tokens) if a.sentence != b.sentence]
    return [Sentence(range(a, b)) for a, b in pairwise([0, *starts, len(tokens)]) if b > a]
