"""The name to print for a person."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import Naming, Namings, namings

_BY_SURNAME = 5  # uses for each of the first name, which show that someone goes by it


def person_name(members: Sequence[Markable], analysis: Analysis) -> str | None:
    """The name of an entity that is a named person, in the nominative; for any other, None.

    It is the fullest form of the commonest name, with the title that the person mostly has.
    """
    names = namings(analysis)
    found = {m: naming for m in members if (naming := names.of_person(m))}
    others = sum(m.kind == "coordination" or m in names.of for m in members) - len(found)
    if len(found) <= others:
        return None
    commonest = Counter(word for n in found.values() for word in n.words).most_common(1)[0][0]
    uses = Counter(naming.words for naming in found.values())
    fullest = max(
        (n for n in found.values() if commonest in n.words and not _is_doubtful(n, uses, names)),
        key=lambda naming: (_is_full(naming, names), uses[naming.words], len(naming.printed)),
    )
    if title := _title(fullest, list(found.values()), names):
        return f"{title} {_spelling(fullest, list(found.values()), titled=True)}"
    name = _spelling(fullest, list(found.values()), titled=False)
    article = analysis.language.people.article
    with_article = sum(m.determiner == "definite" and not n.age for m, n in found.items())
    return f"{article} {name}" if article and 2 * with_article > len(found) > 2 else name


def _is_full(naming: Naming, names: Namings) -> bool:
    return len(naming.words) > 1 and not names.is_wife(naming)


def _is_doubtful(naming: Naming, uses: Counter[tuple[str, ...]], names: Namings) -> bool:
    """In a family, a first name that falls once or twice may be that of a relative."""
    first, surname = naming.words[0], naming.words[-1]
    times = sum(count for words, count in uses.items() if first in words)
    return times <= 2 and uses[surname,] >= _BY_SURNAME * times and names.names_family(surname)


def _spelling(name: Naming, all_uses: Sequence[Naming], titled: bool) -> str:
    alike = [use for use in all_uses if use.words == name.words]
    fitting = [use for use in alike if bool(use.printed_titles) == titled] or alike
    return Counter(use.printed for use in fitting).most_common(1)[0][0]


def _title(name: Naming, all_uses: Sequence[Naming], names: Namings) -> str:
    """A full name keeps a rank that most uses have. A lone surname needs less to keep its title."""
    if _is_full(name, names):
        ranked = [u for u in all_uses if u.titles and u.titles[-1].kind in ("noble", "rank", "kin")]
        titles = [use.printed_titles for use in ranked]
        enough = 2 * len(titles) > len(all_uses)
    else:
        alike = [use for use in all_uses if use.words == name.words]
        titles = [use.printed_titles for use in alike if use.printed_titles]
        enough = 3 * len(titles) >= len(alike)
        if not enough and names.is_shared(name):  # beside Frau Dörr, Dörr is Herr Dörr
            titles = [
                use.printed_titles for use in alike if use.titles and use.titles[0].is_courtesy
            ]
            enough = bool(titles)
    return Counter(titles).most_common(1)[0][0] if enough else ""
