"""Annotated corpora, as training and the experiments take them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.detection import detect_language
from congruo.coref.rules.schemes import SCHEMES
from congruo.document import Document, Sentence
from congruo.errors import CongruoError, InputError, require_choice
from congruo.formats.conllu import ConlluDocument, read_conllu
from congruo.formats.corefud import to_document

Report = Callable[[str, int, int], None]  # stage, steps done, steps in all
# A scheme that a model did not train on borrows the first of these that it did.
_STAND_INS = dict.fromkeys(
    ("general", "pcc"), ("general", "pcc", "ontonotes", "gum", "gerdracor", "litbank")
)
_OTHER_STAND_INS = ("general", "gum", "ontonotes", "pcc", "gerdracor", "litbank")


@dataclass(frozen=True)
class Corpus:
    """A CorefUD file. An epoch goes through it `share` times."""

    path: Path
    lang: str
    scheme: str
    share: float = 1.0
    words: float = math.inf  # use only about this many

    def __post_init__(self) -> None:
        require_choice("language", self.lang, LANGUAGES)
        require_choice("scheme", self.scheme, SCHEMES)
        if not self.words >= 1:
            raise CongruoError(f"A corpus's words are a number above 0, not {self.words}.")
        if not 0 < self.share <= 100:
            raise CongruoError(f"A corpus's share is above 0 and at most 100, not {self.share}.")

    @property
    def name(self) -> str:
        """The file with its folder, which is what tells one train.conllu from another."""
        return "/".join(self.path.parts[-2:])

    def read(self) -> list[ConlluDocument]:
        """The documents. A corpus without any chain is refused."""
        documents = read_conllu(self.path)
        if not any(len(spans) > 1 for document in documents for spans in document.entities()):
            raise InputError(self.path, None, "has no coreference: no Entity= id occurs twice")
        return documents

    def record(self, words: int) -> dict[str, Any]:
        """What a model's config says of it."""
        about = {"file": self.name, "lang": self.lang, "scheme": self.scheme}
        return about | {"share": self.share, "words": words}


def corpus_language(path: Path) -> str:
    """The language of a corpus's first documents."""
    return detect_language(" ".join(to_document(source).text for source in read_conllu(path)[:20]))


def words_only(source: ConlluDocument) -> Document:
    """The words and sentence breaks, without even the speakers."""
    document = to_document(source)
    return replace(document, sentences=[Sentence(words) for words, _ in document.sentences])


def offered_schemes(trained: set[str]) -> dict[str, str]:
    """Map every scheme to the trained one that serves it."""
    return {
        scheme: next(s for s in (scheme, *_STAND_INS.get(scheme, _OTHER_STAND_INS)) if s in trained)
        for scheme in SCHEMES
    }
