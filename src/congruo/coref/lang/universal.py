"""What the trees and features of Universal Dependencies tell in any language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from congruo.coref.lang.readings import (
    ANY,
    COLLECTIVE,
    FEMININE,
    HUMAN,
    MASCULINE,
    NEUTER,
    PLURAL,
    SINGULAR,
)
from congruo.coref.lang.syntax import Token

_RELATIONS = {
    "nsubj": "subj",
    "vocative": "voc",
    "flat": "name",
    "nmod:poss": "poss",
    "det:poss": "poss",
    "acl:relcl": "relcl",
    "ccomp": "comp",
    "csubj": "comp",
} | {
    dep: dep
    for dep in """root obj iobj obl expl nmod appos compound det amod nummod case acl xcomp advcl
    aux mark advmod conj cc punct""".split()
}
_OF_THE_CLAUSE = frozenset("subj expl aux mark advcl obl voc comp punct".split())
_GENDERS = {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER, "Com": HUMAN}
_FAMILIES = {MASCULINE: "he", FEMININE: "she", NEUTER: "it", PLURAL: "they"}
_DETERMINERS = {"Dem": "demonstrative", "Neg": "negative", "Tot": "universal", "Int": "question"}


def reshape(tokens: Sequence[Token]) -> None:
    """Relabel the tokens, and let each copula head its clause."""
    for token in tokens:
        dep = token.dep.lower()
        token.rel = _RELATIONS.get(dep) or _RELATIONS.get(dep.partition(":")[0], "other")
        if token.rel in ("det", "nmod") and token.morph.get("Poss") == "Yes":
            token.rel = "poss"
    for copula in tokens:
        if copula.dep == "cop" and (predicate := copula.head) is not None:
            copula.attach(predicate.head, predicate.rel)
            for child in [child for child in predicate.children if child.rel in _OF_THE_CLAUSE]:
                child.attach(copula, child.rel)
            predicate.attach(copula, "pred")


def readings(features: Mapping[str, str]) -> int:
    """Those that number and gender leave open."""
    if features.get("Number") == "Plur":
        return PLURAL
    genders = sum(_GENDERS.get(gender, 0) for gender in features.get("Gender", "").split(","))
    return genders or (SINGULAR if features.get("Number") == "Sing" else ANY)


def pronoun(token: Token) -> tuple[str, str, int, int] | None:
    """A pronoun's kind, family, person and readings."""
    features, kind = token.morph, token.morph.get("PronType", "")
    if token.pos != "PRON" and token.rel != "poss":
        return None
    if "Rel" in kind:
        return "relative", "who", 3, readings(features)
    if kind == "Dem":
        return "demonstrative", "this", 3, ANY
    if kind != "Prs":
        return None
    kind = "reflexive" if features.get("Reflex") == "Yes" else "personal"
    if features.get("Poss") == "Yes":  # its plain number and gender may be the possessed noun's
        kind = "possessive"
        features = {key: features.get(f"{key}[psor]", "") for key in ("Number", "Gender")}
    person, allowed = {"1": 1, "2": 2}.get(token.morph.get("Person", ""), 3), readings(features)
    if person < 3:
        return kind, "you" if person == 2 else "we" if allowed == PLURAL else "I", person, ANY
    return kind, _FAMILIES.get(allowed, "he/she"), 3, allowed | COLLECTIVE * (allowed == PLURAL)


def determiner(features: Mapping[str, str]) -> str:
    """A determiner's kind."""
    article = {"Def": "definite", "Ind": "indefinite"}.get(features.get("Definite", ""))
    return article or _DETERMINERS.get(features.get("PronType", ""), "quantifier")
