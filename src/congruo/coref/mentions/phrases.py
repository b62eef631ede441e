"""Read a noun phrase off the tree: its extent, names, class and agreement."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from congruo.coref.lang.base import Language
from congruo.coref.lang.lexicon import GENDERS, TRAITS, Lexicon
from congruo.coref.lang.readings import FEMININE, MASCULINE, PLURAL
from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.markable import Markable, Span

_OUTSIDE = frozenset(
    "appos relcl conj cc case punct mark other advcl comp aux subj obj expl voc advmod".split()
)
_MOST_MODIFIERS = 20  # words looked at
_LIKELY_FIRST_NAME, _COMMON_FIRST_NAME = 0.7, 1  # by how sure the lexicon is of its gender


def extent(head: Token, tokens: Sequence[Token], language: Language) -> Span:
    """The first and last word of the phrase around a head."""
    left = right = head.index
    for child in reversed(head.children):
        if child.index < head.index and child.rel not in _OUTSIDE:
            if any(token.pos not in ("PUNCT", "ADV") for token in tokens[child.right + 1 : left]):
                break
            left = child.left
    for child in head.children:
        if child.index > head.index and (
            child.rel not in _OUTSIDE or child.tag in language.tags.possessive_marks
        ):
            gap = tokens[right + 1 : child.left]
            if any(token.form not in ("-", '"', "“", "„") for token in gap):
                break
            right = child.right if child.rel != "nmod" else _nested_end(child, tokens)
    return left, right


def _nested_end(head: Token, tokens: Sequence[Token]) -> int:
    """Where an attribute ends, short of any clause or apposition that hangs on it."""
    rest = tokens[head.index + 1 : head.right + 1]
    stop = next((t.index for t in rest if t.form in (",", ";", ":", "(", "–", "—")), head.right + 1)
    return min([stop] + [t.left for t in rest if t.rel == "relcl" and t.left > head.index]) - 1


def phrase(head: Token, tokens: Sequence[Token], language: Language, lexicon: Lexicon) -> Markable:
    """The markable of a head that is no pronoun."""
    left, right = extent(head, tokens, language)
    parts = _parts(head)
    named = head.pos == "PROPN" or any(part.rel == "name" for part in parts)
    kind = "name" if named else "noun" if head.pos == "NOUN" else "other"
    markable = Markable(head, kind, left, right, stem=language.stem(head))
    markable.modifiers = tuple(
        language.stem(token)
        for token in tokens[left : min(right, left + _MOST_MODIFIERS) + 1]
        if token is not head and token.pos in ("NOUN", "PROPN", "ADJ", "NUM", "VERB")
    )
    markable.determiner = _determiner(head, language)
    markable.traits = _traits(head, parts, language, lexicon)
    markable.readings, markable.likely = language.agreement(head, markable.traits)
    if named:
        _read_name(markable, parts, language, lexicon)
    return markable


def _parts(head: Token) -> list[Token]:
    """The head, with the words that form one name or compound with it, in text order."""
    below = [child for child in head.children if child.rel in ("name", "compound")]
    below += [child for part in below for child in part.children if child.pos == "PROPN"]
    return sorted([head, *below], key=lambda part: part.index)


def _read_name(
    markable: Markable, parts: list[Token], language: Language, lexicon: Lexicon
) -> None:
    """Find its first name and surname, and the gender that a title or first name makes sure."""
    titles = language.people.titles
    names = [part for part in parts if part.pos == "PROPN" and part.lower not in titles]
    markable.names = tuple(map(language.stem, names))
    sexed = [lexicon.traits[name.row, -len(GENDERS) :].max() for name in names]
    titled = parts[0].lower in titles
    if names and _is_personal(markable) and sexed[0] >= _LIKELY_FIRST_NAME:
        # What stands before a title is another: "the Reverend Mr. Hill".
        honorific = any(part.index > names[0].index and part.lower in titles for part in parts)
        if not honorific and (len(names) > 1 or not titled):
            markable.first_name = markable.names[0]
    ends_in_surname = names and names[-1].entity == "person" and sexed[-1] < _COMMON_FIRST_NAME
    if ends_in_surname and (len(names) > 1 or titled):
        markable.surname = markable.names[-1]
    common = markable.first_name and sexed[0] >= _COMMON_FIRST_NAME
    if markable.likely != PLURAL and (gender := titles.get(parts[0].lower)):
        markable.readings = markable.likely = gender
    elif common and markable.likely in (MASCULINE, FEMININE):
        markable.readings = markable.likely


def mark_missed_people(tokens: Sequence[Token], lexicon: Lexicon) -> None:
    """The recogniser misses many a person whose surname is a word too: *Martha Hope*.

    *Victoria Station* and *the Ida Foundation* are none.
    """
    for first, last in pairwise(tokens):
        if first.pos != "PROPN" or first.rel != "compound" or first.head is not last:
            continue
        if last.pos != "PROPN" or first.entity or last.entity or last.rel == "compound":
            continue
        given, family = (
            dict(zip(TRAITS, lexicon.traits[word.row], strict=True)) for word in (first, last)
        )
        common = max(given[sex] for sex in GENDERS) >= _COMMON_FIRST_NAME
        named_after = family["place"] + family["group"] + family["artifact"] + family["event"] > 0.5
        if common and not named_after and last.left == first.index:
            first.rel = "name"
            for word in (first, last):
                word.entity, word.entity_start = "person", first.index


def _is_personal(name: Markable) -> bool:
    """The recogniser misses many a first name that stands alone."""
    bare = name.head.pos == "PROPN" and not name.head.entity and name.left == name.right
    return name.head.entity == "person" or (bare and name.traits["person"] > 0.85)


def _traits(
    head: Token, parts: list[Token], language: Language, lexicon: Lexicon
) -> dict[str, float]:
    """The head's class and gender, corrected for a name by its type, title and first name."""
    traits = dict(zip(TRAITS, lexicon.traits[head.row].tolist(), strict=True))
    if head.pos != "PROPN":
        return traits
    titled = parts[0] is not head and parts[0].lower in language.people.titles
    if kind := "person" if titled else head.entity:
        traits = {name: share * 0.4 + 0.6 * (name == kind) for name, share in traits.items()}
    # A title or first name tells a person's gender; a surname after them does not.
    sources = (parts[:-1] or parts) if kind == "person" else [head]
    genders = max((lexicon.traits[source.row, -2:].tolist() for source in sources), key=max)
    traits["male"], traits["female"] = genders
    return traits


def _determiner(head: Token, language: Language) -> str:
    kind = "none"
    for child in head.children:
        if child.rel == "det":
            return language.determiner(child)
        if child.rel == "poss" and child.index < head.index:
            return "possessive"
        if child.tag in language.tags.fused_articles:
            kind = "definite"
        elif child.rel == "nummod" and kind == "none" and child.index < head.index:
            kind = "number"
    return kind
