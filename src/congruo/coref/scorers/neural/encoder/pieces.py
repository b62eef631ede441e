"""Cut words into the pieces of an encoder's vocabulary."""

from __future__ import annotations

import functools
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.syntax import Token
from congruo.errors import InputError

_LONGEST_FORM = 60  # characters
_LONGEST_WORD = 12  # pieces
_BLOCK = 1000  # words that are spaced as one text
# Encoders learned from running text, which has no space before these.
_CLITICS = frozenset("'s n't 'll 've 're 'd 'm . , ; : ! ? ) ] ” %".split())


class Pieces:
    """An encoder's `tokenizer.json`, with the same results before and after tokenizers 1.0.

    From 1.0 on, an encoding has no offsets. So text is encoded from space to space, which no
    piece crosses, and where such a run holds several words, the pieces' lengths tell them apart.
    """

    def __init__(self, tokenizer_path: str | Path) -> None:
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(tokenizer_path))
        except Exception as error:  # before 1.0, the library raises a bare Exception
            raise InputError(tokenizer_path, None, f"is damaged ({error}); delete it") from None
        if hasattr(tokenizer, "compile"):
            tokenizer.truncation = tokenizer.padding = None
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_truncation()
            tokenizer.no_padding()
        self._tokenizer = tokenizer
        self._length = functools.cache(lambda piece: len(tokenizer.id_to_token(piece)))

    def split(self, tokens: Sequence[Token]) -> tuple[list[int], NDArray[np.int32]]:
        """The pieces, and where each word's begin, followed by their number.

        A piece belongs to the word in which it begins, and every word gets at least one.
        """
        pieces: list[int] = []
        starts = [0]
        for first in range(0, len(tokens), _BLOCK):
            runs = _runs(tokens[first : first + _BLOCK])
            words = [word for run in runs for word in self._split_run(run)]
            latest = next((word[0] for word in words if word), 0)
            for word in words:
                # A word that lies inside another's piece gets a copy of that piece.
                pieces += word[:_LONGEST_WORD] or [latest]
                starts.append(len(pieces))
                latest = word[-1] if word else latest
        return pieces, np.array(starts, np.int32)

    def _split_run(self, forms: list[str]) -> list[list[int]]:
        """The pieces of each word of a run.

        The tokenizer normalises text and may count bytes, so a word's end is measured as the
        pieces' beginnings are: by the length of the pieces that spell the run up to there.
        """
        pieces = self._encode("".join(forms))
        beginnings = list(accumulate(map(self._length, pieces[:-1]), initial=0))
        ends = [sum(map(self._length, self._encode(text))) for text in accumulate(forms[:-1])]
        cuts = [bisect_left(beginnings, end) for end in accumulate(ends, max)]
        return [pieces[a:b] for a, b in pairwise([0, *cuts, len(pieces)])]

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids


def _runs(tokens: Sequence[Token]) -> Iterator[list[str]]:
    """Forms with no space between them, led by their space. Words are spaced as running text is."""
    run: list[str] = []
    for token in tokens:
        form = token.form[:_LONGEST_FORM].encode(errors="replace").decode()
        would_merge = bool(run) and run[-1][-1].isalnum() and form[0].isalnum()
        if (token.space_before or would_merge) and token.lower not in _CLITICS:
            if run:
                yield run
            run = [" " + form]
        else:
            run.append(form)
    yield run
