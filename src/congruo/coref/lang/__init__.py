"""The languages, and how to tell them apart."""

from __future__ import annotations

import re

from congruo.coref.lang.base import Language
from congruo.coref.lang.de import German
from congruo.coref.lang.en import English

LANGUAGES: dict[str, Language] = {"en": English(), "de": German()}
_GERMAN_SPELLING = re.compile(r"[äöüß„]|sch[lmnrw]|ung(en)?\b|[^aeiou]ete\b|[aiu]chte|keit|lich\b")
_ENGLISH_SPELLING = re.compile(r"\bth|\bwh|\bsh|ing\b|[^i]ed\b|ly\b|ou[^r]|'[st]\b")


def detect_language(text: str) -> str:
    """Tell German from English by function words and spelling. With no evidence, English."""
    sample = text[:20_000].lower()
    words = re.findall(r"\w+", sample)
    english, german = (
        sum(word in LANGUAGES[code].common_words for word in words)
        + 0.3 * len(spelling.findall(sample))
        for code, spelling in (("en", _ENGLISH_SPELLING), ("de", _GERMAN_SPELLING))
    )
    return "de" if german > english else "en"
