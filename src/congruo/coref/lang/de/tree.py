"""Reshape TIGER trees, in which prepositions, auxiliaries and conjunctions are heads."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.lang.de.attributes import mend_attributes
from congruo.coref.lang.de.people import GermanPeople
from congruo.coref.lang.syntax import (
    ARGUMENTS,
    NOMINALS,
    NOUNS,
    VERBS,
    Token,
    promote,
    promote_object,
)

_RELATIONS = {
    dep: rel
    for rel, deps in {
        "root": "ROOT",
        "subj": "sb",
        "obj": "oa oa2 og",
        "iobj": "da",
        "pred": "pd",
        "obl": "op sbp cvc ams",
        "nmod": "mnr pg",
        "poss": "ag",
        "name": "pnc",
        "appos": "app",
        "relcl": "rc",
        "acl": "re",
        "comp": "rs",
        "conj": "cj",
        "cc": "cd ju",
        "mark": "cp pm cm",
        "advmod": "ng svp avc adc",
        "expl": "ep ph",
        "voc": "vo",
        "case": "ac",
        "nummod": "nmc",
        "punct": "punct",
    }.items()
    for dep in deps.split()
}
_KERNEL = {"DET": "det", "ADJ": "amod", "NUM": "nummod", "PROPN": "name", "NOUN": "compound"}
_CRIES = frozenset("o oh ach ah oho pfui".split())
_LONGEST_NAME = 5  # words


def reshape(tokens: Sequence[Token]) -> None:
    """Relabel the tokens, then move content words up."""
    for token in tokens:
        token.rel = _relation(token)
    for place, token in enumerate(tokens):
        if token.lower in _CRIES and (place == 0 or not tokens[place - 1].form.isalnum()):
            _set_apart(token, tokens[place + 1 : place + 1 + _LONGEST_NAME])
    for token in tokens:
        if token.rel == "conj" and token.head and token.head.dep == "cd" and token.head.head:
            token.attach(token.head.head, "conj")
    for token in tokens:
        if token.pos == "ADP" and (kernel := [c for c in token.children if c.dep == "nk"]):
            nouns = [c for c in kernel if c.pos in NOUNS] or [
                c for c in kernel if c.pos in NOMINALS
            ]
            promote_object(nouns[0] if nouns else kernel[-1])
    for token in tokens:
        verb = token
        while verb.tag[:2] in ("VA", "VM") and verb.rel != "aux" and (main := _main_verb(verb)):
            promote(main, verb.rel, "aux")
            verb = main
    mend_attributes(tokens)
    _free_genitive_names(tokens)


def _free_genitive_names(tokens: Sequence[Token]) -> None:
    """*Die Wirtschaft Bremens* is no name like *die Insel Rhodos*, if *Bremen* is in the text."""
    names = [token for token in tokens if token.pos == "PROPN"]
    forms = {name.form for name in names}
    plain = {name.form for name in names if name.rel in (*ARGUMENTS, "obl")}
    for name in names:
        noun = name.head
        if name.rel != "name" or noun is None or noun.pos != "NOUN" or noun.index > name.index:
            continue
        inflected = name.form.endswith("s") and name.form[:-1] in forms and name.form not in plain
        if inflected and noun.lower not in GermanPeople.titles:
            name.rel = "poss"


def _set_apart(cry: Token, following: Sequence[Token]) -> None:
    """The parser, which learned from news, takes *o König* and *Ach Mutter* for names."""
    if cry.pos not in (*NOUNS, "ADJ") or not following or following[0].pos not in (*NOUNS, "ADJ"):
        return
    if called := next((word for word in following if word.head is cry), None):
        promote(called, cry.rel, "other")
    for word in following:
        word.entity_start += word.entity_start == cry.index
    cry.pos, cry.tag, cry.rel, cry.entity, cry.entity_start = "INTJ", "ITJ", "other", "", -1


def _main_verb(auxiliary: Token) -> Token | None:
    return next((c for c in auxiliary.children if c.dep == "oc" and c.rel == "xcomp"), None)


def _relation(token: Token) -> str:
    dep, verbal = token.dep, token.pos in VERBS
    if dep in ("nk", "pnc") and _is_genitive(token):
        return "poss"
    if dep == "nk":
        return "poss" if token.tag == "PPOSAT" else _KERNEL.get(token.pos, "other")
    if dep == "oc":
        return "xcomp" if verbal and not token.tag.endswith(("FIN", "IMP")) else "comp"
    if dep in ("mo", "cc"):
        return "advcl" if verbal else "obl" if token.pos in NOMINALS | {"ADP"} else "advmod"
    if dep == "sb" and verbal:
        return "comp"
    return _RELATIONS.get(dep, "other")


def _is_genitive(token: Token) -> bool:
    """Annas Freund and des Arztes Tasche, which the parser can take for one name or noun."""
    head = token.head
    before_noun = head is not None and head.pos == "NOUN" and head.index > token.index
    marked = token.pos == "PROPN" or any(c.lower in ("des", "eines") for c in token.children)
    return before_noun and marked and token.lower.endswith(("s", "'"))
