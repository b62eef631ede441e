"""Descriptions that serve a story as names: *the Queen*, *der Prokurist*."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from congruo.coref.lang.readings import FEMININE, PLURAL
from congruo.coref.lang.syntax import NOUNS, Token
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings

_LEAST_USES = 4
_LONGEST_GAP = 1500  # words between two uses for one figure
_LASTING = 2500  # with a use in so many words, a description keeps its figure through any gap
_LEADING = 1000  # and with a use in so many, it is a leading figure's
_OTHER_USES = 0.25  # indefinite ones, for each definite one: they show that there are several


class Description(NamedTuple):
    """A noun for a person, and the phrases in which it stands alone."""

    noun: Token
    uses: list[Markable]


def descriptions(analysis: Analysis) -> list[Description]:
    """Those that single someone out: *the judge*, or as an address *Captain* and *Herr Baron*."""
    names, found, others = namings(analysis), dict[str, Description](), Counter[str]()
    for markable in analysis.markables:
        if markable.kind not in ("noun", "name") or markable in names.of:
            continue
        if markable in names.terms:
            continue
        if markable.likely == PLURAL or markable.role in ("pred", "compound"):
            continue
        if markable.determiner == "indefinite":
            others[markable.stem] += 1
        elif noun := _lone_noun(markable, analysis):
            stem = analysis.language.stem(noun)
            found.setdefault(stem, Description(noun, [])).uses.append(markable)
    return [one for stem, one in found.items() if others[stem] <= 1 + _OTHER_USES * len(one.uses)]


def _lone_noun(markable: Markable, analysis: Analysis) -> Token | None:
    language, people = analysis.language, analysis.language.people
    if markable.determiner not in ("definite", "none") or markable.right - markable.left > 3:
        return None
    phrase = analysis.parse.tokens[markable.left : markable.right + 1]
    words = [t for t in phrase if t.rel != "det" and t.tag not in language.tags.possessive_marks]
    if not 0 < len(words) < 3 or words[-1].pos not in NOUNS:
        return None
    noun, title = words[-1], people.honorific(words[-1])
    capital = noun.form[0].isupper()
    if len(words) == 2:  # Frau Doktor may be the doctor's wife
        courtesy = people.honorific(words[0])
        if courtesy is None or not courtesy.is_courtesy or not capital:
            return None
        fits = courtesy.sex != FEMININE or (title is not None and title.sex == FEMININE)
        return noun if fits else None
    if markable.determiner == "none":
        called = markable.voice and markable.set_off and capital
        return noun if called and title and title.kind == "rank" else None
    if markable.role == "appos" or (markable.traits["person"] < 0.7 and not (title and capital)):
        return None
    if noun.lower in people.households:
        return None
    singled_out = capital and not people.capital_nouns
    return noun if singled_out or not {noun.lower, noun.lemma} & people.anybody else None


def commonest_wording(phrases: Sequence[Markable]) -> list[Markable]:
    """The phrases that have the words that most have, whatever their endings and articles."""
    alike = defaultdict(list)
    for phrase in phrases:
        alike[phrase.stem, phrase.modifiers].append(phrase)
    return max(alike.values(), key=len, default=[])


def is_leading(uses: Sequence[Markable], analysis: Analysis) -> bool:
    """Tell whether a description is as common as a leading figure's name."""
    return len(uses) * _LEADING >= len(analysis.parse.tokens) and len(uses) >= 2 * _LEAST_USES


def runs(uses: Sequence[Markable], analysis: Analysis) -> Iterator[list[Markable]]:
    """The stretches of a description's uses that are each one figure's."""
    found: dict[int, list[Markable]] = defaultdict(list)
    number, lasting = 0, len(uses) * _LASTING >= len(analysis.parse.tokens)
    for use in uses:
        if not lasting and found and use.left - found[number][-1].left > _LONGEST_GAP:
            number += 1
        found[number].append(use)
    return (run for run in found.values() if len(run) >= _LEAST_USES)
