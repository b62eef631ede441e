"""The clause that says who speaks a quotation: *said Ida*, *Ida turned and said:*"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from congruo.coref.lang.speech import Speech
from congruo.coref.lang.syntax import VERBS, Token, subject_of
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.quotations import STOPS, Quote, is_dash

if TYPE_CHECKING:
    from congruo.coref.mentions.analysis import Analysis

_LONGEST_CLAUSE = 12  # words up to a tag's first comma
_LONGEST_TAG = 60


class Tag(NamedTuple):
    """`words` is the narration that belongs to it. It is `sure` if its subject surely speaks."""

    subject: Markable
    verb: Token
    words: range
    sure: bool


def tag_after(quote: Quote, stop: int, analysis: Analysis) -> Tag | None:
    """The tag between a quotation and `stop`. Word order is safer here than the parse."""
    tokens, speech = analysis.parse.tokens, analysis.language.speech
    start, ending = quote.last + 1, tokens[quote.last]
    if ending.form not in STOPS and ending.form != ",":
        ending = tokens[quote.last - 1]  # the last word was a mark
    comma = ending.form in (",", ";")
    while start < stop and (tokens[start].form in (",", "(") or is_dash(tokens[start])):
        comma, start = comma or tokens[start].form == ",", start + 1
    if start >= stop or tokens[start].opens_paragraph:
        return None
    words = _to_sentence_end(tokens, start, stop)
    clause = _first_clause(tokens[words.start : words.stop])
    if not clause:
        return None
    lower = clause[0].form[0].islower()
    if ending.form == "." and not lower and not comma:
        return None
    verb = next((t for t in clause if _is_finite(t) or _tells(t, analysis)), None)
    if verb is None:  # "Ida, who had come in, said"
        verb = clause[0].clause if comma and clause[0].clause else None
        if verb is None or verb.index not in words or not speech.tells(verb.lemma):
            return None
    inverted = verb is clause[0] or (speech.inverts and clause[0].pos == "ADV" and lower)
    if inverted and not lower:
        return None
    main = verb.head if verb.rel == "aux" and verb.head else verb
    sure = _tells(verb, analysis) or _tells(main, analysis) or (inverted and speech.inverts)
    subject = _inverted_subject(verb, clause, analysis) if inverted else _subject(clause, analysis)
    if subject is None or (not inverted and subject.head.index > verb.index):
        return None
    says_more = main.child("comp") or any(t.lower in speech.negations for t in main.children)
    if not lower and not comma and (speech.inverts or says_more or not sure):
        return None  # a new sentence: "No!" Ida said that she would come; "Why?" Ida did not say.
    if not sure and not (inverted or comma or subject.kind == "personal"):
        return None
    speaker = _speaker(subject, main, analysis)
    # Any verb will do where the sentence runs on: "No," offered Tom; "No," he pointed out.
    runs_on = (lower or comma) and (inverted or subject.left == clause[0].index)
    sure = sure or speaker is not subject or (runs_on and _may_speak(subject))
    return Tag(speaker, main, words, sure)


def tag_before(quote: Quote, start: int, analysis: Analysis) -> Tag | None:
    """The tag in the narration from `start` up to a quotation, which it must lead into."""
    tokens = analysis.parse.tokens
    if start >= quote.first:
        return None
    lead = tokens[quote.first - 1]
    announces = lead.form == ":" or (is_dash(lead) and tokens[lead.index - 1].form in ":,")
    if lead.form in STOPS or (is_dash(lead) and tokens[lead.index - 1].form in STOPS):
        return None
    first = lead.index
    while first > max(start, quote.first - _LONGEST_TAG) and not tokens[first].opens_paragraph:
        if tokens[first - 1].form in STOPS:
            break
        first -= 1
    words = range(first, quote.first)
    verbs = [token for token in tokens[first : quote.first] if token.pos in VERBS]
    telling = [verb for verb in verbs if _tells(verb, analysis)]
    finite = [verb for verb in verbs if _is_finite(verb)]
    # The last verb of speech, unless a later main clause has taken over.
    main = [verb for verb in finite if verb.rel in ("root", "conj", "other")]
    for verb in [*reversed(telling), *reversed(main if announces or is_dash(lead) else [])]:
        subject = _subject_in(verb, words, analysis)
        if not _is_finite(verb) or verb.morph.get("VerbForm") == "Part":
            subject = _implied_subject(subject, verb, main, words, analysis)
        else:
            subject = _subject_beside(verb, words, analysis) or subject
        later = [_subject_in(other, words, analysis) for other in main if other.index > verb.index]
        if subject is not None and all(other in (None, subject) for other in later):
            speaker = _speaker(subject, verb, analysis)
            if (verb in telling and verb.child("subj")) or _may_speak(speaker):
                return Tag(speaker, verb, words, verb in telling)
    return None


def listener(tag: Tag, analysis: Analysis) -> Markable | None:
    """The one to whom a tag says that it is said: *Ida told Tom*, *said Ida, turning to him*."""
    tokens, towards = analysis.parse.tokens, analysis.language.speech.towards
    for token in tokens[tag.words.start : tag.words.stop]:
        found = analysis.by_head.get(token)
        if found is None or found is tag.subject or found.kind == "reflexive":
            continue
        case = token.child("case")
        is_object = token.head is tag.verb and token.rel in ("obj", "iobj")
        if (case.lower in towards if case else is_object) and _may_speak(found):
            return found
    return None


def cited(verb: Token, by_head: Mapping[Token | None, Markable], speech: Speech) -> Markable | None:
    """The one whose words the verb's subject only passes on."""
    found = by_head.get(verb.child("obj")) if verb.lemma in speech.citing else None
    return found if found and _may_speak(found) else None


def _may_speak(markable: Markable) -> bool:
    if markable.pronoun:
        return markable.family not in ("it", "this")
    return markable.kind == "name" or markable.traits["person"] + markable.traits["animal"] > 0.4


def _tells(token: Token, analysis: Analysis) -> bool:
    """The tagger takes many an inverted verb for an adjective, and leaves its ending on."""
    speech = analysis.language.speech
    if token.pos in VERBS:
        return speech.tells(token.lemma)
    return token.pos != "NOUN" and token.form.islower() and speech.tells(token.lemma)


def _is_finite(token: Token) -> bool:
    return token.pos in VERBS and token.morph.get("VerbForm") not in ("Inf", "Ger")


def _to_sentence_end(tokens: Sequence[Token], start: int, stop: int) -> range:
    stop = min(stop, start + _LONGEST_TAG)
    for index in range(start + 1, stop):
        if tokens[index].opens_paragraph or tokens[index - 1].form in STOPS:
            return range(start, index)
    return range(start, stop)


def _first_clause(words: Sequence[Token]) -> Sequence[Token]:
    ends = (k for k, word in enumerate(words) if word.pos == "PUNCT" and word.form not in "-_")
    return words[: min(next(ends, len(words)), _LONGEST_CLAUSE)]


def _phrases(clause: Sequence[Token], analysis: Analysis) -> list[Markable]:
    """The outermost markables of a clause that no preposition governs, in text order."""
    found = [analysis.by_head[token] for token in clause if token in analysis.by_head]
    heads = {markable.head for markable in found}
    return [
        markable
        for markable in found
        if markable.kind not in ("reflexive", "possessive", "relative")
        and markable.head.lower not in analysis.language.place_adverbs
        and not _has_preposition(markable.head)
        and not (markable.head.head in heads and markable.head.rel in ("poss", "compound", "amod"))
    ]


def _has_preposition(head: Token) -> bool:
    return any(child.rel == "case" and child.index < head.index for child in head.children)


def _subject(clause: Sequence[Token], analysis: Analysis) -> Markable | None:
    """That of *Ida said*, which must open the clause."""
    first = next(iter(_phrases(clause, analysis)), None)
    return first if first and first.left <= clause[0].index + 1 else None


def _inverted_subject(verb: Token, clause: Sequence[Token], analysis: Analysis) -> Markable | None:
    """That of *said Ida*. An object pronoun can come first: *fragte ihn Ida*."""
    phrases = [m for m in _phrases(clause, analysis) if m.head.index > verb.index]
    for markable in phrases:
        case = markable.head.morph.get("Case", "Nom")
        ambiguous = markable.head.lower in analysis.language.also_subjects
        if markable.kind != "personal" or case == "Nom" or ambiguous:
            return markable
    return None


def _subject_in(verb: Token, words: range, analysis: Analysis) -> Markable | None:
    verb = verb.head if verb.rel == "aux" and verb.head else verb
    if verb.rel == "conj" and verb.head and not verb.child("subj"):
        # All conjuncts hang on the first, but share the subject of the last that has one.
        earlier = (c for c in verb.head.children if c.rel == "conj" and c.index < verb.index)
        verb = max((c for c in earlier if c.child("subj")), key=lambda c: c.index, default=verb)
    subject = subject_of(verb)
    if subject is None or subject.index not in words:
        return None
    found = analysis.by_head.get(subject)
    if found is not None and found.kind == "relative" and verb.rel == "relcl":
        return analysis.by_head.get(verb.head, found)
    return found


def _subject_beside(verb: Token, words: range, analysis: Analysis) -> Markable | None:
    """*Tom laughed, Ida however said*: the parser can give the second verb the first subject."""
    tokens = analysis.parse.tokens
    last = verb.index - 1
    while last > words.start and tokens[last].pos in ("ADV", "CCONJ") and verb.index - last < 3:
        last -= 1
    found = (analysis.by_head.get(token) for token in tokens[max(words.start, last - 3) : last + 1])
    for markable in (m for m in found if m and m.kind == "name" and m.right == last):
        opens = markable.left > words.start + 1 and tokens[markable.left - 1].form in ",;"
        if opens and (tokens[last + 1].pos != "CCONJ" or analysis.language.speech.inverts):
            return markable
    return None


def _implied_subject(
    parsed: Markable | None, verb: Token, main: Sequence[Token], words: range, analysis: Analysis
) -> Markable | None:
    """*Ida took the letter, adding*: the parser can hang such a verb on the letter."""
    if parsed is not None and (_may_speak(parsed) or verb.child("subj", "aux")):
        return parsed
    earlier = (_subject_in(v, words, analysis) for v in reversed(main) if v.index < verb.index)
    return next((subject for subject in earlier if subject and _may_speak(subject)), None)


def _speaker(subject: Markable, verb: Token, analysis: Analysis) -> Markable:
    """Ida, in *came Ida's voice*, *the voice of Ida* and *the paper quoted Ida*."""
    if source := cited(verb, analysis.by_head, analysis.language.speech):
        return source
    if subject.head.lemma not in analysis.language.speech.utterances:
        return subject
    return analysis.by_head.get(subject.head.child("poss", "nmod"), subject)
