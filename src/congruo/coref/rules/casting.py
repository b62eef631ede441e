"""A text's cast: the phrases that surely stand for each figure, and which figures are two."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from congruo.coref.lang.readings import HUMAN
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings, once_per_document
from congruo.coref.rules.company import Company
from congruo.coref.rules.name_clusters import NameClusters
from congruo.coref.rules.name_forms import Form, differ
from congruo.coref.rules.roles import descriptions, figures

_RECENT = 120  # words, within which another bearer of a name can be the one who is meant
_ESTABLISHED = 5  # uses
_SOLE_BEARER = 0.8  # of a title's uses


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


class Casting:
    """`figures` are linked within themselves, and `of` gives each of their phrases' figure."""

    def __init__(self, analysis: Analysis) -> None:
        self._names = names = NameClusters(analysis)
        self.is_long, self._people = names.is_long, analysis.language.people
        self.figures = [_person(forms) for forms in names.people]
        self._figure_of = {form: figure for figure in self.figures for form in figure.forms}
        self.figures += self._release_doubtful()
        if self.is_long:
            self.figures += self._roles(analysis)
            self.figures += _things(analysis)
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

    def _may_describe(self, role: Figure, person: Figure) -> bool:
        """A leading description may be a person whom others call by name, but no walk-on."""
        established = len(person.uses) >= max(_ESTABLISHED, len(role.uses) / 10)
        fits = bool(role.sex & person.sex) and not self._company.side_by_side(role, person)
        return established and fits

    def _release_doubtful(self) -> list[Figure]:
        """Leave to the model those uses of a short form that another bearer has a claim to."""
        rivals: dict[Form, dict[Figure, list[Form]]] = defaultdict(lambda: defaultdict(list))
        steps: dict[Form, float] = {}
        for short, full, step in sorted(self._names.pairs, key=lambda pair: pair.step):
            own, other = self._figure_of[short], self._figure_of[full]
            if other is own and full.is_full:
                steps.setdefault(short, step)
        for short, full, step in self._names.pairs:
            own, other = self._figure_of[short], self._figure_of[full]
            fits = not any(self._names.apart(short, form) for form in other.forms)
            if other is not own and fits and not short.is_full and step <= steps.get(short, step):
                rivals[short][other].append(full)
        released = []
        for short in self._names.forms:
            own = self._figure_of[short]
            for use in short.uses:
                claims = list(self._claims(use, short, rivals.get(short, {})))
                if claims:
                    released.append(Figure("open", [use], options=[own, *claims]))
        gone = {figure.uses[0] for figure in released}
        for figure in self.figures:
            figure.uses = [use for use in figure.uses if use not in gone]
        return released

    def _claims(
        self, use: Markable, short: Form, rivals: dict[Figure, list[Form]]
    ) -> Iterator[Figure]:
        for rival, forms in rivals.items():
            recent = (0 < use.left - other.left < _RECENT for form in forms for other in form.uses)
            if not self.is_long or any(recent):
                yield rival
        if use.voice:  # to strangers, the son is Mr Berger too
            children = self._names.parents.get(short, ())
            yield from (self._figure_of[child] for child in children if child.sex & short.sex)

    def _roles(self, analysis: Analysis) -> Iterator[Figure]:
        people = analysis.language.people
        for uses in descriptions(analysis).values():
            head = uses[0].head
            title, kin = people.honorific(head), people.kin.get(head.lower)
            bearers = Counter[Figure]()
            for form in self._names.forms if title and not kin else ():
                bearers[self._figure_of[form]] += len(form.uses) * (title in form.titles)
            if bearers.total() > 2:
                bearer, count = bearers.most_common(1)[0]
                if count >= _SOLE_BEARER * bearers.total():
                    bearer.uses = _in_order([*bearer.uses, *uses])
                continue
            word = kin or title
            sex = word.sex if word else _commonest_sex(uses)
            for run in figures(uses, len(analysis.parse.tokens)):
                if kin and (parent := self._heros_parent(kin.relation, sex)):
                    parent.uses = _in_order([*parent.uses, *run])
                else:
                    yield Figure("role", run, sex=sex)

    def _heros_parent(self, relation: str, sex: int) -> Figure | None:
        """*The father* of a story is that of its leading figure."""
        hero = max(self.figures, key=lambda figure: len(figure.uses), default=None)
        for parent, children in self._names.parents.items():
            of_hero = any(self._figure_of[child] is hero for child in children)
            if relation in ("father", "mother") and parent.sex == sex and of_hero:
                return self._figure_of[parent]
        return None


def _person(forms: Sequence[Form]) -> Figure:
    sex = min(form.sex for form in forms)
    return Figure("person", _in_order([use for form in forms for use in form.uses]), forms, sex=sex)


def _things(analysis: Analysis) -> Iterator[Figure]:
    """Places, houses and families that are named again and again."""
    names, uses = namings(analysis), defaultdict(list)
    for markable, naming in names.of.items():
        if not names.of_person(markable):
            uses[naming.words, naming.family].append(markable)
    for (_, family), found in uses.items():
        if family or len(found) >= _ESTABLISHED:
            yield Figure("thing", found)


def _commonest_sex(uses: Sequence[Markable]) -> int:
    return Counter(use.likely & HUMAN or HUMAN for use in uses).most_common(1)[0][0]


def _in_order(uses: list[Markable]) -> list[Markable]:
    return sorted(uses, key=lambda use: use.index)


@once_per_document
def casting(analysis: Analysis) -> Casting:
    """The cast of a document."""
    return Casting(analysis)
