"""The forms that a text's personal names take, and which two of them can be one person's."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from congruo.coref.lang.people import Honorific, People
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import Naming, namings

_STATIONS = ("married", "unmarried", "noble")  # a person has one of these at a time


@dataclass(eq=False)
class Form:
    """One way to name a person, with all its uses. `words` are in lower case."""

    words: tuple[str, ...]
    titles: frozenset[Honorific]
    sex: int
    age: str
    wife: bool  # the first name is her husband's
    surname: bool  # it is a surname alone, with any title
    uses: list[Markable] = field(default_factory=list, repr=False)

    @property
    def is_full(self) -> bool:
        return len(self.words) > 1

    @property
    def is_bare(self) -> bool:
        """A single word, with nothing that tells its bearers apart."""
        return not (self.is_full or self.titles or (self.surname and self.sex != HUMAN))

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(title.kind for title in self.titles)

    @cached_property
    def narrated(self) -> list[Markable]:
        return [use for use in self.uses if not use.voice]


def name_forms(analysis: Analysis) -> list[Form]:
    """In order of first use. *Old* counts only where someone of that name is young."""
    names = namings(analysis)
    named = {m: naming for m in names.of if (naming := names.of_person(m))}
    ages = {m: "young" if names.is_wife(naming) else naming.age for m, naming in named.items()}
    seen = defaultdict(set)
    for markable, naming in named.items():
        seen[naming.words[-1]].add(ages[markable])
    ladies = {n.words[-1] for n in named.values() if n.sex == FEMININE and _has(n, *_STATIONS)}
    spellings = _spellings(named.values())
    forms: dict[tuple[object, ...], Form] = {}
    for markable, naming in named.items():
        age = ages[markable] if seen[naming.words[-1]] >= {"old", "young"} else ""
        sex = names.sex(naming)
        if sex == HUMAN and _has(naming, "rank") and naming.words[-1] in ladies:
            sex = MASCULINE  # Colonel Wallis, beside Mrs Wallis
        key = (
            tuple(spellings.get(word, word).lower() for word in naming.words),
            frozenset(naming.titles),
            sex,
            age,
            names.is_wife(naming),
            names.is_surname(naming),
        )
        forms.setdefault(key, Form(*key)).uses.append(markable)
    return list(forms.values())


def _has(naming: Naming, *kinds: str) -> bool:
    return any(title.kind in kinds for title in naming.titles)


def _spellings(uses: Iterable[Naming]) -> dict[str, str]:
    """A long name with a stray last letter is a slip for a far commoner one."""
    counts = Counter(word for naming in uses for word in naming.words)
    return {w: w[:-1] for w, count in counts.items() if len(w) > 7 and counts[w[:-1]] > 20 * count}


def conflict(a: Form, b: Form, people: People) -> bool:
    """Tell whether the two forms cannot be one person's, by what they say themselves."""
    if not a.sex & b.sex or (a.age and b.age and a.age != b.age):
        return True
    if a.titles and b.titles and a.kinds.isdisjoint(b.kinds):
        stations = [bool(form.kinds.intersection(_STATIONS)) for form in (a, b)]
        if all(stations) or {"noble", "plain"} <= a.kinds | b.kinds:
            return True
    if not (a.is_full and b.is_full) or a.wife != b.wife:
        return False
    short, long = sorted((a.words, b.words), key=len)
    if short == long[: len(short)]:  # Gabriel García, Gabriel García Márquez
        return False
    middles = [[word[0] for word in form.words[1:-1]] for form in (a, b)]
    return (
        a.words[-1] != b.words[-1]
        or not same_first_name(a.words[0], b.words[0], people)
        or (all(middles) and middles[0] != middles[1])
    )


def differ(a: Form, b: Form, people: People) -> bool:
    """Two known first names that are not one, or two surnames. Either may yet be an alias."""
    if not a.surname and not b.surname and a.wife == b.wife and HUMAN not in (a.sex, b.sex):
        return not same_first_name(a.words[0], b.words[0], people)
    surnames = all(form.is_full or (form.surname and form.titles) for form in (a, b))
    return surnames and set(a.words).isdisjoint(b.words)


def same_first_name(a: str, b: str, people: People) -> bool:
    """One of the two may be an initial or a pet name."""
    short, long = sorted((a, b), key=len)
    initial = len(short.rstrip(".")) == 1 and short[0] == long[0]
    clipped = len(short) > 2 and long.startswith(short)
    return a == b or initial or clipped or people.is_pet_name(a, b) or people.is_pet_name(b, a)
