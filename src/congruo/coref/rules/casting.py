"""A text's cast: the phrases that surely stand for each figure, and which figures are two."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import inf, sqrt

from congruo.coref.lang.people import Honorific
from congruo.coref.lang.readings import HUMAN
from congruo.coref.mentions.analysis import Analysis, once_per_document
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings
from congruo.coref.rules.company import Company
from congruo.coref.rules.name_clusters import NameClusters, distance
from congruo.coref.rules.name_forms import Form, differ
from congruo.coref.rules.roles import Description, commonest_wording, descriptions, is_leading, runs

# All chosen by reading the output for six novels.
_JUST_NOW = 40  # words
_SCENE = 400  # words, for which someone who has been named stays in mind
_ESTABLISHED = 5  # uses
_MAIN_BEARER = 0.6  # of a title's uses
_SHADOWED = 0.6  # of a name's uses, that are near a description of the same person


@dataclass(eq=False)
class Figure:
    """Phrases that stand for one person, or for one thing with a name.

    `kind` is "person" (with a name), "role" (with a description), "thing", or "open": a single
    phrase that can be any of the `options`.
    """

    kind: str
    uses: list[Markable]
    forms: Sequence[Form] = ()
    options: list[Figure] = field(default_factory=list)
    sex: int = HUMAN
    leading: bool = False  # a role that runs through the book

    def add(self, uses: Iterable[Markable]) -> None:
        self.uses = _in_order([*self.uses, *uses])

    @cached_property
    def surnames(self) -> frozenset[str]:
        return frozenset(form.words[-1] for form in self.forms if form.is_full or form.surname)


class Casting:
    """`figures` are linked within themselves, and `of` gives each of their phrases' figure."""

    def __init__(self, analysis: Analysis) -> None:
        self._names = names = NameClusters(analysis)
        self.is_long, self._people = names.is_long, analysis.language.people
        self.figures = [_person(forms) for forms in names.people]
        self._figure_of = {form: figure for figure in self.figures for form in figure.forms}
        self._share_out()
        self._add_descriptions(analysis)
        if self.is_long:
            self.figures += _things(analysis)
        self._index(analysis)
        if self._name_roles():
            self._index(analysis)

    def _index(self, analysis: Analysis) -> None:
        self.figures = [figure for figure in self.figures if figure.uses]
        self.of = {use: figure for figure in self.figures for use in figure.uses}
        self._company = Company(analysis, dict(sorted(self.of.items(), key=lambda x: x[0].index)))

    def apart(self, a: Figure, b: Figure) -> bool:
        """Tell whether two figures must be two entities."""
        if "open" in (a.kind, b.kind):
            ours, theirs = a.options or [a], b.options or [b]
            return all(x is not y and self.apart(x, y) for x in ours for y in theirs)
        if a is b:
            return False
        if "thing" in (a.kind, b.kind):
            return a.kind != b.kind
        if a.kind != b.kind:
            return not self._may_describe(*((a, b) if a.kind == "role" else (b, a)))
        if self.is_long or min(len(a.uses), len(b.uses)) >= _ESTABLISHED:
            return True
        pairs = product(a.forms, b.forms)
        return any(self._names.apart(x, y) or differ(x, y, self._people) for x, y in pairs)

    def naming(self, members: Sequence[Markable]) -> Sequence[Markable]:
        """Those of an entity's mentions that can give it its name."""
        if not self.is_long:
            return members
        members = [m for m in members if not m.head.form.isupper()] or members
        for kinds in (("person", "open"), ("role",)):
            if uses := [m for m in members if m in self.of and self.of[m].kind in kinds]:
                return uses if "person" in kinds else commonest_wording(uses)
        usual = commonest_wording([m for m in members if m.kind in ("noun", "name")])
        return usual if len(usual) > 2 else members

    def parent(self, child: Figure, sex: int) -> Figure | None:
        """Someone's father or mother, where the names show them."""
        for form, children in self._names.parents.items():
            if form.sex == sex and not children.isdisjoint(child.forms):
                return self._figure_of[form]
        return None

    def _may_describe(self, role: Figure, person: Figure) -> bool:
        """A passing description may be someone who has a name, but no walk-on.

        No single link decides who a leading one is.
        """
        established = len(person.uses) >= max(_ESTABLISHED, len(role.uses) / 10)
        fits = bool(role.sex & person.sex) and not self._company.ever_meet(role, person)
        return established and fits and not role.leading

    def _rivals(self) -> dict[Form, list[Figure]]:
        """For each short form, the others who bear it as rightly as the one who got it."""
        steps: dict[Form, float] = {}
        for short, full, step in sorted(self._names.pairs, key=lambda pair: pair.step):
            if self._figure_of[short] is self._figure_of[full] and (full.is_full or short.is_bare):
                steps.setdefault(short, step)
        rivals: dict[Form, list[Figure]] = defaultdict(list)
        for short, full, step in self._names.pairs:
            other = self._figure_of[full]
            if other in (self._figure_of[short], *rivals[short]) or short.is_full:
                continue
            fits = not any(self._names.apart(short, form) for form in other.forms)
            if fits and step <= steps.get(short, -1 if self.is_long else step):
                rivals[short].append(other)
        return rivals

    def _share_out(self) -> None:
        """Take from its figure each use of a short form that another bearer has a claim to.

        In a book it goes to the bearer who is in the scene. Else it is left to the model.
        """
        rivals, moved = self._rivals(), dict[Markable, Figure]()
        for short in self._names.forms:
            own, others = self._figure_of[short], rivals.get(short, [])
            young = sorted(self._names.parents.get(short, ()), key=lambda c: c.uses[0].index)
            children = [self._figure_of[child] for child in young if child.sex & short.sex]
            if self.is_long:
                moved.update(_by_scene(short, own, others))
                moved.update(_to_children(short, children))
            for use in () if self.is_long else short.uses:
                if claims := [*others, *(children if use.voice else ())]:
                    moved[use] = Figure("open", [], options=[own, *claims])
        for figure in self.figures:
            figure.uses = [use for use in figure.uses if use not in moved]
        for use, figure in moved.items():
            figure.add([use])
        self.figures += [figure for figure in moved.values() if figure.kind == "open"]

    def _add_descriptions(self, analysis: Analysis) -> None:
        """Give each to the person whom it describes, or make it a role."""
        added, roles = defaultdict[Figure, list[Markable]](list), []
        hero = max(self.figures, key=lambda figure: len(figure.uses), default=None)
        for description in descriptions(analysis):
            title = self._people.honorific(description.noun)
            kin, uses = self._people.kin.get(description.noun.lower), description.uses
            if not self.is_long:
                uses = [use for use in uses if use.voice and use.determiner == "none"]
            if title and not kin and not title.is_courtesy:
                bearers = dict(self._bearers(title, uses))
                for use, bearer in bearers.items():
                    added[bearer].append(use)
                uses = [use for use in uses if use not in bearers]
            sex, leading = _sex(description, analysis), is_leading(uses, analysis)
            of_hero = leading and kin and kin.relation in ("father", "mother")
            if hero and of_hero and (parent := self.parent(hero, sex)):
                added[parent] += uses
            elif self.is_long:
                found = runs(uses, analysis)
                roles += [Figure("role", run, sex=sex, leading=leading) for run in found]
        for figure, uses in added.items():
            figure.add(uses)
        self.figures += roles

    def _bearers(
        self, title: Honorific, uses: Sequence[Markable]
    ) -> Iterator[tuple[Markable, Figure]]:
        """*The Admiral* is the one in the scene, or else the book's."""
        counts = Counter[Figure]()
        for form in self._names.forms:
            if title in form.titles:
                counts[self._figure_of[form]] += len(form.uses)
        if not counts:
            return
        main, count = counts.most_common(1)[0]
        dominant = count >= max(3, _MAIN_BEARER * counts.total(), len(uses) / 5)
        for use in uses:
            last = min(counts, key=lambda bearer: _since(bearer.uses, use))
            if _since(last.uses, use) < (_SCENE if len(last.uses) > 2 else _JUST_NOW):
                yield use, last
            elif dominant:
                yield use, main

    def _name_roles(self) -> bool:
        """Join each leading role to the one name that keeps near it and never meets it."""
        people = [f for f in self.figures if f.kind == "person" and len(f.uses) >= 2 * _ESTABLISHED]
        joined = False
        for role in (figure for figure in self.figures if figure.leading):
            shadows = [person for person in people if self._shadows(person, role)]
            if len(shadows) == 1:
                people.remove(shadows[0])
                shadows[0].add(role.uses)
                role.uses, joined = [], True
        return joined

    def _shadows(self, person: Figure, role: Figure) -> bool:
        if person.sex != role.sex or role.sex == HUMAN or self._company.ever_meet(role, person):
            return False
        near = sum(distance(use, role.uses) < _SCENE for use in person.uses)
        return near >= max(_SHADOWED * len(person.uses), 2 * _ESTABLISHED)


def _person(forms: Sequence[Form]) -> Figure:
    sex = min(form.sex for form in forms)
    return Figure("person", _in_order([use for form in forms for use in form.uses]), forms, sex=sex)


def _by_scene(
    short: Form, own: Figure, rivals: Sequence[Figure]
) -> Iterator[tuple[Markable, Figure]]:
    """*Miss Elliot* is now one sister and now the other, unless it is someone's usual name.

    It is the eldest's in the narration, and wherever she is present. And it counts for less that a
    leading figure has just been named.
    """
    rivals = [rival for rival in rivals if len(rival.uses) >= 2 * _ESTABLISHED]
    if not (rivals and short.titles) or 3 * len(short.uses) > len(own.uses):
        return
    doubtful = set(short.uses)
    sure = {figure: [u for u in figure.uses if u not in doubtful] for figure in (own, *rivals)}
    younger = {figure: "unmarried" in short.kinds and _is_younger(figure) for figure in sure}
    elder = [figure for figure in sure if not younger[figure]]
    for use in short.uses:
        gaps = {figure: _since(uses, use) for figure, uses in sure.items()}
        if len(elder) == 1 and not use.voice:
            yield use, elder[0]
        elif present := [figure for figure, gap in gaps.items() if gap < _SCENE]:
            yield use, min(present, key=lambda f: (younger[f], gaps[f] * sqrt(len(sure[f]))))


def _is_younger(sister: Figure) -> bool:
    """All but the eldest have a first name after *Miss*."""
    forms = (form for form in sister.forms if "unmarried" in form.kinds and not form.surname)
    return sum(len(form.uses) for form in forms) >= _ESTABLISHED


def _to_children(short: Form, children: Sequence[Figure]) -> Iterator[tuple[Markable, Figure]]:
    """Strangers call the son Mr Berger too, where the narrator does not call the father so."""
    for use in short.uses if children else ():
        if use.voice and use.set_off and distance(use, short.narrated) > _SCENE:
            child = min(children, key=lambda child: _since(child.uses, use))
            if _since(child.uses, use) < _SCENE:
                yield use, child


def _since(uses: Sequence[Markable], phrase: Markable) -> float:
    """How many words a phrase comes after the last of these before it."""
    at = bisect_left(uses, phrase.index, key=lambda use: use.index)
    return phrase.left - uses[at - 1].left if at else inf


def _things(analysis: Analysis) -> Iterator[Figure]:
    """Places, houses and families that are named again and again."""
    names, uses = namings(analysis), defaultdict(list)
    for markable, naming in names.of.items():
        if not names.of_person(markable):
            uses[naming.words, naming.family].append(markable)
    for (_, family), found in uses.items():
        if family or len(found) >= _ESTABLISHED:
            yield Figure("thing", found)


def _sex(description: Description, analysis: Analysis) -> int:
    people, noun = analysis.language.people, description.noun
    if word := people.kin.get(noun.lower) or people.honorific(noun):
        return word.sex
    return Counter(use.likely & HUMAN or HUMAN for use in description.uses).most_common(1)[0][0]


def _in_order(uses: list[Markable]) -> list[Markable]:
    return sorted(uses, key=lambda use: use.index)


@once_per_document
def casting(analysis: Analysis) -> Casting:
    """The cast of a document."""
    return Casting(analysis)
