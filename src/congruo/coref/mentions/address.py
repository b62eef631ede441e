"""Who is spoken to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from congruo.coref.lang.readings import PLURAL
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.voices import Voice

if TYPE_CHECKING:
    from congruo.coref.mentions.analysis import Analysis


def vocatives(analysis: Analysis) -> Iterator[tuple[Markable, Markable]]:
    """A sentence's first *you*, and the one person whom it calls on: *Tom, can you help?*"""
    labels = {label.head for label in analysis.labels}
    called, spoken_to = defaultdict(list), dict[tuple[int, int], Markable]()
    for m in analysis.markables:
        place = (m.head.sentence, m.voice)
        if m.family in ("you", "ye"):
            spoken_to.setdefault(place, m)
        elif m.head not in labels and _could_be_called(m, analysis):
            called[place].append(m)
    for place, you in spoken_to.items():
        options = [m for m in called[place] if m.set_off or _false_subject(m, you, analysis)]
        if len(options) == 1:
            yield you, options[0]


def _false_subject(m: Markable, you: Markable, analysis: Analysis) -> bool:
    """*Paul, kannst du ...*: the parser can give a verb two subjects."""
    before = m.head.head is you.head.head and m.right < you.left and m.role == "subj"
    return before and analysis.parse.tokens[m.right + 1].form == ","


def _could_be_called(m: Markable, analysis: Analysis) -> bool:
    if m.kind not in ("name", "noun") or m.traits["person"] < 0.65 or m.likely == PLURAL:
        return False
    owner = analysis.by_head.get(m.head.child("poss"))
    bare = m.determiner == "none" or (owner is not None and owner.family == "I")
    above = analysis.by_head.get(m.head.head) if m.head.rel in ("appos", "conj") else None
    # "I met your host, Dave" names him, and "Tom, Ida and you" lists him.
    attached = above is not None and above.pronoun is None and above.traits["person"] > 0.65
    return (
        bare
        and not attached
        and not m.head.child("cc")
        and m.head.lower not in analysis.language.speech.exclamations
    )


def listeners(analysis: Analysis) -> Iterator[tuple[Markable, Markable]]:
    """A quotation's first *you*, and the one to whom it is said: *"You won," Ida told Tom.*"""
    seen = {0}
    for m in analysis.markables:
        if m.family in ("you", "ye") and m.voice not in seen:
            seen.add(m.voice)
            listener = _listener(analysis.voices[m.voice], analysis)
            if listener is not None and listener.voice != m.voice:
                yield m, listener


def _listener(voice: Voice, analysis: Analysis) -> Markable | None:
    subject = voice.speaker.head if voice.speaker and voice.sure else None
    verb = subject.head if subject and subject.rel == "subj" and voice.kind == "quote" else None
    if verb is None or verb.lemma not in analysis.language.speech.verbs:
        return None
    for child in verb.children:
        case, m = child.child("case"), analysis.by_head.get(child)
        told = (
            case.lower in analysis.language.speech.towards if case else child.rel in ("obj", "iobj")
        )
        if m and told and (m.traits["person"] > 0.65 or m.family in ("I", "he", "she")):
            return m if m.kind != "reflexive" else None
    return None


def answers(voice: Voice, before: Voice) -> bool:
    """*"Why?" asked the wolf. "Because," said the girl.*"""
    ours, theirs = voice.speaker, before.speaker
    if not (ours and theirs and before.sure and voice.kind == "quote"):
        return False
    named = ours.pronoun is None and theirs.pronoun is None and voice.name != before.name
    return named and ours.head.sentence - theirs.head.sentence <= 2
