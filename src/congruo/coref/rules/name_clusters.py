"""Which forms of names are one person's: a small partition, found before that of the mentions."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, permutations
from typing import NamedTuple

from congruo.coref.lang.people import Kin
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.kinship import relatives
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.company import Company
from congruo.coref.rules.name_forms import Form, conflict, name_forms
from congruo.solve.constraints import Constraint
from congruo.solve.partition import cluster

LONG_TEXT = 4000  # words: from here on, how a narrator uses names is evidence

# The costs of pairs of forms. The more a form says, the sooner it is settled.
_SAME_NAME, _FIRST_NAME, _PET_NAME, _MISS, _TITLED, _SURNAME, _WOMANS_SURNAME = (
    0.06 * step for step in range(7)
)
_AFFINITY = 0.05  # the most that a likelier partner saves within one of these steps
_NEAR = 300  # words
_PARENTS = ("father", "mother", "parents")
_HABIT = 3  # uses by the narrator
_MOST_BEARERS = 60  # of one word; past that, only equal names are paired


class Pair(NamedTuple):
    """A form, a fuller one that it can stand for, and the cost of their kind of match."""

    short: Form
    full: Form
    step: float


class NameClusters:
    """The people that a text names.

    `people` lists each one's forms, `pairs` the matches that were considered, and `parents` the
    forms, such as *Mr Berger*, that name the parent of the bearer of a full name.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._people = analysis.language.people
        self.is_long = len(analysis.parse.tokens) >= LONG_TEXT
        self.forms = forms = name_forms(analysis)
        self._bearers: dict[str, list[Form]] = defaultdict(list)
        for form in forms:
            for word in dict.fromkeys((form.words[0], form.words[-1])):
                self._bearers[word].append(form)
        self._form_of = {use: form for form in forms for use in form.uses}
        self.company = Company(analysis, self._form_of)
        self.parents = dict(self._parents(analysis))
        pairs = chain(self._pairs(), self._brides(analysis))
        self.pairs = [pair for pair in pairs if not self.apart(pair.short, pair.full)]
        number = {form: k for k, form in enumerate(forms)}
        rows = [(number[p.short], number[p.full], cost) for p, cost in self._costs()]
        found = cluster(len(forms), rows, constraints=[_Apart(self)]).clusters if forms else []
        self.people = [[forms[k] for k in members] for members in found]

    def apart(self, a: Form, b: Form) -> bool:
        """Tell whether two forms surely name two people."""
        return (
            conflict(a, b, self._people)
            or self.company.side_by_side(a, b)
            or b in self.parents.get(a, ())
            or a in self.parents.get(b, ())
            or (self.is_long and _narrator_uses_both(a, b))
        )

    def _parents(self, analysis: Analysis) -> Iterator[tuple[Form, set[Form]]]:
        """Where someone has parents, the narrator's Mr and Mrs of that surname are these."""
        having = Counter(
            (self._form_of[relative.owner].words[0], relative.kin.sex)
            for relative in relatives(analysis)
            if relative.owner and relative.kin.relation in _PARENTS
        )
        if self.is_long and self.forms:  # "the father" is that of the leading figure
            hero = max(self.forms, key=lambda form: len(form.uses)).words[0]
            having.update((hero, kin.sex) for kin in _ownerless_parents(analysis))
        children, unproven = defaultdict(set), []
        for child in (form for form in self.forms if form.is_full and not form.wife):
            first, last = child.words[0], child.words[-1]
            couple = [
                form
                for form in self._bearers[last][:_MOST_BEARERS]
                if form.surname and form.narrated and form.kinds & {"plain", "married"}
            ]
            uses = sum(len(form.uses) for form in self._bearers[first][:_MOST_BEARERS])
            evidence = having[first, HUMAN] + having[first, child.sex] * (child.sex != HUMAN)
            if {form.sex for form in couple} != {MASCULINE, FEMININE}:
                continue
            if 50 * evidence >= uses or self._is_son(child, couple):
                for parent in couple:
                    children[parent].add(child)
            elif self.is_long and self._called_by_first_name(child):
                unproven.append((child, couple))
        for child, couple in unproven:  # a man or woman with children goes by a title
            for parent in filter(children.__contains__, couple):
                if len(parent.narrated) > 2 * self._called_by_first_name(child) > 0:
                    children[parent].add(child)
        yield from children.items()

    def _called_by_first_name(self, full: Form) -> int:
        """How often the narrator has a full name's first word alone."""
        alike = self._bearers[full.words[0]][:_MOST_BEARERS]
        return sum(len(form.narrated) for form in alike if form.is_bare)

    def _is_son(self, full: Form, couple: Sequence[Form]) -> bool:
        """The narrator has him by his first name, and a Mr of his surname now and then."""
        titled = sum(len(form.narrated) for form in couple if form.sex == MASCULINE)
        habitual = self.is_long and titled >= _HABIT and full.sex == MASCULINE
        return habitual and self._called_by_first_name(full) >= 3 * titled

    def _pairs(self) -> Iterator[Pair]:
        for word, bearers in self._bearers.items():
            for a, b in combinations(bearers[:_MOST_BEARERS], 2):
                short, full = sorted((a, b), key=lambda form: (form.is_full, not form.is_bare))
                if (step := self._step(word, short, full)) is not None:
                    yield Pair(short, full, step)
        yield from self._pet_names()

    def _brides(self, analysis: Analysis) -> Iterator[Pair]:
        """If the narrator says that Hugh Vane married Ruth, she is *Mrs Hugh Vane*."""
        couples, negations = defaultdict(list), analysis.language.speech.negations
        for use, form in self._form_of.items():
            verb = use.head.head
            wedding = verb and verb.lower in self._people.wedded and use.role in ("subj", "obj")
            if verb and wedding and not use.voice:
                couples[verb].append(form)
        for verb, couple in couples.items():
            if any(child.lower in negations for child in verb.children):
                continue
            for groom, bride in permutations(couple, 2):
                for wife in self._bearers[groom.words[0]][:_MOST_BEARERS]:
                    if wife.wife and wife.words[: len(groom.words)] == groom.words:
                        yield Pair(bride, wife, _TITLED)

    def _step(self, word: str, short: Form, full: Form) -> float | None:
        if short.is_full:
            agree = short.wife == full.wife and word == short.words[0] == full.words[0]
            shortened = word == short.words[-1] == full.words[-1] and short.wife == full.wife
            return _SAME_NAME if agree or shortened else None
        if not short.surname:
            if word != full.words[0] or self._is_namesake(short, full):
                return None
            return _FIRST_NAME
        if word != full.words[-1] or full.wife:
            return None
        if short.is_bare:
            titled = any(f.sex == FEMININE and f.surname for f in self._bearers[word])
            return _WOMANS_SURNAME if titled and full.sex == FEMININE else _SURNAME
        if full.is_full and "unmarried" in short.kinds:
            return _MISS  # a Miss Anne Elliot has no better claim: she is a younger sister
        return _FIRST_NAME if not full.is_full or short.titles & full.titles else _TITLED

    def _is_namesake(self, first_name: Form, full: Form) -> bool:
        """A name that is dropped once or twice is not that of a leading figure.

        Unless it introduces that figure, or its surname is one of the book's.
        """
        if not full.is_full or len(first_name.uses) < 10 * len(full.uses):
            return False
        introduces = abs(full.uses[0].left - first_name.uses[0].left) < _NEAR
        return not introduces and self._family_size(full) < 2 + len(full.uses)

    def _family_size(self, form: Form) -> int:
        """The uses of its last word, in any name."""
        return sum(len(other.uses) for other in self._bearers[form.words[-1]][:_MOST_BEARERS])

    def _pet_names(self) -> Iterator[Pair]:
        """Only if the pet name is no one's full first name, as a *Lisa Roth* would show."""
        first_names = defaultdict(list)
        for form in self.forms:
            if not form.surname and not form.wife:
                first_names[form.words[0]].append(form)
        by_initial = defaultdict(list)
        for name in first_names:
            by_initial[name[0]].append(name)
        for pet, forms in first_names.items():
            if any(form.is_full for form in forms):
                continue
            options = {*self._people.nicknames.get(pet, ()), *by_initial[pet[0]][:_MOST_BEARERS]}
            names = [n for n in options & first_names.keys() if self._people.is_pet_name(pet, n)]
            if len(names) == 1 or (names and pet in self._people.nicknames):
                for name in sorted(names):
                    yield from (
                        Pair(short, full, _PET_NAME)
                        for short in forms[:_MOST_BEARERS]
                        for full in first_names[name][:_MOST_BEARERS]
                        if _ever_near(short, full) and not self._both_narrated(short, full)
                    )

    def _both_narrated(self, a: Form, b: Form) -> bool:
        """A narrator who says *Jack* and *John* by turns means two men."""
        return not b.is_full and min(len(a.narrated), len(b.narrated)) >= 2 * _HABIT

    def _costs(self) -> Iterator[tuple[Pair, float]]:
        """Among equal matches, a form prefers the one that stands near its uses most often.

        A first name alone also prefers the book's leading families.
        """
        options = defaultdict(list)
        for pair in self.pairs:
            options[pair.short].append(pair)
        for short, pairs in options.items():
            votes = _nearest(short, [pair.full for pair in pairs])
            for full in () if short.surname else votes:
                votes[full] *= self._family_size(full) if full.is_full else 1
            for pair in pairs:
                share = votes[pair.full] / votes.total()
                yield pair, pair.step + _AFFINITY * (1 - share)


class _Apart(Constraint[int, list[Form]]):
    """No two forms of one person are `apart`."""

    def __init__(self, clusters: NameClusters) -> None:
        self._clusters = clusters

    def summarise(self, mention: int) -> list[Form]:
        return [self._clusters.forms[mention]]

    def allows(self, first: list[Form], second: list[Form]) -> bool:
        return not any(self._clusters.apart(a, b) for a in first for b in second)

    def merge(self, larger: list[Form], smaller: list[Form]) -> list[Form]:
        return larger + smaller


def _ownerless_parents(analysis: Analysis) -> Iterator[Kin]:
    for m in analysis.markables:
        kin = analysis.language.people.kin.get(m.head.lower)
        bare = m.determiner == "definite" and m.right == m.head.index and not m.voice
        if kin and bare and kin.relation in _PARENTS:
            yield kin


def _narrator_uses_both(a: Form, b: Form) -> bool:
    """A narrator keeps to one title for a person: *Captain Wentworth* is not *Mr Wentworth*.

    Nor does a married woman go by her bare surname, or *Lady Elliot* by her first name.
    """
    if min(len(a.narrated), len(b.narrated)) < _HABIT:
        return False
    if a.narrated[-1].left < b.narrated[0].left or b.narrated[-1].left < a.narrated[0].left:
        return False  # a promotion
    if not (a.surname and b.surname):
        noble = any(form.surname and "noble" in form.kinds for form in (a, b))
        return noble and (a.is_bare or b.is_bare)
    if a.is_bare or b.is_bare:
        return "married" in a.kinds | b.kinds
    return (
        bool(a.titles and b.titles)
        and a.titles.isdisjoint(b.titles)
        and "kin" not in (a.kinds | b.kinds)
    )


def distance(use: Markable, others: Sequence[Markable]) -> int:
    """To the nearest of some phrases in text order, in words."""
    at = bisect_left(others, use.index, key=lambda other: other.index)
    return min(abs(other.left - use.left) for other in others[max(at - 1, 0) : at + 1])


def _ever_near(a: Form, b: Form) -> bool:
    return any(distance(use, b.uses) < 3 * _NEAR for use in a.uses)


def _nearest(short: Form, options: Sequence[Form]) -> Counter[Form]:
    """For each option, the uses of the short form that it is nearest to, and one for itself."""
    votes = Counter(options)
    for use in short.uses if len(options) > 1 else ():
        distances: Mapping[Form, int] = {form: distance(use, form.uses) for form in options}
        votes[min(options, key=distances.__getitem__)] += 1
    return votes
