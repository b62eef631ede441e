"""Categorical features of words and markables, as strings that a model's vocabulary numbers.

A symbol that starts with a language's code holds for that language alone. Training hides these at
random, so that the shared ones learn enough to carry over to the other language.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import opens_sentence

Rows = Iterator[tuple[str, ...]]
# In both kinds of rows of the second generation: the column of the layout, and those that depend
# on the language.
LAYOUT_COLUMN, SPECIFIC_COLUMNS = 0, [1, 2, -3, -2, -1]
_INFLECTIONS = ("Gender", "Case", "Person")
_LONGEST_BRACKET = 12  # words


def word_symbols(analysis: Analysis, generation: int) -> Rows:
    """A row for each word."""
    rows = _word_symbols(analysis)
    return rows if generation == 1 else map(tuple.__add__, _more_of_words(analysis), rows)


def markable_symbols(analysis: Analysis, generation: int) -> Rows:
    """A row for each markable."""
    rows = _markable_symbols(analysis)
    return rows if generation == 1 else map(tuple.__add__, _more_of_markables(analysis), rows)


def _more_of_words(analysis: Analysis) -> Rows:
    code = analysis.language.code
    for token in analysis.parse.tokens:
        yield (
            "opens line" if token.opens_line else "",
            f"{code} ending {token.lower[-3:]}",
            f"{code} form " + " ".join(token.morph.get(name, "") for name in _INFLECTIONS),
        )


def _more_of_markables(analysis: Analysis) -> Rows:
    code, tokens = analysis.language.code, analysis.parse.tokens
    lines = [token.index for token in tokens if token.opens_line] + [len(tokens)]
    called, last = set(analysis.vocatives.values()), tokens[-1].sentence
    for m in analysis.markables:
        line = bisect_right(lines, m.head.index)
        before, after = m.left - lines[line - 1], lines[line] - m.right - 1
        edge = "first" if line == 1 else "last" if len(lines) - line <= 2 else "inner"
        around = tokens[max(m.left - 1, 0)].form + tokens[min(m.right + 1, len(tokens) - 1)].form
        governor, bracketed = m.head.head, opening_bracket(m, tokens) is not None
        yield (
            f"line {min(before, 3)} {min(after, 2)} {edge}" if before < 3 or after < 2 else "",
            f"{code} noun {m.stem if m.kind == 'noun' else ''}",
            f"{code} governor {governor.lemma if governor else ''} {m.role == 'subj'}",
            f"around {not any(map(str.isalnum, around))} {bracketed} {m in called}",
            f"end {min(last - m.head.sentence, 2)} {m.describes}",
        )


def opening_bracket(markable: Markable, tokens: Sequence[Token]) -> int | None:
    """Where the brackets open that a markable stands in, if they open close by."""
    for index in range(
        markable.head.index - 1, max(markable.head.index - _LONGEST_BRACKET, -1), -1
    ):
        if tokens[index].form in "()":
            return index if tokens[index].form == "(" else None
    return None


def bucket(number: int) -> int:
    """0, 1, 2, 3, then one step for each doubling, up to 9."""
    return number if number < 4 else min(number.bit_length() + 1, 9)


def _word_symbols(analysis: Analysis) -> Iterator[tuple[str, ...]]:
    code, sentence = analysis.language.code, -1
    families = {markable.head: markable.family for markable in analysis.markables}
    for token, voice in zip(analysis.parse.tokens, analysis.spoken, strict=True):
        form, head = token.form, token.head
        shape = "AA" if form.isupper() else "0" if form[0].isdigit() else "a"
        offset = 0 if head is None else head.index - token.index
        open_class = token.pos in ("NOUN", "PROPN", "NUM")
        yield (
            f"pos {token.pos} {token.morph.get('Number', '') if open_class else ''}",
            f"rel {token.rel}",
            f"head {offset > 0} {min(abs(offset), 3)}",
            f"entity {token.entity} {token.entity_start == token.index}",
            f"shape {shape} {token.sentence != sentence} {voice > 0} {token.row > 0}",
            f"mark {form[0] if token.pos == 'PUNCT' else families.get(token, '')}",
            f"{code} tag {token.tag} {form[0].isupper()}",
            f"{code} dep {token.dep}",
            f"{code} word {'' if open_class else token.lower}",
        )
        sentence = token.sentence


def _markable_symbols(analysis: Analysis) -> Iterator[tuple[str, ...]]:
    code, markables = analysis.language.code, analysis.markables
    tokens, voices = analysis.parse.tokens, analysis.voices
    stems, texts = Counter(m.stem for m in markables), Counter(m.text.lower() for m in markables)
    names = Counter(name for markable in markables for name in markable.names)
    seen_stems: Counter[str] = Counter()
    seen_texts: Counter[str] = Counter()
    seen_names: set[str] = set()
    speakers = {voice.speaker: voice.kind for voice in voices}
    for m in markables:
        head, text = m.head, m.text.lower()
        earlier, later = seen_stems[m.stem], stems[m.stem] - seen_stems[m.stem] - 1
        has = "".join(r[0] for r in ("nmod", "relcl", "amod", "poss") if head.child(r))
        clause = head.clause or head
        yield (
            f"kind {m.kind} {m.family}",
            f"role {m.role} {head.rel == 'conj'} {m.parent is not None}",
            f"determiner {m.determiner} {m.kind if m.pronoun is None else ''}",
            f"likely {m.likely}",
            f"entity {head.entity} {head.entity_start < m.left} {_name_goes_on(m, tokens)}",
            f"length {bucket(m.right - m.left)}",
            f"has {has}",
            "attached " + " ".join(str(bool(head.child(r))) for r in ("appos", "acl", "case")),
            f"stem {min(bucket(earlier), 4)} {min(bucket(later), 4)}",
            f"text {min(seen_texts[text], 2)} {min(texts[text] - seen_texts[text] - 1, 2)}",
            f"names {min(len(m.names), 3)} {not seen_names.isdisjoint(m.names)} "
            f"{any(names[name] > 1 for name in m.names)}",
            f"place {min(bucket(head.sentence), 4)} {opens_sentence(m, tokens)}",
            f"clause {clause.rel} {clause.pos} {bool(clause.child('pred'))}",
            f"voice {voices[m.voice].kind} {speakers.get(m, '')} {m.set_off}",
            f"{code} head {head.lower if m.kind not in ('name', 'noun') else head.tag}",
            f"{code} first {tokens[m.left].lower if tokens[m.left].pos in ('DET', 'PRON') else ''}",
            f"{code} case {head.morph.get('Case', '')} {head.dep}",
        )
        seen_stems[m.stem] += 1
        seen_texts[text] += 1
        seen_names.update(m.names)


def _name_goes_on(markable: Markable, tokens: list[Token]) -> bool:
    after = tokens[markable.right + 1 : markable.right + 2]
    return bool(after) and 0 <= after[0].entity_start <= markable.right
