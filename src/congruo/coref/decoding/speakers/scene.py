"""Who is present at each turn, and what the text around it says of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.speakers.roster import NOBODY, Roster, sex
from congruo.coref.mentions.analysis import Analysis, once_per_document
from congruo.coref.mentions.dialogue import Dialogue
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.turns import Turn

Array = NDArray[Any]
PRESENT = 6  # candidates of a turn. One more place stands for anyone else, or nobody
_BEFORE, _AFTER = 60, 24  # mentions around a turn that are looked at
_PAUSE = 250  # words of narration that end a conversation
_SPOKEN_WORD = 0.15  # how far a word of speech removes a mention, beside one of narration
_HALF_LIFE = 60  # of a mention's salience, in words of narration
_ESTABLISHED = 4  # tags, after which a description is as good as a name


class Scene(NamedTuple):
    """Arrays with a row for each turn.

    Attributes:
        candidates: Entities, the most salient first. The last place is always `NOBODY`.
        cues: What speaks for each candidate as the speaker or the addressee.
        setting: What holds of the turn itself, and of the way from the last one to it.
        opens: Whether it opens a conversation.
        fixed: The speaker's entity where it is beyond doubt, or else `NOBODY`.
    """

    candidates: Array
    cues: Array
    setting: Array
    opens: Array
    fixed: Array


def find_scene(
    analysis: Analysis, dialogue: Dialogue, roster: Roster, known: Mapping[Turn, int]
) -> Scene:
    """`known` has the speakers that the user gave."""
    is_own = dialogue is analysis.dialogue  # in training, some tags are hidden
    layout, setting = _own_stage(analysis) if is_own else _stage(analysis, dialogue)
    tags = _Tags(dialogue.turns, roster, known)
    around = _Surroundings(dialogue, roster, layout, tags)
    candidates = around.candidates
    cues = [
        *_of_the_turns(dialogue, roster, tags, candidates, layout.opens),
        *around.cues(),
        *_of_the_entities(roster, candidates),
    ]
    table = np.stack(cues, axis=2, dtype=np.float32) * (candidates != NOBODY)[..., None]
    table = np.concatenate([table, (candidates == NOBODY)[..., None]], axis=2)
    return Scene(candidates, table, setting, layout.opens, tags.fixed)


def _stage(analysis: Analysis, dialogue: Dialogue) -> tuple[_Layout, Array]:
    """What holds whatever the entities are."""
    layout = _Layout(analysis, dialogue)
    return layout, _setting(analysis, dialogue, layout)


@once_per_document
def _own_stage(analysis: Analysis) -> tuple[_Layout, Array]:
    return _stage(analysis, analysis.dialogue)


class _Layout:
    """Where the turns lie. `narrated` and `clock` count the words up to each word."""

    def __init__(self, analysis: Analysis, dialogue: Dialogue) -> None:
        turns = dialogue.turns
        self.first, self.last = np.array([(turn.first, turn.last) for turn in turns]).T
        self.paragraphs = np.array(dialogue.paragraphs)
        self.sentences = np.array([token.sentence for token in analysis.parse.tokens])
        self.narrated = np.append(0, np.cumsum(dialogue.narrated))
        self.clock = np.cumsum(np.where(dialogue.narrated, 1, _SPOKEN_WORD))
        self.previous = np.append(-1, self.last[:-1])
        self.following = np.append(self.first[1:], len(self.paragraphs))
        self.gap = self.narrated[self.first] - self.narrated[self.previous + 1]
        starts = [chapter.words.start for chapter in analysis.parse.chapters]
        chapters = np.searchsorted(starts, self.first, side="right")
        self.opens = (self.gap > _PAUSE) | (np.diff(chapters, prepend=-1) > 0)


class _Tags:
    """The entities that each turn's tag names."""

    def __init__(self, turns: Sequence[Turn], roster: Roster, known: Mapping[Turn, int]) -> None:
        subjects = [turn.tag and turn.tag.subject for turn in turns]
        self.subject = np.array([roster.entity(subject) for subject in subjects])
        self.listener = np.array([roster.entity(turn.listener) for turn in turns])
        self.sure = np.array([bool(turn.tag and turn.tag.sure) for turn in turns])
        self.pronoun = np.array([bool(m and m.pronoun and m.family != "I") for m in subjects])
        self.sex = np.array([sex(m) if m else 0 for m in subjects])
        worded = self.sure & ~self.pronoun
        uses = np.bincount(self.subject[worded], minlength=len(roster.size))
        plain = np.array([bool(m and (m.kind == "name" or m.family == "I")) for m in subjects])
        points = np.array([bool(m and m.kind == "demonstrative") for m in subjects])
        is_fixed = worded & (plain | (uses[self.subject] >= _ESTABLISHED))
        is_fixed |= self.sure & points & (roster.names + roster.nouns > 0)[self.subject]
        self.fixed = np.where(is_fixed, self.subject, NOBODY)
        for number, turn in enumerate(turns):
            self.fixed[number] = known.get(turn, self.fixed[number])


class _Surroundings:
    """The mentions of people in the narration around each turn, and the names called out there.

    Arrays of mentions are turns x mentions; `_own` is turns x candidates x mentions.
    """

    def __init__(self, dialogue: Dialogue, roster: Roster, layout: _Layout, tags: _Tags) -> None:
        self._layout, turns = layout, dialogue.turns
        subjects = {turn.tag.subject for turn in turns if turn.tag and turn.tag.sure}
        called = {m for turn in turns for m in turn.called} - dialogue.epithets
        people = roster.person > 0.45
        people[tags.subject] = True
        found = [m for m in dialogue.narration if people[roster.of[m.index]]]
        rows = [
            (m.head.index, roster.of[m.index], m in subjects, m in called, *_prominence(m))
            for m in (*found, *called)
        ]
        table = np.array([*sorted(rows), (0, NOBODY, 0, 0, 0, 0, 0)], np.intp)
        nearest = np.searchsorted(table[:-1, 0], layout.first)
        places = np.add.outer(nearest, np.arange(-_BEFORE, _AFTER))
        places[(places < 0) | (places >= len(table))] = -1
        self._word, entity, *flags = table.T[:, places]
        self._tag, self._called, self._subject, self._main, self._worded = np.array(flags, bool)
        self._earlier = self._word < layout.first[:, None]
        edge = np.where(self._earlier, layout.first[:, None], layout.last[:, None])
        away = (layout.clock[self._word] - layout.clock[edge]) * np.where(self._earlier, -1, 1)
        self._distance = away.clip(0)
        weight = np.select([self._tag | self._called, self._subject], [3, 1.5], 0.8)
        fading = 1 + self._distance / _HALF_LIFE * np.where(self._earlier, 1, 2)
        self._salience = weight / fading**2
        self.candidates = _most_salient(entity, self._salience, tags, len(roster.size))
        self._own = self.candidates[:, :, None] == entity[:, None, :]
        self._own &= (entity != NOBODY)[:, None, :]
        self._real = entity != NOBODY

    def cues(self) -> list[Array]:
        layout, word = self._layout, self._word
        narrated = self._real & ~self._called
        before = narrated & self._earlier & (word > layout.previous[:, None])
        after = narrated & (word > layout.last[:, None]) & (word < layout.following[:, None])
        paragraph = layout.paragraphs[word]
        leads = before & (paragraph == layout.paragraphs[layout.first, None])
        trails = after & (paragraph == layout.paragraphs[layout.last, None])
        latest = np.where(before, paragraph, -1).max(axis=1, keepdims=True)
        sentence = layout.sentences[word]
        closest = sentence == np.where(before, sentence, -1).max(axis=1, keepdims=True)
        acts, earlier = self._main & ~self._tag, narrated & self._earlier
        firsts = (leads & acts, before & acts & (paragraph == latest), trails & acts, after & acts)
        lasts = (leads & acts, before & acts, before & self._subject, before, earlier & acts)
        anywhere = [leads, before, before & closest, before & closest & ~self._subject]
        anywhere += [trails & ~self._tag, after, after & ~self._subject]
        inside = narrated & ~self._earlier & (word < layout.last[:, None])
        sums = [
            *(_only_first(mask) for mask in firsts),
            *(_only_first(mask[:, ::-1])[:, ::-1] for mask in lasts),
            *anywhere,
            inside & ~self._tag,
            *(self._salience * side for side in (earlier, narrated & ~self._earlier)),
            *(self._salience * kind for kind in (self._tag, self._called, self._worded)),
            self._tag,
            self._called,
        ]
        totals = self._own.astype(np.float32) @ np.stack(sums, axis=2, dtype=np.float32)
        nearness = 1 / (1 + np.log1p(self._distance, dtype=np.float32))
        sides = (earlier, narrated & ~self._earlier, self._tag & earlier)
        return [
            *np.log1p(totals).transpose(2, 0, 1),
            *((self._own * (nearness * side)[:, None, :]).max(axis=2) for side in sides),
            np.broadcast_to(1 / (1 + np.arange(PRESENT + 1)), self.candidates.shape),
        ]


def _prominence(markable: Markable) -> tuple[bool, bool, bool]:
    """Whether it is a subject, that of a main clause, and more than a pronoun."""
    verb, is_subject = markable.head.head, markable.role == "subj"
    is_main = is_subject and verb is not None and verb.rel in ("root", "conj", "other")
    return is_subject, is_main, markable.pronoun is None


def _only_first(mask: Array) -> Array:
    return mask & (np.cumsum(mask, axis=1) == 1)


def _most_salient(entity: Array, salience: Array, tags: _Tags, size: int) -> Array:
    """Each turn's candidates. Those whom its tag or the user names are always among them."""
    named = np.stack([tags.fixed, tags.subject, tags.listener], axis=1)
    entity = np.concatenate([entity, named], axis=1)
    salience = np.concatenate([salience, np.full(named.shape, 1e3)], axis=1)
    real = entity != NOBODY
    keys, inverse = np.unique(np.nonzero(real)[0] * size + entity[real], return_inverse=True)
    keys = keys[np.lexsort((-np.bincount(inverse, salience[real], len(keys)), keys // size))]
    turn = keys // size
    rank = np.arange(len(keys)) - np.searchsorted(turn, turn)
    candidates, kept = np.full((len(entity), PRESENT + 1), NOBODY), rank < PRESENT
    candidates[turn[kept], rank[kept]] = keys[kept] % size
    return candidates


def _of_the_turns(
    dialogue: Dialogue, roster: Roster, tags: _Tags, candidates: Array, opens: Array
) -> list[Array]:
    """What the tag and the words of a turn, and of its neighbours, say of each candidate."""
    turns, size = dialogue.turns, len(roster.size)
    numbers, conversation = np.arange(len(turns)), np.cumsum(opens)

    def shifted(step: int) -> tuple[Array, Array]:
        other = (numbers + step).clip(0, len(turns) - 1)
        return other, (other == numbers + step) & (conversation[other] == conversation)

    def named(entities: Array, step: int = 0) -> Array:
        other, near = shifted(step)
        return (candidates == entities[other, None]) & near[:, None]

    def among(listed: Callable[[Turn], Sequence[Markable]], steps: Sequence[int]) -> list[Array]:
        keys = [k * size + roster.of[m.index] for k, turn in enumerate(turns) for m in listed(turn)]
        return [
            np.isin(other[:, None] * size + candidates, keys) & near[:, None]
            for other, near in map(shifted, steps)
        ]

    def agreement(sexes: Array, step: int = 0) -> list[Array]:
        other, near = shifted(step)
        product = roster.sex[candidates] * (sexes[other] * near)[:, None]
        return [product.clip(0), (-product).clip(0)]

    subject, sure, pronoun = named(tags.subject), tags.sure[:, None], tags.pronoun[:, None]
    addressed = np.array([np.sign(sum(map(sex, turn.called))) for turn in turns])
    return [
        *(subject & sure & pronoun, subject & sure & ~pronoun, subject & ~sure),
        *(named(tags.subject, step) for step in (-2, -1, 1, 2)),
        *(named(tags.listener, step) for step in (-1, 0)),
        *among(lambda turn: turn.called, (-2, -1, 0, 1, 2)),
        *among(lambda turn: [m for m in turn.others if not m.pronoun], (-1, 0, 1)),
        *among(lambda turn: [m for m in turn.others if m.pronoun], (0,)),
        *agreement(tags.sex),
        *agreement(addressed),
    ]


def _of_the_entities(roster: Roster, candidates: Array) -> list[Array]:
    named, narrator = roster.names > 0, roster.narrator > 0.3
    traits = [named, ~named & ~narrator & (roster.nouns == 0), narrator, roster.size == 1]
    traits += [roster.person, roster.plural, np.log1p(roster.size.clip(max=30)) / 3]
    return [trait[candidates] for trait in traits]


def _setting(analysis: Analysis, dialogue: Dialogue, layout: _Layout) -> Array:
    tokens, speech = analysis.parse.tokens, analysis.language.speech
    rows = []
    for turn in dialogue.turns:
        tag, ending = turn.tag, [token.form for token in tokens[turn.last - 1 : turn.last + 1]]
        verb = tag.verb.lemma if tag else ""
        rows.append(
            (
                *(tag is not None, bool(tag and tag.sure), bool(tag and tag.subject.pronoun)),
                *(verb in speech.replies, verb in speech.continuations),
                *(bool(turn.hearers), bool(turn.called), "?" in ending),
                tokens[turn.first].opens_paragraph,
                np.log1p(turn.last - turn.first) / 4,
            )
        )
    own = np.array(rows, np.float32)
    last = np.roll(own, 1, axis=0) * ~layout.opens[:, None]
    breaks = layout.paragraphs[layout.first] - layout.paragraphs[layout.previous]
    flat = np.full(len(own), layout.paragraphs[0] == layout.paragraphs[-1])
    after = np.append(layout.gap[1:], _PAUSE)
    way = [flat, (breaks == 0) & ~flat, breaks == 1, breaks > 1, layout.gap == 0, layout.gap < 8]
    way += [np.log1p(gap.clip(max=_PAUSE)) / 4 for gap in (layout.gap, after)]
    way += [layout.opens, np.roll(layout.opens, -1)]
    return np.concatenate([own, last, np.stack(way, axis=1)], axis=1, dtype=np.float32)
