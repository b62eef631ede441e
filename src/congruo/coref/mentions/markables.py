"""Find the phrases that can refer: noun phrases, names, coordinations and pronouns."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from congruo.coref.lang.base import Language, Pronoun
from congruo.coref.lang.lexicon import TRAITS, Lexicon
from congruo.coref.lang.readings import ANY, COLLECTIVE, FEMININE, MASCULINE, PLURAL
from congruo.coref.lang.syntax import ARGUMENTS, NOMINALS, NOUNS, VERBS, Token

_NOUN_SLOTS = ARGUMENTS | {"poss", "nmod", "appos"}
_OUTSIDE = frozenset(
    "appos relcl conj cc case punct mark other advcl comp aux subj obj expl voc advmod".split()
)
_NO_TRAITS: Mapping[str, float] = dict.fromkeys(TRAITS, 0.0)


@dataclass(slots=True, eq=False)
class Markable:
    """A phrase that may be a mention, as constraints see it.

    `kind` is "name", "noun", "coordination", "other" (a number, an indefinite pronoun, a place
    adverb), or a pronoun's: "personal", "possessive", "reflexive", "relative", "demonstrative".
    """

    head: Token
    kind: str
    left: int  # first and last word, without appositions and relative clauses
    right: int
    pronoun: Pronoun | None = None
    stem: str = ""
    names: tuple[str, ...] = ()
    first_name: str = ""  # a person's, if it is a common one
    surname: str = ""  # if a first name or a title shows that it is one
    modifiers: tuple[str, ...] = ()
    determiner: str = "none"
    role: str = "other"  # the head's relation; a conjunct has that of its coordination
    readings: int = ANY  # those it surely lies within
    likely: int = ANY  # those that its form suggests
    traits: Mapping[str, float] = field(default_factory=lambda: _NO_TRAITS, repr=False)
    set_off: bool = False  # by punctuation on both sides, as an address is
    describes: bool = False  # a predicate that only says what its subject is
    index: int = 0
    text: str = ""
    parent: Markable | None = field(default=None, repr=False)  # the noun phrase around it
    voice: int = 0  # the quotation or turn that it is in; 0 is the narrator

    @property
    def person(self) -> int:
        """1, 2 or 3; 0 if the form leaves it open."""
        return self.pronoun.person if self.pronoun else 3

    @property
    def family(self) -> str:
        """A pronoun's nearest English subject form; else the empty string."""
        return self.pronoun.family if self.pronoun else ""


def find_markables(
    tokens: Sequence[Token], language: Language, lexicon: Lexicon, labels: Container[int] = ()
) -> list[Markable]:
    """All markables, by first word, outer ones first. `labels` are heads of speakers' labels."""
    found = []
    for token in tokens:
        if token.pos == "PUNCT":
            continue
        before = tokens[token.index - 1]
        initial = token.opens_line or before.sentence != token.sentence or before.pos == "PUNCT"
        token.initial = initial and before.form != ","
        if pronoun := language.pronoun(token):
            if language.is_pleonastic(token):
                continue
            markable = _pronoun(token, pronoun)
        elif token.index in labels or _heads_phrase(token, language):
            markable = _phrase(token, tokens, language, lexicon)
        else:
            continue
        conjunct = token.rel == "conj" and token.head is not None
        markable.role = token.head.rel if conjunct and token.head else token.rel
        markable.describes = _describes(markable, language)
        found.append(markable)
        if partners := conjuncts(token):
            found.append(_coordination(markable, partners, tokens, language))
    for markable in arrange(found, tokens):
        parent = markable.parent  # the parser can hang a short turn on its label
        if parent and parent.head.index in labels and markable.left > parent.head.index + 1:
            markable.parent = None
    return found


def markable_for(
    first: int, last: int, tokens: Sequence[Token], language: Language, lexicon: Lexicon
) -> Markable:
    """A markable for a given span that has none: a clause, say, or a pronoun that seemed empty."""
    inside = tokens[first : last + 1]
    tops = [t for t in inside if t.head is None or not first <= t.head.index <= last]
    head = max(tops, key=lambda t: (t.pos in NOMINALS, t.pos != "PUNCT", t.right - t.left))
    if pronoun := language.pronoun(head):
        markable = _pronoun(head, pronoun)
    else:
        markable = _phrase(head, tokens, language, lexicon)
    markable.left, markable.right, markable.role = first, last, head.rel
    return markable


def _describes(markable: Markable, language: Language) -> bool:
    """Not so in *There was a king*, *This is my aunt* or *The winner is Tom*."""
    if markable.role != "pred" or markable.pronoun or markable.head.pos == "PROPN":
        return False
    verb = next((token for token in markable.head.ancestors() if token.pos in VERBS), None)
    for subject in (c for c in verb.children if c.rel in ("subj", "expl")) if verb else ():
        pronoun = language.pronoun(subject)
        if language.is_pleonastic(subject) or (pronoun and pronoun.family in ("this", "these")):
            return False
    return True


def _pronoun(token: Token, pronoun: Pronoun) -> Markable:
    markable = Markable(token, pronoun.kind, token.index, token.index, pronoun, pronoun.family)
    markable.readings = markable.likely = pronoun.readings
    return markable


def arrange(found: list[Markable], tokens: Sequence[Token]) -> list[Markable]:
    """Sort markables, number them and nest them."""
    found.sort(key=lambda m: (m.left, -m.right, m.kind != "coordination", m.head.index))
    for index, markable in enumerate(found):
        markable.index = index
        markable.text = " ".join(t.form for t in tokens[markable.left : markable.right + 1])
        markable.set_off = _is_set_off(markable, tokens)
    _nest(found)
    return found


def conjuncts(token: Token) -> list[Token]:
    """The nominals that follow this one in a coordination."""
    return [
        child
        for child in token.children
        if child.rel == "conj" and child.pos in NOMINALS and child.index > token.index
    ]


def outermost(markables: Sequence[Markable]) -> dict[Token | None, Markable]:
    """The markable that each head word stands for: a coordination before its first conjunct."""
    return {markable.head: markable for markable in reversed(markables)}


def _heads_phrase(token: Token, language: Language) -> bool:
    if token.rel in ("name", "expl", "det", "case", "punct") or token.tag[0] == "W":
        return False
    if token.pos in NOUNS:
        return token.tag != "TRUNC"
    if token.pos in ("PRON", "NUM"):
        return token.rel != "nummod" and not token.tag.startswith("PW")
    if token.lower in language.place_adverbs:
        return True
    nominal_slot = token.rel in _NOUN_SLOTS or (token.rel == "obl" and token.child("case"))
    return (
        token.pos not in VERBS and token.pos != "ADP" and bool(nominal_slot or token.child("det"))
    )


def extent(head: Token, tokens: Sequence[Token]) -> tuple[int, int]:
    """The first and last word of the phrase around a head."""
    left = right = head.index
    for child in reversed(head.children):
        if child.index < head.index and child.rel not in _OUTSIDE:
            if any(token.pos not in ("PUNCT", "ADV") for token in tokens[child.right + 1 : left]):
                break
            left = child.left
    for child in head.children:
        if child.index > head.index and (child.rel not in _OUTSIDE or child.tag == "POS"):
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


def _phrase(head: Token, tokens: Sequence[Token], language: Language, lexicon: Lexicon) -> Markable:
    left, right = extent(head, tokens)
    parts = [head, *(child for child in head.children if child.rel in ("name", "compound"))]
    parts += [child for part in parts[1:] for child in part.children if child.pos == "PROPN"]
    parts.sort(key=lambda part: part.index)
    named = head.pos == "PROPN" or any(part.rel == "name" for part in parts)
    names = [p for p in parts if named and p.pos == "PROPN" and p.lower not in language.titles]
    markable = Markable(
        head, "name" if named else "noun" if head.pos == "NOUN" else "other", left, right
    )
    markable.stem = language.stem(head)
    markable.names = tuple(language.stem(name) for name in names)
    markable.modifiers = tuple(
        language.stem(token)
        for token in tokens[left : min(right, left + 20) + 1]
        if token is not head and token.pos in ("NOUN", "PROPN", "ADJ", "NUM", "VERB")
    )
    markable.determiner = _determiner(head, language)
    markable.traits = _traits(head, parts, language, lexicon)
    markable.readings, markable.likely = language.agreement(head, markable.traits)
    titled = parts[0].lower in language.titles
    sexed = [lexicon.traits[name.row, -2:].max() for name in names]  # 1 for a common first name
    # The recogniser misses many a first name that stands alone.
    bare = head.pos == "PROPN" and not head.entity and left == right
    personal = head.entity == "person" or (bare and markable.traits["person"] > 0.85)
    if names and personal and sexed[0] >= 0.7 and (len(names) > 1 or not titled):
        # What stands before a title is another: "the Reverend Mr. Hill".
        honorific = any(p.index > names[0].index and p.lower in language.titles for p in parts)
        markable.first_name = "" if honorific else markable.names[0]
    if names and names[-1].entity == "person" and sexed[-1] < 1 and (len(names) > 1 or titled):
        markable.surname = markable.names[-1]
    if named and markable.likely != PLURAL and (gender := language.titles.get(parts[0].lower)):
        markable.readings = markable.likely = gender
    elif markable.first_name and sexed[0] >= 1 and markable.likely in (MASCULINE, FEMININE):
        markable.readings = markable.likely
    return markable


def _traits(
    head: Token, parts: list[Token], language: Language, lexicon: Lexicon
) -> dict[str, float]:
    """The head's class and gender, corrected for a name by its type, title and first name."""
    traits = dict(zip(TRAITS, lexicon.traits[head.row].tolist(), strict=True))
    if head.pos != "PROPN":
        return traits
    titled = parts[0] is not head and parts[0].lower in language.titles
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
            return language.determiners.get(child.lower, "quantifier")
        if child.rel == "poss" and child.index < head.index:
            return "possessive"
        if child.tag == "APPRART":
            kind = "definite"
        elif child.rel == "nummod" and kind == "none" and child.index < head.index:
            kind = "number"
    return kind


def _coordination(
    first: Markable, partners: list[Token], tokens: Sequence[Token], language: Language
) -> Markable:
    right = max(first.right, extent(partners[-1], tokens)[1])
    stems = [first.stem, *(language.stem(partner) for partner in partners)]
    whole = Markable(first.head, "coordination", first.left, right, stem="+".join(sorted(stems)))
    whole.modifiers, whole.determiner, whole.role = tuple(stems), first.determiner, first.role
    whole.traits, whole.likely, whole.describes = first.traits, PLURAL | COLLECTIVE, first.describes
    return whole


def opens_sentence(markable: Markable, tokens: Sequence[Token]) -> bool:
    """Tell whether no word of its sentence comes before it."""
    return markable.left == 0 or tokens[markable.left - 1].sentence != markable.head.sentence


def _is_set_off(markable: Markable, tokens: Sequence[Token]) -> bool:
    around = tokens[max(markable.left - 1, 0) : markable.right + 2]
    opens = opens_sentence(markable, tokens) or around[0].pos in ("PUNCT", "INTJ")
    return opens and around[-1].pos == "PUNCT" and markable.role != "subj"


def _nest(markables: list[Markable]) -> None:
    """Find the noun phrase that each markable is part of, within its own clause."""
    inner = {m.head: m for m in markables if m.kind != "coordination"}
    whole = {m.head: m for m in markables if m.kind == "coordination"}
    for markable in markables:
        token = markable.head
        if markable.kind != "coordination" and token in whole:
            markable.parent = whole[token]
            continue
        while token.head and token.rel not in ("appos", "other") and token.head.pos not in VERBS:
            phrases, token = whole if token.rel == "conj" else inner, token.head
            above = phrases.get(token)
            if above is not None:
                markable.parent = above
                break
