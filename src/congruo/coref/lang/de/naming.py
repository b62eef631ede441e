"""A German noun phrase as a name: definite, without what only adds facts, in each case."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.lang.de import inflection
from congruo.coref.lang.de.inflection import ARTICLES, CASES, MEIN, STRONG, WEAK
from congruo.coref.lang.phrasing import (
    Name,
    Wording,
    modifiers_start,
    name_end,
    neighbour,
    spell,
    word_at,
)
from congruo.coref.lang.syntax import NOUNS, Token

# A name's forms are the cases and this one. Gen follows its noun: des Lehrers, von Paul.
PREPOSED = "preposed"  # Pauls; only a name without an article has it
_AMOUNTS = ("viel", "mehrer", "einig", "weiter", "ander", "eigen", "solch", "zahlreich", "wenig")
_NOMINATIVES = {"der": "Masc", "die": "Fem", "das": "Neut"}
_IN_ADJECTIVES = ("ADJ", "ADV", "CCONJ", "PUNCT")
_BETWEEN_NAMES = ("und", "sowie", ",")
_LONGEST_ATTRIBUTE = 4  # words


def of_text(text: str) -> Name:
    """A proper name."""
    first, space, rest = text.partition(" ")
    if space and first.lower() in _NOMINATIVES:
        return _with_article(text, _NOMINATIVES[first.lower()], rest)
    titled = first in ("Herr", "Herrn")
    nominative, oblique = (
        f"{title}{space}{rest}" if titled else text for title in ("Herr", "Herrn")
    )
    forms = {"Nom": nominative, "Acc": oblique, "Dat": oblique, "Gen": f"von {oblique}"}
    if text[-1].isalpha():
        forms[PREPOSED] = inflection.possessive(oblique)
    return Name(nominative, forms=forms)


def _with_article(text: str, kind: str, rest: str) -> Name:
    """Of words that have no analysis, only one that cannot take an ending is put in other cases."""
    forms = {case: text for case in CASES if ARTICLES[kind, case] == ARTICLES[kind, "Nom"]}
    if " " in rest or rest.endswith(("e", "n", "s")) or inflection.may_be_weak(rest):
        return Name(text, forms=forms)
    forms |= {case: f"{ARTICLES[kind, case]} {rest}" for case in ("Acc", "Dat")}
    genitive = forms["Dat"] if kind == "Fem" else f"vom {rest}"
    return Name(text, forms=forms | {"Gen": genitive}, gender=kind)


def of_bare_name(head: Token, first: int, last: int, tokens: Sequence[Token]) -> Name:
    """A name without an article, which may stand in the genitive here."""
    text, before = spell(tokens[first : last + 1]), word_at(tokens[first], tokens, -1)
    determined = head.child("det") or before in ("des", "der", "eines")
    genitive = head.rel == "poss" and tokens[last].pos == "PROPN" and not determined
    return of_text(inflection.without_genitive(text) or text if genitive else text)


def of_noun(head: Token, tokens: Sequence[Token], opening: Wording, owner: Name | None) -> Name:
    """A phrase that has or needs an article. `opening` respells a sentence's first word."""
    words, kind = _words(head, tokens), inflection.kind_of(head)
    possessor = next((c for c in head.children if c.rel == "poss" and c.index < head.index), None)
    attribute = _attribute(head, words[-1], tokens)
    is_name = possessor is not None and possessor.pos == "PROPN" and possessor not in words
    if possessor is not None and is_name and not possessor.child("det"):
        first = modifiers_start(possessor, tokens, ("name",))
        owner = of_bare_name(possessor, first, possessor.index, tokens)
    if owner is not None and PREPOSED not in owner.forms:
        attribute = attribute or owner.forms.get("Gen", "")
    pronominal = possessor and not owner and inflection.possessive_ending(possessor) is not None
    if possessor and possessor.initial and possessor.form.startswith("Ihr"):
        pronominal = False  # it may be the polite one, which keeps its capital

    def in_case(case: str) -> str:
        determiner, endings = ARTICLES[kind, case], WEAK
        if owner is not None and PREPOSED in owner.forms:
            if case == "Gen":
                return f"von {in_case('Dat')}"
            determiner, endings = owner.forms[PREPOSED], STRONG
        elif possessor and pronominal:
            determiner = inflection.possessive_pronoun(possessor, kind, case)
            endings = WEAK if MEIN[kind, case] else STRONG
        forms = opening | _inflected(head, words, opening, kind, case, endings[kind, case])
        return f"{determiner} {spell(words, forms)} {attribute}".strip()

    unsure = kind == "Neut" and inflection.may_be_adjective(head)
    forms = {case: in_case(case) for case in (("Nom", "Acc") if unsure else CASES)}
    return Name(forms["Nom"], kind == "Plur", forms, kind)


def adjectives(head: Token, words: Sequence[Token]) -> list[Token]:
    """Those among the words that agree with the head: not *Berliner*, and not *50.*"""
    found = [child for child in head.children if child.rel == "amod"]
    found += [c for adjective in found for c in adjective.children if c.rel == "conj"]
    return [
        word
        for word in words
        if word in found and word.tag == "ADJA" and word.form[-1].isalpha() and not of_a_place(word)
    ]


def of_a_place(adjective: Token) -> bool:
    """*Berliner* never changes."""
    if not (adjective.form[0].isupper() and adjective.lower.endswith("er")):
        return False
    noun = adjective.head
    article = noun is not None and any(c.lower in ARTICLES.values() for c in noun.children)
    return article or adjective.lemma == adjective.lower


def _inflected(
    head: Token, words: Sequence[Token], opening: Wording, kind: str, case: str, ending: str
) -> Wording:
    forms = {
        adjective: inflection.with_ending(opening.get(adjective, adjective.form), ending)
        for adjective in adjectives(head, words)
    }
    if any(not word.space_before and word.index == head.index + 1 for word in words):
        return forms
    if inflection.is_like_adjective(head):
        return forms | {head: inflection.with_ending(head.form, ending)}
    if any(word.rel == "name" and word.index < head.index for word in words):
        return forms
    return forms | {head: inflection.noun(head, kind, case)}


def _words(head: Token, tokens: Sequence[Token]) -> Sequence[Token]:
    """The noun with its plain adjectives, and with its name: *Sparkasse Ulm*."""
    last = name_end(head, tokens)
    if inflection.kind_of(head) == "Plur" and word_at(tokens[last], tokens, 1) in _BETWEEN_NAMES:
        following = neighbour(tokens[last], tokens, 2)
        if head.pos == "NOUN" and following is not None and following.pos == "PROPN":
            last = head.index  # die Sender ARD und ZDF
    named = last > head.index or head.pos == "PROPN"
    glued = [word.lower for word in tokens[last + 1 : last + 3] if not word.space_before]
    if glued[1:] in (["in"], ["innen"]):  # Mitarbeiter:innen
        last += 2

    def only_adds_facts(modifier: Token) -> bool:
        inside = tokens[modifier.left : modifier.right + 1]
        extended = any(word.pos not in _IN_ADJECTIVES for word in inside if word is not modifier)
        vague = modifier.rel == "nummod" and (modifier.children or modifier.lower.startswith("ein"))
        describes = modifier.rel == "amod" and named and modifier.form.islower()
        comments = any(word.tag == "ADV" for word in inside)  # die jedoch teuren Pläne
        return bool(extended or vague or describes or comments) or modifier.lower.startswith(
            _AMOUNTS
        )

    unwanted = [c for c in head.children if c.rel in ("amod", "nummod") and only_adds_facts(c)]
    relations = ["amod", "nummod", "name", "compound"]
    relations += ["poss"] * bool(head.child("det"))  # die Siemens AG
    first = modifiers_start(head, tokens, relations, unwanted)
    return tokens[first : last + 1]


def _attribute(head: Token, last: Token, tokens: Sequence[Token]) -> str:
    """A short genitive or *von* phrase, which tells what is meant."""
    noun = next((c for c in head.children if c.left == last.index + 1 and c.pos in NOUNS), None)
    if noun is None or noun.child("conj", "poss"):
        return ""
    if noun.rel != "poss" and not (tokens[noun.left].lower == "von" and noun.pos == "PROPN"):
        return ""
    phrase = tokens[noun.left : name_end(noun, tokens) + 1]
    plain = not any(word.pos in ("PRON", "PUNCT") or word.tag == "PPOSAT" for word in phrase)
    return spell(phrase) if plain and len(phrase) <= _LONGEST_ATTRIBUTE else ""
