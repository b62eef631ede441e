"""Run the parser, a stretch at a time, and keep its analysis as plain tokens."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from spacy.language import Language as Pipeline
from spacy.tokens import Doc

from congruo.coref import syntax
from congruo.coref.lang.base import Language
from congruo.coref.pipelines import load_pipeline
from congruo.coref.segmentation import PARAGRAPH, find_breaks, normal_form, split_words
from congruo.coref.syntax import Token
from congruo.document import Document, Sentence, Word

# The parser sees about this many words at once, which bounds its memory on a book.
STRETCH = 600
_COLUMNS = ["LEMMA", "POS", "TAG", "DEP", "MORPH", "ENT_TYPE"]
_ENTITY_TYPES = {
    label: kind
    for kind, labels in {
        "person": "PERSON PER",
        "group": "ORG",
        "place": "GPE LOC FAC",
        "time": "DATE TIME",
        "quantity": "CARDINAL ORDINAL MONEY PERCENT QUANTITY",
        "other": "MISC NORP PRODUCT EVENT WORK_OF_ART LAW LANGUAGE",
    }.items()
    for label in labels.split()
}


@dataclass
class Parse:
    """A document's words and sentences, and a token for each word."""

    words: list[Word]
    sentences: list[Sentence]
    tokens: list[Token]


def parse(document: Document, language: Language) -> Parse:
    """Parse a document. Its words and sentences stand, where it has them."""
    nlp = load_pipeline(language.pipeline)
    words = document.words or split_words(document.text, nlp)
    breaks = find_breaks(document.text, words)
    forms = [normal_form(word.form) for word in words]
    starts: list[bool | None] = [False if document.sentences else None] * len(words)
    for sentence in document.sentences:
        starts[sentence.words.start] = True
    if words and not document.sentences:
        for index, kind in breaks.items():
            if kind == PARAGRAPH or _opens_turn(forms, index):
                starts[index] = True
    tokens: list[Token] = []
    for first, stop in pairwise([0, *_cuts(forms, starts)]):
        doc = Doc(nlp.vocab, forms[first:stop], sent_starts=[True, *starts[first + 1 : stop]])
        stretch = _tokens(nlp(doc), nlp, forms, first, tokens[-1].sentence + 1 if tokens else 0)
        language.reshape(stretch)
        syntax.finish(stretch)
        tokens += stretch
    for token, (before, word) in zip(tokens[1:], pairwise(words), strict=True):
        token.space_before = word.start > before.end
    for index, kind in breaks.items() if words else ():
        tokens[index].opens_line, tokens[index].opens_paragraph = True, kind == PARAGRAPH
    sentences = document.sentences or _sentences(tokens)
    for number, sentence in enumerate(sentences):
        for index in sentence.words:
            tokens[index].sentence = number
    return Parse(words, sentences, tokens)


def _opens_turn(forms: list[str], index: int) -> bool:
    """Does this line begin like "Ida:", or with a name in capitals?"""
    ahead = forms[index : index + 4]
    label = ahead[: ahead.index(":")] if ":" in ahead else ahead[:1] * (ahead[1:2] == ["."])
    capitals = ":" in ahead or ahead[0].isupper()
    ended = index == 0 or not forms[index - 1].islower()
    return bool(label) and capitals and ended and all(form[0].isupper() for form in label)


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
def _morphology(features: str) -> Mapping[str, str]:
    return dict(item.partition("=")[::2] for item in features.split("|"))


def _tokens(doc: Doc, nlp: Pipeline, forms: list[str], first: int, sentence: int) -> list[Token]:
    table = doc.to_array(_COLUMNS)
    strings = {key: nlp.vocab.strings[key] for key in np.unique(table).tolist()}
    shape = doc.to_array(["HEAD", "SENT_START", "ENT_IOB"]).astype(np.int64).tolist()
    tokens, name_start = [], -1
    for index, (row, (_, opens, iob)) in enumerate(zip(table.tolist(), shape, strict=True), first):
        lemma, pos, tag, dep, morph, label = (strings[key] for key in row)
        sentence += opens == 1 and index > first
        name_start = index if iob == 3 else name_start if iob == 1 else -1
        form = forms[index]
        analysis = (pos, tag or "X", dep, _morphology(morph), _ENTITY_TYPES.get(label, ""))
        lemma = form if lemma in ("", "--") else lemma
        tokens.append(
            Token(index, form, form.lower(), lemma.lower(), *analysis, name_start, sentence)
        )
    for position, (token, (offset, _, _)) in enumerate(zip(tokens, shape, strict=True)):
        if offset:
            token.attach(tokens[position + offset], "other")
    return tokens


def _sentences(tokens: list[Token]) -> list[Sentence]:
    starts = [b.index for a, b in pairwise(tokens) if a.sentence != b.sentence]
    return [Sentence(range(a, b)) for a, b in pairwise([0, *starts, len(tokens)]) if b > a]
