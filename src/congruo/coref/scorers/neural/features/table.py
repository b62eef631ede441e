"""The markables' attributes as columns, so that pairs are compared in bulk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.lexicon import TRAITS
from congruo.coref.lang.readings import PLURAL
from congruo.coref.lang.syntax import ARGUMENTS, Token, subject_of
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.voices import speaker_name
from congruo.coref.scorers.neural.features.symbols import opening_bracket

Column = NDArray[np.int32]
_FAMILIES = ("I", "we", "you", "he", "she", "it", "they")
IS_NAME, IS_NOUN = 0, 1  # columns of the profiles
_TELLING = [TRAITS.index(name) for name in ("person", "group", "place", "male", "female")]


class Table:
    """One entry per markable. Strings are numbered from 1, and 0 stands for none.

    References to other markables are indices, with -1 for none.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._analysis = analysis
        markables = analysis.markables
        self.size = len(markables)
        self._strings(markables)
        self._syntax(markables)
        self._voices(markables)
        self._meaning(markables)

    def _number(self, strings: Iterable[str]) -> Column:
        return _column(map(self._numbers.__getitem__, strings))

    def _several(self, rows: Iterable[Sequence[str]], width: int) -> Column:
        """The last `width` strings of each row, as `width` columns."""
        padded = (s for row in rows for s in (*row[-width:], *[""] * (width - len(row))))
        return np.ascontiguousarray(self._number(padded).reshape(-1, width).T)

    def _refer(self, heads: Iterable[Token | None]) -> Column:
        found = map(self._analysis.by_head.get, heads)
        return _column(-1 if markable is None else markable.index for markable in found)

    def _strings(self, ms: list[Markable]) -> None:
        tokens = self._analysis.parse.tokens
        stems = ["" if m.pronoun else m.stem for m in ms]
        self.stem = self._number(stems)
        self.family = self._number(m.family for m in ms)
        self.form = self._number(m.head.lower for m in ms)
        self.text = self._number(m.text.lower() for m in ms)
        self.content = self._number(" ".join((*m.modifiers, m.stem)) for m in ms)
        self.ending = self._number(stem[-4:] for stem in stems)
        self.long_ending = self._number(stem[-7:] for stem in stems)
        self.beginning = self._number(stem[:5] for stem in stems)
        self.capitals = self._number(
            m.head.lower.replace(".", "") * m.head.form.isupper() for m in ms
        )
        self.initials = self._number(_initials(tokens[m.left : m.right + 1]) for m in ms)
        self.names = self._several((m.names for m in ms), 3)
        self.modifiers = self._several((m.modifiers[:4] for m in ms), 4)
        self.numeral = self._number(_lower(m.head.child("nummod")) for m in ms)
        self.alias = self._number(self._stem(_alias(m.head)) for m in ms)
        self.owner = self._number(self._stem(m.head.child("poss")) for m in ms)
        self.preposition = self._number(_lower(m.head.child("case")) for m in ms)
        self.verb = self._number(m.head.head.lemma if m.head.head else "" for m in ms)

    def _stem(self, token: Token | None) -> str:
        markable = self._analysis.by_head.get(token)
        return markable.stem if markable else ""

    def _syntax(self, ms: list[Markable]) -> None:
        clauses = [m.head.clause or m.head for m in ms]
        self.head = _column(m.head.index for m in ms)
        self.left, self.right = _column(m.left for m in ms), _column(m.right for m in ms)
        self.sentence = _column(m.head.sentence for m in ms)
        self.governor = _column((m.head.head or m.head).index for m in ms)
        self.clause = _column(clause.index for clause in clauses)
        self.clause_left = _column(clause.left for clause in clauses)
        self.clause_right = _column(clause.right for clause in clauses)
        self.role = self._number(m.role for m in ms)
        self.argument = np.array([m.head.rel in ARGUMENTS for m in ms], bool)
        self.is_subject = np.array([m.role == "subj" for m in ms], bool)
        self.minor = np.array([m.role == "compound" or m.kind == "other" for m in ms], bool)
        self.parent = _column(m.parent.index if m.parent else -1 for m in ms)
        self.subject = self._refer(map(subject_of, clauses))
        self.outer_subject = self._refer(
            subject_of(c.head.clause) if c.head else None for c in clauses
        )
        self.described = self._refer(c.head if c.rel in ("relcl", "acl") else None for c in clauses)
        self.apposed = self._refer(m.head.head if m.head.rel == "appos" else None for m in ms)
        self.predicated = np.where([m.role == "pred" for m in ms], self.subject, -1)

    def _voices(self, ms: list[Markable]) -> None:
        voices = [self._analysis.voices[m.voice] for m in ms]
        answered = [self._analysis.voices[voice.previous] for voice in voices]
        self.voice = _column(m.voice for m in ms)
        self.speaker = _column(v.speaker.index if v.speaker else -1 for v in voices)
        self.addressee = _column(v.speaker.index if v.speaker else -1 for v in answered)
        self.speaker_name = self._number(v.name.rpartition(" ")[2] for v in voices)
        self.addressee_name = self._number(v.name.rpartition(" ")[2] for v in answered)
        self.own_name = self._number(map(speaker_name, ms))

    def _meaning(self, ms: list[Markable]) -> None:
        lexicon, tokens = self._analysis.lexicon, self._analysis.parse.tokens
        self.person = _column(m.person for m in ms)
        self.readings, self.likely = _column(m.readings for m in ms), _column(m.likely for m in ms)
        self.is_pronoun = self.family > 0
        self.traits = np.array([[m.traits[t] for t in TRAITS] for m in ms], np.float32)
        self.traits = self.traits.reshape(-1, len(TRAITS))
        self.rows = _column(token.row for token in tokens)
        self.content_words = np.array([t.pos in ("NOUN", "PROPN", "ADJ") for t in tokens], bool)
        self.lexicon = lexicon
        kinds = [[m.kind == "name", m.kind == "noun", m.role == "subj"] for m in ms]
        families = [[m.family == family for family in _FAMILIES] for m in ms]
        # What a markable adds to the picture of its entity.
        self.profiles = np.column_stack(
            [kinds, families, self.likely == PLURAL, self.voice > 0, self.traits[:, _TELLING]]
        ).astype(np.float32)

    @cached_property
    def glossed(self) -> Column:
        """The phrase before the brackets that each markable stands in: *Acme (the "Buyer")*."""
        markables, tokens = self._analysis.markables, self._analysis.parse.tokens
        ending = {m.right: m.index for m in reversed(markables) if m.kind != "coordination"}
        brackets = (opening_bracket(markable, tokens) for markable in markables)
        return _column(
            -1 if k is None else ending.get(k - 1, ending.get(k - 2, -1)) for k in brackets
        )

    @cached_property
    def called(self) -> Column:
        """The one whom each *you* calls on."""
        called = self._analysis.vocatives
        return _column(called[m].index if m in called else -1 for m in self._analysis.markables)

    @cached_property
    def person_names(self) -> tuple[Column, Column]:
        """First names and surnames."""
        markables = self._analysis.markables
        return self._number(m.first_name for m in markables), self._number(
            m.surname for m in markables
        )

    @cached_property
    def grammar(self) -> tuple[Column, Column]:
        """Gender and case, as the tagger has them."""
        heads = [markable.head.morph for markable in self._analysis.markables]
        gender, case = (self._number(m.get(name, "") for m in heads) for name in ("Gender", "Case"))
        return gender, case

    def head_vectors(self, which: Column) -> NDArray[np.float32]:
        """The vectors of some markables' heads; zeros for pronouns."""
        return self.lexicon.vectors(self.rows[self.head[which]] * ~self.is_pronoun[which])

    def phrase_vectors(self, which: Column) -> NDArray[np.float32]:
        """The mean direction of some markables' first few content words."""
        places = np.minimum(self.left[which, None] + np.arange(6), self.right[which, None])
        inside = (np.diff(places, prepend=-1) > 0) & self.content_words[places]
        rows, where = np.unique(self.rows[places] * inside, return_inverse=True)
        total = self.lexicon.vectors(rows)[where.reshape(places.shape)].sum(axis=1)
        return total / (np.linalg.norm(total, axis=1, keepdims=True) + 1e-6)


def _column(values: Iterable[int]) -> Column:
    return np.fromiter(values, np.int32)


def _lower(token: Token | None) -> str:
    return token.lower if token else ""


def _initials(tokens: Sequence[Token]) -> str:
    letters = [token.lower[0] for token in tokens if token.pos != "DET" and token.form[0].isupper()]
    return "".join(letters) if len(letters) > 1 else ""


def _alias(head: Token) -> Token | None:
    """The phrase that an apposition or a copula equates with this one."""
    predicate = head.head.child("pred") if head.rel == "subj" and head.head else None
    return head.child("appos") or predicate
