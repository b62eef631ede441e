"""A document's direct speech as turns, with all that can be told of them without any entity."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import TYPE_CHECKING

from congruo.coref.lang.syntax import VERBS, Token
from congruo.coref.mentions.chats import labelled_turns
from congruo.coref.mentions.letters import Letter, find_letters
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.quotations import STOPS, Quote, find_quotes, is_dash
from congruo.coref.mentions.speech_tags import Tag, listener, tag_after, tag_before
from congruo.coref.mentions.turns import Turn, sort_markables

if TYPE_CHECKING:
    from congruo.coref.mentions.analysis import Analysis

_NARRATORS_SHARE = 0.05  # of the tags, that must have *I* for a text to be told in the first person


@dataclass
class Dialogue:
    """The turns of a document, and the narration around them.

    Attributes:
        turns: Those that the narrator reports, in text order.
        nested: Those that someone reports within a turn, with a tag.
        labelled: Those of a play or a chat. Each has its label as its tag.
        letters: Those that stand in no quotation.
        narration: The markables outside all direct speech.
        narrator: Each *I* of the narration, if the narrator takes part in the talk.
        epithets: Forms of address that the narration never uses, such as *sir* and *my dear*.
        paragraphs: Each word's paragraph.
        narrated: Whether each word is outside all of `turns`.
    """

    turns: list[Turn]
    nested: list[Turn]
    labelled: list[Turn]
    letters: list[Letter]
    narration: list[Markable]
    narrator: list[Markable]
    epithets: set[Markable]
    paragraphs: list[int]
    narrated: list[bool]

    def narrated_in(self, start: int, stop: int) -> list[Markable]:
        """The narration's markables that begin in a stretch of words."""
        first, end = (bisect_left(self.narration, k, key=attrgetter("left")) for k in (start, stop))
        return self.narration[first:end]


def find_dialogue(analysis: Analysis) -> Dialogue:
    """Find the quotations and their tags, and sort the markables into them."""
    tokens = analysis.parse.tokens
    paragraphs = list(accumulate(int(token.opens_paragraph) for token in tokens))
    quotes = find_quotes(tokens, analysis.language)
    turns = _turns(_outermost(quotes), range(len(tokens)), analysis, paragraphs)
    firsts, nested = [quote.first for quote in quotes], []
    for outer in (quote for turn in turns for quote in turn.quotes):
        inner = quotes[bisect_right(firsts, outer.first) : bisect_right(firsts, outer.last)]
        within = range(outer.first + 1, outer.last)
        found = _turns(_outermost(inner), within, analysis, paragraphs)
        nested += [turn for turn in found if turn.tag and turn.tag.sure]
    narration = sort_markables(turns + nested, analysis)
    for turn in turns + nested:
        turn.listener = listener(turn.tag, analysis) if turn.tag else None
    stems = {m.stem for m in narration if m.kind in ("name", "noun")}
    epithets = {
        m for turn in turns for m in turn.called if _is_epithet(m, analysis) and m.stem not in stems
    }
    letters = find_letters(analysis, narration)
    signed = {m for letter in letters if letter.writer for m in letter.body}
    narrator = _narrator(turns, [m for m in narration if m not in signed], analysis)
    narrated = [True] * len(tokens)
    for first, last in (quote for turn in turns for quote in turn.quotes):
        narrated[first : last + 1] = [False] * (last + 1 - first)
    labelled = labelled_turns(analysis)
    return Dialogue(
        turns, nested, labelled, letters, narration, narrator, epithets, paragraphs, narrated
    )


def _outermost(quotes: Sequence[Quote]) -> list[Quote]:
    found: list[Quote] = []
    for quote in quotes:
        if not found or quote.first > found[-1].last:
            found.append(quote)
    return found


def _turns(
    quotes: list[Quote], within: range, analysis: Analysis, paragraphs: list[int]
) -> list[Turn]:
    tokens, turns = analysis.parse.tokens, list[Turn]()
    clear = [quote for quote in quotes if _stands_apart(quote, tokens)]
    stops = [quote.first for quote in clear] + [within.stop]
    start, previous = within.start, None  # of the narration; the last quotation's own tag
    for quote in quotes:
        stop = stops[bisect_right(stops, quote.first)]
        after, before = tag_after(quote, stop, analysis), tag_before(quote, start, analysis)
        between = tokens[start : quote.first]
        near = bool(turns) and paragraphs[turns[-1].last] == paragraphs[quote.first]
        if near and previous and quote.first in previous.words and not _is_speech(quote, tokens):
            continue  # a title in a tag
        flat = paragraphs[-1] == paragraphs[0]
        resumes = near and _resumes(between, previous, before, after, flat)
        spoken = _is_speech(quote, tokens) or _is_introduced(quote, before, after, tokens)
        spoken = spoken or (bool(turns) and _answers(quote, turns[-1], tokens, paragraphs))
        if not spoken and not (resumes and _stands_apart(quote, tokens)):
            continue
        if resumes:
            turns[-1].quotes.append(quote)
            turns[-1].tag = turns[-1].tag or after
        else:
            tags = [tag for tag in (after, before) if tag]
            turns.append(Turn([quote], max(tags, key=lambda tag: tag.sure, default=None)))
        start, previous = quote.last + 1, after
    return turns


def _resumes(
    between: Sequence[Token],
    previous: Tag | None,
    before: Tag | None,
    after: Tag | None,
    flat: bool,
) -> bool:
    """*"Come," said Ida, "we are late."* In a `flat` text, a full stop may hide a new paragraph."""
    words = [token for token in between if token.pos != "PUNCT"]
    if not words or any(token.form in STOPS for token in between[:-1]):
        return False
    if before and before.sure and (previous is None or before.subject is not previous.subject):
        return previous is not None and before.verb is previous.verb
    if between[-1].form in STOPS:
        return previous is not None and after is None and not flat
    return after is None and (previous is not None or not words[0].form[0].isupper())


def _stands_apart(quote: Quote, tokens: Sequence[Token]) -> bool:
    """It is no part of the narrator's phrase, as it is in *the so-called "Castle"*."""
    opening = tokens[quote.first]
    return quote.first == 0 or opening.opens_line or not tokens[quote.first - 1].form[-1].isalnum()


def _is_speech(quote: Quote, tokens: Sequence[Token]) -> bool:
    """Titles and scare quotes have no clause, and are no sentence of their own."""
    inside = tokens[quote.first + 1 : quote.last + 1]
    words = [token for token in inside if token.form[0].isalnum()]
    if not words:
        return False
    if is_dash(tokens[quote.first]) or tokens[quote.first].form[0].isalnum():
        return True
    if _stands_apart(quote, tokens):
        opens = quote.first == 0 or tokens[quote.first].opens_paragraph
        opens = opens or tokens[quote.first - 1].form != ","
        closing = tokens[words[-1].index + 1 : quote.last + 1]
        if any(t.form in STOPS or is_dash(t) or (opens and t.form in ",;") for t in closing):
            return True
        if opens and words[-1].form.endswith("."):
            return True
    title_case = all(word.form[0].isupper() or len(word.form) < 4 for word in words)
    if title_case and any(word.form[0].isupper() and word.pos in VERBS for word in words[1:]):
        return False  # a title that is a sentence
    has_clause = any(word.rel == "subj" for word in words) and any(w.pos in VERBS for w in words)
    return has_clause or any(word.morph.get("Person") in ("1", "2") for word in words)


def _answers(quote: Quote, last: Turn, tokens: Sequence[Token], paragraphs: list[int]) -> bool:
    """Within talk, even a scrap is speech if it opens the next paragraph, and is no subject."""
    if not tokens[quote.first].opens_paragraph or quote.last - quote.first < 2:
        return False
    following = tokens[quote.last + 1 : quote.last + 2]
    runs_on = any(word.form[0].islower() and not word.opens_paragraph for word in following)
    return paragraphs[quote.first] == paragraphs[last.last] + 1 and not runs_on


def _is_introduced(
    quote: Quote, before: Tag | None, after: Tag | None, tokens: Sequence[Token]
) -> bool:
    """A tag makes speech even of one word: *"Ja", sagte sie*; *She called "Tom!"*"""
    if quote.last - quote.first < 2:
        return False
    apart = _stands_apart(quote, tokens)
    if before and before.sure and (apart or before.verb.index == quote.first - 1):
        return apart or tokens[quote.last - 1].form in ("!", "?") or quote.last - quote.first > 4
    return apart and after is not None and after.sure and after.verb.pos != "AUX"


def _is_epithet(markable: Markable, analysis: Analysis) -> bool:
    is_title = markable.head.lower in analysis.language.people.titles
    return markable.kind != "name" or (is_title and not markable.names)


def _narrator(turns: list[Turn], narration: list[Markable], analysis: Analysis) -> list[Markable]:
    def narrates(markable: Markable) -> bool:
        return markable.family == "I" and analysis.voices[markable.voice].kind != "turn"

    subjects = list(_sure_subjects(turns))
    own = sum(map(narrates, subjects))
    if not own or own < _NARRATORS_SHARE * len(subjects):
        return []
    return [m for m in narration if narrates(m) and m.kind != "coordination"]


def _sure_subjects(turns: list[Turn]) -> Iterator[Markable]:
    return (turn.tag.subject for turn in turns if turn.tag and turn.tag.sure)
