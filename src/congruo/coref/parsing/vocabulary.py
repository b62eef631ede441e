"""What is known of a language's spelling before anything is parsed."""

from __future__ import annotations

import functools
import re
from typing import Any

from spacy.strings import get_string_id

from congruo.coref.lang.base import Language
from congruo.coref.parsing.pipelines import load_pipeline

_LETTERS = re.compile(r"[^\W\d_]+(?:['’.][^\W\d_]+)*+\.?")


def is_known(word: str, language: Language) -> bool:
    """Whether the parser has a vector for the word, as it is or with a capital or without."""
    rows = load_pipeline(language.pipeline).vocab.vectors.key2row
    return any(_key(form) in rows for form in (word, word.lower(), word.capitalize(), word.title()))


def rank(word: str, language: Language) -> int | None:
    """The place of exactly this spelling in the parser's table of vectors, from 1."""
    return _ranks(language.pipeline).get(_key(word))


def for_tokenizer(text: str, language: Language) -> str:
    """A text in one case, respelled at the same length: the tokenizer knows "Mr." but not "MR."."""
    if not (text.replace("ß", "").isupper() or text.islower()):
        return text
    special = _special_spellings(language)

    def respelled(found: re.Match[str]) -> str:
        word = found[0].lower()
        usual = special.get(word, word)
        return usual if len(usual) == len(found[0]) else found[0]

    return _LETTERS.sub(respelled, text)


@functools.cache
def _special_spellings(language: Language) -> dict[str, str]:
    tokenizer: Any = load_pipeline(language.pipeline).tokenizer
    words = language.writing.no_abbreviations
    return {
        form.lower(): form
        for form in tokenizer.rules
        if form.endswith(".") and form[:-1].lower() not in words
    }


def _key(word: str) -> int:
    return get_string_id(word.encode(errors="replace").decode())


@functools.cache
def _ranks(pipeline: str) -> dict[int, int]:
    keys = load_pipeline(pipeline).vocab.vectors.key2row
    return {key: place for place, key in enumerate(keys, 1)}
