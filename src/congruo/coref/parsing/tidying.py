"""Take out of prose what is no part of its words: note marks, emphasis, hyphens at line ends."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from congruo.coref.lang.base import Language
from congruo.coref.parsing.vocabulary import is_known
from congruo.formats.markup.prose import OPAQUE, Piece, Prose

_ADDRESS_HINT = re.compile(r"://|www\.|@")
_ADDRESS = re.compile(
    r"""(?<![\w.+-])(?:(?:[a-z]{2,8}://|www\.)(?:[^\s<>"“”„«»()\[\]\ufffc]|\([^\s()]{0,99}\))+
        (?<![.,;:!?'’*_])
    |[^\W_][\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[^\W_][\w-]{0,63}(?<!_))+)""",
    re.X,
)
_CODE = re.compile(r"`(?<![\w`]`)(?![\s`])(?![^`]{0,200}'\s)[^`\u2029]{1,200}(?<!\s)`(?![\w`])")
_TEMPLATE = re.compile(
    r"\{\{[^\u2029]{0,300}?\}\}|\{%[^\u2029]{0,300}?%\}|\$\$[^\u2029]{1,300}?\$\$"
    r"|\$(?=[^\s\d])[^$\u2029]{1,100}(?<=\S)\$(?!\d)"
)
_MARKDOWN_EXTRAS = re.compile(r"\[\^[^\s\]]{1,40}\]:?|\[[ xX]\](?=\s)|\[![A-Z]+\]|\{#[\w-]+\}")
_NOTE_MARK = re.compile(
    r"""\[(?:\^?\d{1,3}(?:[,–-]\ ?\d{1,3}){0,9}|[*†‡]{1,3}|[^\W\d]{1,8}\.?\ \d{1,3})\]
    |\[(?<=\S\[)(?:[a-zA-Z]|[ivx]{2,4}|[a-z]{3,15}\ [a-z]{3,15})\](?![^\W_])
    |[†‡](?<=[^\s(][†‡])[†‡]*""",
    re.X,
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_CHAT_TIME = re.compile(
    r"""(?<![^\n\u2028\u2029])[\[(]?(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?\ )?  # a line's start, a date
    \d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?[\])]?(?:\ -)?\ +
    (?=(?:[^\W\d][\w.'-]{0,20}+\ ?){1,3}:\s)  # the writer's name follows""",
    re.X,
)
_SUPERSCRIPT = re.compile(r"[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁾]*")
_POWER_BASE = re.compile(r"(?:\d|⁻|(?<![^\W\d])(?:[kcdm]?m|ft|[b-z]))\Z")
_EMPHASIS = re.compile(r"[*_]+")
_OLD_LETTERS = re.compile("[ſﬀ-ﬆ]|[aouAOU]\u0364")
_LINE_END_HYPHEN = re.compile(r"([-‐¬\u00ad])[ \t]*+(?:\r\n|[\n\r\u2028])[ \t\r\n]*+(?=[^\W_])")
_LAST_PART = re.compile(r"(?<![^\W_])[^\W_]+\Z")
_FIRST_PART = re.compile(r"[^\W_]{1,40}")
_SPELLING = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def tidy(prose: Prose, markup: str | None, language: Language) -> Prose:
    """Prose that holds nothing but words, punctuation and opaque words."""
    if markup == "markdown":
        prose = _made_opaque(prose, _TEMPLATE)
        prose = prose.edited(_deleted(_MARKDOWN_EXTRAS, prose.text))
    elif markup is None and "`" in prose.text:
        prose = _made_opaque(prose, _CODE, marks="`")
    if _ADDRESS_HINT.search(prose.text):
        prose = _made_opaque(prose, _ADDRESS)
    prose = prose.edited(_deleted(_NOTE_MARK, prose.text))
    if markup is None:
        prose = prose.edited(_deleted(_COLOUR_CODE, prose.text))
        prose = prose.edited(_deleted(_CHAT_TIME, prose.text))
        prose = prose.edited(_emphasis(prose.text))
    if not prose.text.isascii():
        prose = prose.edited(_superscripts(prose.text))
        prose = prose.edited(_old_letters(prose.text))
    return prose.edited(_line_end_hyphens(prose.text, language))


def _made_opaque(prose: Prose, pattern: re.Pattern[str], marks: str = "") -> Prose:
    edits = [Piece(OPAQUE, *found.span()) for found in pattern.finditer(prose.text)]
    places = [(int(prose.starts[start]), int(prose.ends[end - 1])) for _, start, end in edits]
    texts = {start: prose.between(start, end).strip(marks) for start, end in places}
    return replace(prose.edited(edits), opaque=prose.opaque | texts)


def _deleted(pattern: re.Pattern[str], text: str) -> Iterator[Piece]:
    for found in pattern.finditer(text):
        yield _deletion(text, *found.span())


def _deletion(text: str, start: int, end: int) -> Piece:
    """A mark between two words leaves a space."""
    return Piece(
        " " * (text[start - 1 : start].isalnum() and text[end : end + 1].isalnum()), start, end
    )


def _superscripts(text: str) -> Iterator[Piece]:
    for found in _SUPERSCRIPT.finditer(text):
        if not _POWER_BASE.search(text, max(found.start() - 3, 0), found.start()):
            yield _deletion(text, *found.span())


def _emphasis(text: str) -> Iterator[Piece]:
    """Marks at the edge of a word, and those that close inside one: _her_self, not snake_case."""
    opened = -1
    for found in _EMPHASIS.finditer(text):
        start, end = found.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        if end - start > 3 or (before.isspace() and after.isspace()):
            continue
        if before.isalnum() and after.isalnum():
            if opened < 0 or start - opened > 40 or not text[opened:start].isalpha():
                continue
            if re.match(r"[^\W_]*_", text[end : end + 40]):
                continue
        opened = end if after.isalnum() and not before.isalnum() else -1
        yield Piece("", start, end)


def _old_letters(text: str) -> Iterator[Piece]:
    """The long s, ligatures, and umlauts with a small e."""
    for found in _OLD_LETTERS.finditer(text):
        modern = unicodedata.normalize("NFKC", found[0].replace("\u0364", "\u0308"))
        yield Piece(modern, *found.span())


def _line_end_hyphens(text: str, language: Language) -> Iterator[Piece]:
    spellings: set[str] | None = None
    for found in _LINE_END_HYPHEN.finditer(text):
        left = _LAST_PART.search(text, max(found.start() - 40, 0), found.start())
        right = _FIRST_PART.match(text, found.end())
        if not left or not right:
            continue
        if spellings is None:
            spellings = {word.lower() for word in _SPELLING.findall(text)}
        joined = left[0] + right[0]
        if found[1] in "¬\u00ad":
            yield Piece("", *found.span())
        elif not _is_left_open(left[0], right[0], spellings, language):
            keeps = _keeps_hyphen(left[0], right[0], spellings, language) or not joined.isalpha()
            yield Piece("", found.start() + keeps, found.end())


def _is_left_open(left: str, right: str, spellings: set[str], language: Language) -> bool:
    """As in "Ein- und Ausgang"."""
    joined = (left + right).lower()
    opens = right.lower() in language.writing.after_open_hyphen
    return opens and joined not in spellings and not is_known(joined, language)


def _keeps_hyphen(left: str, right: str, spellings: set[str], language: Language) -> bool:
    """Go by the capitals, then by the text's own spelling elsewhere, then by the vocabulary."""
    joined, hyphenated = (left + right).lower(), f"{left}-{right}".lower()
    if (joined in spellings) != (hyphenated in spellings):
        return hyphenated in spellings
    if len(left) == 1 or left.isupper() != right.isupper():
        return True
    if right.istitle():
        return left not in ("Mc", "Mac")
    if is_known(joined, language):
        usual = left.lower() in language.writing.before_hyphen
        return usual and is_known(hyphenated, language)
    if is_known(hyphenated, language):
        return True
    are_words = all(len(part) > 2 and is_known(part, language) for part in (left, right))
    return are_words and not language.compounds and not left.istitle()
