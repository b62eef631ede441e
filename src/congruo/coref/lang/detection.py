"""Tell a text's language."""

from __future__ import annotations

import functools
from typing import Any

from congruo.coref.lang import LANGUAGES
from congruo.coref.lang.names import language_name
from congruo.document import Document
from congruo.errors import warn
from congruo.formats.markup import render
from congruo.formats.markup.prose import OPAQUE

_PIECES, _PIECE_LENGTH = 8, 500
_NO_LANGUAGE = "zxx"  # numbers, code and the like
# These were set on the single sentences of the English and German dev sets.
_FOREIGN_FROM, _OURS_UP_TO = 0.3, 0.01


def detect_in_prose(document: Document) -> str:
    """The same as `detect_language`, but tags, code and licences, mostly English, do not count."""
    prose = render(document.text, document.markup, document.id or "the text")
    return detect_language(" ".join(prose.text.replace(OPAQUE, " ").split()))


def detect_language(text: str) -> str:
    """The likeliest of `LANGUAGES`, their priors counted. Warns if the text is in none."""
    sample = _sample(text)
    chances = dict(_identifier().rank(sample))
    chosen = _likeliest_of_ours(sample, chances)
    likeliest = max(chances, key=chances.__getitem__)
    ours = sum(chances.get(code, 0) for code in LANGUAGES)
    if likeliest != _NO_LANGUAGE and chances[likeliest] >= _FOREIGN_FROM and ours <= _OURS_UP_TO:
        warn(
            f"The text seems to be in {language_name(likeliest)}, for which there is no model. "
            f"It is resolved as {language_name(chosen)}, so expect wrong results."
        )
    return chosen


def _likeliest_of_ours(sample: str, chances: dict[str, float]) -> str:
    """A second opinion without the names counts too: "Zoë Müller was in Düsseldorf" is English."""
    first, *rest = sample.split() or [""]
    without_names = " ".join([first, *(word for word in rest if not word.istitle())])
    second = dict(_identifier().rank(without_names))
    odds = {code: chances.get(code, 0) * second.get(code, 0) for code in LANGUAGES}
    return max(odds, key=lambda code: (odds[code] * LANGUAGES[code].prior, LANGUAGES[code].prior))


def _sample(text: str) -> str:
    """Pieces from all over, since a book's front matter is often in another language."""
    if len(text) <= _PIECES * _PIECE_LENGTH:
        return text
    step = len(text) // _PIECES
    return " ".join(text[k * step : k * step + _PIECE_LENGTH] for k in range(_PIECES))


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
