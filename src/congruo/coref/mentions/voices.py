"""Who is speaking: quotations, turns of a dialogue, and their speakers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from congruo.coref.lang.base import Language
from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.lang.syntax import NOMINALS, VERBS, Token, subject_of
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import outermost
from congruo.coref.mentions.speech_tags import cited
from congruo.coref.parsing.parser import Parse

_LONGEST_QUOTE = 600  # words; a mark that is open for longer was never closed
_LONGEST_LABEL = 4
_ENDS = frozenset(".!?")


@dataclass(slots=True)
class Voice:
    """One quotation or turn. Voice 0 is the narrator."""

    kind: str = "narrator"  # or "quote" or "turn"
    name: str = ""  # the same for voices with the same speaker, as far as words tell
    speaker: Markable | None = None
    sure: bool = False  # that `speaker` says it
    previous: int = 0  # the voice that it answers


class Label(NamedTuple):
    """The name that opens a turn in a play or a transcript."""

    start: int
    stop: int
    head: Token
    name: str


def find_labels(tokens: Sequence[Token], language: Language, lexicon: Lexicon) -> list[Label]:
    """Find "Ida:" and "IDA." at the start of a sentence, if at least two speakers take turns."""
    labels, personal = [], set()
    for token in tokens:
        if token.index and tokens[token.index - 1].sentence == token.sentence:
            continue
        words: list[Token] = []
        for after in tokens[token.index : token.index + _LONGEST_LABEL + 1]:
            if after.sentence != token.sentence or not after.form[0].isupper():
                break
            words.append(after)
        stop = token.index + len(words)
        if not words or stop == len(tokens) or any(w.lower in language.headings for w in words):
            continue
        capitals = all(word.form.isupper() for word in words) and len(words[-1].form) > 2
        if capitals or (tokens[stop].form == ":" and len(words) <= _LONGEST_LABEL):
            head = next((w for w in words if w.head not in words and w.pos in NOMINALS), words[-1])
            name = " ".join(word.lower for word in words)
            labels.append(Label(token.index, stop, head, name))
            traits = lexicon.traits[[head.row, lexicon.row(head.form.capitalize())]]
            if head.entity == "person" or traits[:, [0, -2, -1]].max() > 0.5 or len(name) == 1:
                personal.add(name)
    counts = Counter(label.name for label in labels)
    kept = [
        label
        for label in labels
        if (label.name in personal and tokens[label.stop].form in (":", "."))
        or (counts[label.name] > 2 and label.head.form.isupper() and _stands_alone(label, tokens))
    ]
    dense = len(kept) * 300 > len(tokens) or len(kept) > 10
    return kept if dense and len({label.name for label in kept}) > 1 else []


def _stands_alone(label: Label, tokens: Sequence[Token]) -> bool:
    after = tokens[label.stop]
    return after.pos == "PUNCT" or after.opens_line or after.sentence != label.head.sentence


def find_voices(
    parse: Parse, labels: list[Label], markables: list[Markable], language: Language
) -> tuple[list[Voice], list[int]]:
    """List the voices, give each markable its own, and return that of each word too."""
    tokens, by_head = parse.tokens, outermost(markables)
    voices, spoken = [Voice()], [0] * len(tokens)
    for start, stop, name, head in _turns(parse, labels):
        voices.append(Voice("turn", name, by_head.get(head), head is not None, len(voices) - 1))
        spoken[start:stop] = [len(voices) - 1] * (stop - start)
    last, last_end = 0, -1
    for start, end in _quotations(tokens, language):
        speaker = _speaker_after(end, tokens, by_head, language)
        speaker = speaker or _speaker_before(start, tokens, by_head, language)
        between = tokens[last_end + 1 : start]
        resumes = last and 0 < len(between) <= 20 and not tokens[start].opens_paragraph
        resumes = resumes and not any(token.form in _ENDS for token in between[:-1])
        if resumes and voices[last].speaker and speaker in (None, voices[last].speaker):
            if between[-1].form not in _ENDS:  # "Come," said Ida, "we are late."
                spoken[start : end + 1], last_end = [last] * (end + 1 - start), end
                continue
            voice = Voice(
                "quote", voices[last].name, voices[last].speaker, False, voices[last].previous
            )
        else:
            voice = Voice("quote", speaker_name(speaker) if speaker else "", speaker, True, last)
        voices.append(voice)
        last, last_end = len(voices) - 1, end
        spoken[start : end + 1] = [last] * (end + 1 - start)
    for markable in markables:
        markable.voice = spoken[markable.head.index]
    return voices, spoken


def speaker_name(markable: Markable) -> str:
    """What a markable is called when it is compared with a voice's name."""
    return markable.names[-1] if markable.names else markable.stem


def _turns(parse: Parse, labels: list[Label]) -> list[tuple[int, int, str, Token | None]]:
    """(start, stop, name, label's head). Speakers that the source gives come before labels."""
    turns: list[tuple[int, int, str, Token | None]] = []
    if not any(sentence.speaker for sentence in parse.sentences):
        stops = [label.start for label in labels[1:]] + [len(parse.tokens)] * bool(labels)
        return [(a.start, stop, a.name, a.head) for a, stop in zip(labels, stops, strict=True)]
    heads = {label.start: label.head for label in labels}
    for words, speaker in parse.sentences:
        # JohnSmith and john_smith both become "john smith"; a leading _ marks stage directions.
        name = " ".join(re.findall(r"[A-ZÄÖÜ]+[^\W_A-ZÄÖÜ]*|[^\W_A-ZÄÖÜ]+", speaker or "")).lower()
        if not name or (speaker or "").startswith("_"):
            continue
        if turns and turns[-1][1:3] == (words.start, name) and words.start not in heads:
            turns[-1] = (turns[-1][0], words.stop, name, turns[-1][3])
        else:
            turns.append((words.start, words.stop, name, heads.get(words.start)))
    return turns


def _quotations(tokens: Sequence[Token], language: Language) -> list[tuple[int, int]]:
    """The first and last word of each stretch of direct speech, outer ones first."""
    found: list[tuple[int, int]] = []
    opened: list[Token] = []
    for token in tokens:
        mark, index = token.form, token.index
        if opened and token.opens_paragraph:  # a quotation that goes on is opened again
            found += [(opened[0].index, index - 1)] * (mark == opened[0].form)
            opened.clear()
        if opened and index - opened[0].index > _LONGEST_QUOTE:
            opened.clear()
        if mark[0].isalnum() or token.tag in language.tags.possessive_marks:
            continue
        glued = index + 1 < len(tokens) and not tokens[index + 1].space_before
        leads = token.space_before and glued and tokens[index + 1].form[0].isalnum()
        closed = [k for k, first in enumerate(opened) if _closes(mark, first.form, language)]
        if closed and not (leads and mark in language.speech.quotes):
            found.append((opened[closed[-1]].index, index))
            del opened[closed[-1] :]
        elif mark in language.speech.quotes and (token.space_before or glued):
            starts = index == 0 or tokens[index - 1].pos == "PUNCT" or token.opens_line
            if mark != "'" or leads or (starts and token.space_before):
                if opened and opened[-1].form == mark:
                    found.append((opened.pop().index, index - 1))
                opened.append(token)
    return sorted((a, b) for a, b in found if _is_speech(tokens[a + 1 : b + 2]))


def _closes(mark: str, opening: str, language: Language) -> bool:
    return mark in language.speech.quotes[opening]


def _is_speech(tokens: Sequence[Token]) -> bool:
    """Titles and scare quotes have no clause and end no sentence."""
    inside = tokens[:-2]
    ends_in_stop = len(inside) > 1 and inside[-1].pos == "PUNCT"
    return ends_in_stop or any(token.rel == "subj" or token.pos == "PRON" for token in inside)


def _speaker_after(
    end: int, tokens: Sequence[Token], by_head: dict[Token | None, Markable], language: Language
) -> Markable | None:
    """..., said Ida / ..., Ida said. Word order is safer here than the parse."""
    following = list(tokens[end + 1 : end + 12])
    comma = tokens[end - 1].form == "," or (bool(following) and following[0].form == ",")
    following = following[1:] if following and following[0].form == "," else following
    stop = next((k for k, t in enumerate(following) if t.pos == "PUNCT" and t.form != "-"), None)
    clause = following[:stop]
    if not clause or clause[0].opens_paragraph or tokens[end - 1].form == ".":
        return None
    phrases = [by_head[t] for t in clause if t in by_head and by_head[t].kind != "reflexive"]
    verbs = [t for t in clause if t.pos in VERBS or t.lemma in language.speech.verbs]
    if not phrases or not verbs:
        return None
    first = min(phrases, key=lambda markable: (markable.left, -markable.right))
    adjacent = clause[0].index in (first.left, verbs[0].index) and first.left <= clause[0].index + 2
    speaks = any(verb.lemma in language.speech.verbs for verb in verbs[:2])
    if adjacent and (speaks or (comma and verbs[0].pos == "VERB")):
        subject = cited(verbs[0], by_head, language.speech) or by_head.get(verbs[0].child("subj"))
        return subject if subject in phrases else first
    return None


def _speaker_before(
    start: int, tokens: Sequence[Token], by_head: dict[Token | None, Markable], language: Language
) -> Markable | None:
    """Ida said: ... / Ida said, ..."""
    if start == 0 or (lead := tokens[start - 1]).form in _ENDS:
        return None
    fallback = None
    for token in reversed(tokens[max(0, start - 20) : start]):
        if (
            token.sentence != lead.sentence
            or token.form in language.speech.quotes
            or token.form in "”“«"
        ):
            break
        if token.pos == "VERB" and (subject := subject_of(token)) and subject.index < start:
            if token.lemma in language.speech.verbs:
                return by_head.get(subject)
            fallback = cited(token, by_head, language.speech) or by_head.get(subject)
    return fallback if lead.form == ":" else None
