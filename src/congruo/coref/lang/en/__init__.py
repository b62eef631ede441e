"""English, over the ClearNLP trees of spaCy's pipeline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from congruo.coref.lang.base import Agreement, Language, Pronoun, Tags, forms
from congruo.coref.lang.defining import Defining
from congruo.coref.lang.en import words
from congruo.coref.lang.en.people import EnglishPeople
from congruo.coref.lang.en.phrasing import EnglishPhrasing
from congruo.coref.lang.en.speech import EnglishSpeech
from congruo.coref.lang.en.writing import WRITING
from congruo.coref.lang.readings import ANY, COLLECTIVE, FEMININE, HUMAN, MASCULINE, NEUTER, PLURAL
from congruo.coref.lang.syntax import VERBS, Token, promote_object

_RELATIONS = {
    dep: rel
    for rel, deps in {
        "root": "ROOT",
        "subj": "nsubj nsubjpass",
        "obj": "dobj",
        "iobj": "dative",
        "pred": "attr acomp oprd",
        "obl": "prep agent pobj pcomp npadvmod",
        "compound": "compound nmod",
        "det": "det predet",
        "comp": "ccomp csubj csubjpass",
        "aux": "aux auxpass",
        "advmod": "advmod neg prt quantmod",
        "cc": "cc preconj",
    }.items()
    for dep in deps.split()
} | {
    dep: dep
    for dep in "expl poss appos amod nummod case relcl acl xcomp advcl mark conj punct".split()
}


class English(Language):
    code = "en"
    pipeline = "en_core_web_md"
    speech = EnglishSpeech()
    people = EnglishPeople()
    phrasing = EnglishPhrasing()
    writing = WRITING
    compounds = False
    grammatical_gender = False
    prior = 16.0  # set on the single sentences of the dev sets
    determiners = words.DETERMINERS
    headings = words.HEADINGS
    contrasts = words.CONTRASTS
    others = frozenset({"other", "another"})
    defining = Defining(
        cues=frozenset("hereinafter hereafter herein henceforth".split()),
        fillers=frozenset("referred to as called known also collectively together this".split()),
        parties=frozenset({"between", "among"}),
    )
    place_adverbs = frozenset({"here", "there"})
    tags = Tags(
        possessive_marks={"POS"},
        possessives={"PRP$"},
        questions={"WDT", "WP", "WP$", "WRB"},
        plural_names={"NNPS"},
    )
    entity_types = forms(
        {
            "PERSON": "person",
            "ORG": "group",
            "GPE LOC FAC": "place",
            "DATE TIME": "time",
            "NORP PRODUCT EVENT WORK_OF_ART LAW LANGUAGE": "other",
        }
    )
    copulas = frozenset("be become remain seem call name".split())
    as_words = frozenset({"as"})
    clause_relatives = frozenset({"which"})
    foreign_relations = frozenset("obl obj flat cop nmod:poss nsubj:pass".split())
    word_kinds = words.KINDS
    genitive_ending = "s"

    def reshape(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            token.rel = _RELATIONS.get(token.dep, "other")
            if token.pos == "PRON" and token.form.isupper() and _has_article(token):
                token.pos, token.tag = "PROPN", "NNP"  # the WHO, the US
            head = token.head
            if token.rel == "compound" and head is not None and head.pos == "PROPN":
                one_name = token.entity == "person" and token.entity_start == head.entity_start
                if one_name or token.lower in self.people.titles:
                    token.rel = "name"
        for token in tokens:
            if token.dep == "pobj" and token.head is not None and token.head.dep != "pobj":
                promote_object(token)

    def pronoun(self, token: Token) -> Pronoun | None:
        lower = token.lower
        if (found := words.PRONOUNS.get(lower)) is not None:
            ambiguous = lower in ("'s", "mine", "em", "ya", "i") or token.form in ("US", "IT")
            if ambiguous and token.pos != "PRON":
                return None
            return found._replace(kind="possessive") if token.tag == "PRP$" else found
        if lower in words.RELATIVES and token.tag[0] == "W":
            relative = any(above.rel == "relcl" for above in token.ancestors())
            return Pronoun("relative", "who", 3, ANY) if relative else None
        if lower in words.DEMONSTRATIVES and token.rel not in ("det", "mark", "advmod"):
            return words.DEMONSTRATIVES[lower]
        return None

    def is_pleonastic(self, token: Token) -> bool:
        verb = token.head
        if token.lower != "it" or token.rel != "subj" or verb is None:
            return token.rel == "expl"
        predicate = verb.child("pred")
        if verb.lemma in ("begin", "start", "stop", "keep", "go"):
            verb = verb.child("xcomp") or verb
        if verb.lemma in words.WEATHER_VERBS:
            return True
        if predicate and predicate.lower in words.WEATHER_WORDS and not predicate.child("det"):
            return True
        if predicate and verb.lemma in ("get", "grow") and predicate.lower in words.TIMES_OF_DAY:
            return True
        if predicate and predicate.lower in words.TEMPERATURES:
            around = verb.children + predicate.children
            if any(token.lower == "outside" and not token.children for token in around):
                return True
        clauses = [
            child
            for child in verb.children + (predicate.children if predicate else [])
            if child.index > verb.index and child.rel in ("comp", "xcomp")
        ]
        if verb.lemma in words.RAISING_VERBS or verb.lemma == "be" or token.dep == "nsubjpass":
            marks = [clause.child("mark") for clause in clauses]
            if any(mark and mark.lower in ("that", "whether") for mark in marks):
                return True
        # "It is hard to see the point", but not "It is hard to see".
        adjective = verb.lemma == "be" and predicate is not None and predicate.pos == "ADJ"
        if adjective and any(c.index > verb.index and _asks(c) for c in verb.children):
            return True
        judging = predicate is not None and predicate.lower in words.JUDGING
        infinitives = [clause for clause in clauses if clause.tag == "VB"]
        return adjective and any(judging or c.child("obj", "comp") for c in infinitives)

    def needs_reflexive(self, pronoun: Token) -> bool:
        # Not in "He took it with him", nor in "She looked around her".
        preposition, verb = pronoun.child("case"), pronoun.head
        intransitive = verb is not None and verb.child("obj") is None
        return intransitive and preposition is not None and preposition.lower in words.GOVERNED

    def agreement(self, noun: Token, traits: Mapping[str, float]) -> Agreement:
        if noun.tag in ("NNS", "NNPS") or noun.lower in words.PLURAL_IN_SENSE:
            one_thing = noun.lower in words.SINGULAR_IN_SENSE or noun.lower.endswith("ics")
            sure = noun.tag == "NNS" and noun.form.islower() and not one_thing
            return Agreement(PLURAL | COLLECTIVE if sure else ANY, PLURAL)
        if noun.pos not in ("NOUN", "PROPN"):
            return Agreement(ANY, ANY)
        likely = NEUTER | COLLECTIVE * (traits["group"] > 0.3)
        if traits["person"] > 0.3:
            gender = (MASCULINE * (traits["female"] < 0.7)) | (FEMININE * (traits["male"] < 0.7))
            likely = (gender or HUMAN) | likely * (traits["person"] < 0.7)
        # Only a noun for a man or a woman is sure: any other can be "they" or stand for a kind.
        gendered = (
            noun.pos == "NOUN" and traits["person"] > 0.85 and likely in (MASCULINE, FEMININE)
        )
        sure = gendered and max(traits["male"], traits["female"]) >= 1
        return Agreement(likely | COLLECTIVE | NEUTER if sure else ANY, likely)

    def stem(self, token: Token) -> str:
        return token.lemma.removesuffix(".")


def _asks(clause: Token) -> bool:
    """An indirect question, as in *It is obvious why*. A clause of time has no future tense."""
    if clause.rel not in ("comp", "advcl") or clause.pos not in VERBS:
        return False
    opener = clause
    while (
        first := min(opener.children, key=lambda t: t.index, default=opener)
    ).index < opener.index:
        opener = first
    future = any(child.rel == "aux" and child.lemma == "will" for child in clause.children)
    return opener.lower in ("why", "how", "what", "who", "whose") or (
        future and opener.lower in ("when", "if")
    )


def _has_article(token: Token) -> bool:
    return any(child.lower == "the" and child.index < token.index for child in token.children)


LANGUAGE = English()
