"""German, over the TIGER trees of spaCy's pipeline."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from congruo.coref.lang.base import Agreement, Language, Pronoun, Tags
from congruo.coref.lang.de import tree, words
from congruo.coref.lang.de.people import GermanPeople
from congruo.coref.lang.de.phrasing import GermanPhrasing
from congruo.coref.lang.de.speech import GermanSpeech
from congruo.coref.lang.de.words import HE, IT, SHE, THEY
from congruo.coref.lang.de.writing import WRITING
from congruo.coref.lang.defining import Defining
from congruo.coref.lang.readings import (
    ANY,
    COLLECTIVE,
    FEMININE,
    MASCULINE,
    NEUTER,
    NEUTER_PERSON,
    PLURAL,
    SINGULAR,
)
from congruo.coref.lang.syntax import Token

_GENDERS = {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER}
_FAMILIES = {HE: "he", SHE: "she", IT: "it", THEY: "they"}
_ENDING = re.compile(r"(?<=...)(ern|en|es|e|s|n)$")
_PLAIN = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "ß": "ss"})


class German(Language):
    code = "de"
    pipeline = "de_core_news_md"
    speech = GermanSpeech()
    people = GermanPeople()
    phrasing = GermanPhrasing()
    writing = WRITING
    compounds = True
    grammatical_gender = True
    learnable = frozenset({"reflexive"})  # "sich" agrees with any subject, also a wrong one
    determiners = words.DETERMINERS
    headings = words.HEADINGS
    contrasts = words.CONTRASTS
    others = frozenset("andere anderem anderen anderer anderes andre andren andrer".split())
    defining = Defining(
        cues=frozenset("nachfolgend nachstehend folgenden weiteren fortan".split()),
        fillers=frozenset("im als auch kurz nur gemeinsam zusammen genannt bezeichnet".split()),
        parties=frozenset({"zwischen"}),
    )
    place_adverbs = frozenset({"hier", "dort"})
    tags = Tags(
        possessives={"PPOSAT"},
        fused_articles={"APPRART"},
        fragments={"TRUNC"},
        question_pronouns={"PWS", "PWAT", "PWAV"},
    )
    copulas = frozenset("sein werden bleiben heißen nennen".split())
    as_words = frozenset({"als"})
    clause_relatives = frozenset({"was"})
    also_subjects = frozenset({"er", "sie", "es"})
    other_possessors = frozenset({"dessen", "deren"})
    foreign_relations = frozenset("obl obj flat cop nmod:poss nsubj:pass".split())
    word_kinds = words.KINDS
    genitive_ending = "s"

    def reshape(self, tokens: Sequence[Token]) -> None:
        tree.reshape(tokens)

    def pronoun(self, token: Token) -> Pronoun | None:
        lower, tag = token.lower, token.tag
        determines = token.rel in ("det", "poss")
        before_noun = token.pos == "DET" or tag.startswith("PPOS")
        if lower in words.POSSESSIVE and (determines or before_noun):
            found = words.POSSESSIVE[lower]
        elif lower in words.PERSONAL:
            found = _personal(token)
        elif lower in words.D_READINGS and tag in ("PRELS", "PRELAT", "PDS"):
            return _d_pronoun(token, "relative" if _is_relative(token) else "demonstrative")
        elif lower in ("dessen", "deren"):
            return _d_pronoun(token, "demonstrative")
        else:
            return None
        if token.form[0].isupper() and lower.startswith(("sie", "ihr", "ihnen")):
            if not token.initial and (token.form.istitle() or found.readings & PLURAL):
                return Pronoun(found.kind, "you", 2, ANY)
            if found.readings & PLURAL:
                return found._replace(person=0)  # may be the polite form
        return found

    def is_pleonastic(self, token: Token) -> bool:
        if token.lower not in ("es", "'s") or token.head is None:
            return False
        verb = token.head
        auxiliary = verb.pos == "AUX" or verb.lemma in ("beginnen", "fangen", "anfangen", "hören")
        chain = [
            verb,
            *(child for child in verb.children if auxiliary and child.pos != "NOUN"),
        ]
        weather = any(part.lower.startswith(words.WEATHER_STEMS) for part in chain)
        impersonal = (
            weather
            or verb.lemma == "geben"
            or (_is_set_phrase(verb) and not self._walks_round(verb))
        )
        announces_clause = any(child.dep == "re" for child in token.children)
        return token.rel == "expl" or announces_clause or (token.rel == "subj" and impersonal)

    def _walks_round(self, verb: Token) -> bool:
        """*Es geht um den Tisch herum* and *um die Ecke* may well be said of a child."""
        if verb.lemma not in ("gehen", "herumgehen"):
            return False
        around = [c for c in verb.children if (case := c.child("case")) and case.lower == "um"]
        words_below = [*verb.children, *(part for noun in around for part in noun.children)]
        return any(word.lower in words.ROUND for word in (*around, *words_below))

    def needs_reflexive(self, pronoun: Token) -> bool:
        return True

    def agreement(self, noun: Token, traits: Mapping[str, float]) -> Agreement:
        number, gender = noun.morph.get("Number"), _GENDERS.get(noun.morph.get("Gender", ""))
        if noun.pos == "PROPN" and traits["person"] > 0.5:
            natural = MASCULINE * (traits["female"] < 0.7) | FEMININE * (traits["male"] < 0.7)
            return Agreement(ANY, natural or SINGULAR)
        if number is None or noun.pos != "NOUN":
            return Agreement(ANY, PLURAL if number == "Plur" else gender or ANY)
        confirmed = number == (_verb_number(noun) or _article_number(noun))
        if number == "Plur":
            return Agreement(THEY if confirmed else ANY, PLURAL)
        collective = COLLECTIVE * (traits["group"] > 0.2 or traits["place"] > 0.3)
        likely = (gender or SINGULAR) | collective * (traits["group"] > 0.5)
        if noun.lemma in words.NEUTER_PEOPLE or (gender == NEUTER and traits["person"] > 0.5):
            likely |= NEUTER_PERSON
        sexed = {MASCULINE: traits["male"], FEMININE: traits["female"]}.get(likely, 0)
        if confirmed and traits["person"] >= 0.8 and sexed >= 0.9:
            return Agreement(likely, likely)
        # Two nouns for one thing can differ in gender, so only number binds the whole set.
        return Agreement(SINGULAR | NEUTER_PERSON | collective if confirmed else ANY, likely)

    def stem(self, token: Token) -> str:
        word = token.lower if token.pos == "PROPN" else token.lemma
        return _ENDING.sub("", word.rstrip("'.").translate(_PLAIN))


def _is_relative(token: Token) -> bool:
    """*ein Mädchen, das lebte im Wald* has a main clause's order, and so misleads the tagger."""
    verb = token.head
    return token.tag != "PDS" or bool(verb and verb.rel == "relcl" and verb.left == token.index)


def _is_set_phrase(verb: Token) -> bool:
    """*Es wurde dunkel*, *Es geht um Geld*, *Es war einmal ein König*."""
    predicate = verb.child("pred")
    below = [*verb.children, *(c for child in verb.children for c in child.children)]
    forms = {token.lower for token in below if token.rel in ("case", "advmod", "pred", "mark")}
    if verb.lemma == "tun" and any(child.lower == "leid" for child in verb.children):
        return True
    if "draußen" in forms and not forms.isdisjoint(words.TEMPERATURES):
        return True
    copula = any(part.lemma == "sein" for part in (verb, *verb.children))
    if copula and predicate is not None and predicate.pos == "NOUN":
        once = any(child.lower == "einmal" for child in verb.children)
        return once or (predicate.lower in words.TIMES and not predicate.child("det"))
    return not forms.isdisjoint(words.IMPERSONAL.get(verb.lemma, ()))


def _verb_number(subject: Token) -> str | None:
    """The number that a subject's finite verb shows."""
    verb = subject.head
    if subject.rel != "subj" or verb is None or subject.child("conj"):
        return None
    if verb.lemma == "sein" and (predicate := verb.child("pred")) and predicate.pos == "NOUN":
        return None  # the copula can agree with the predicate instead
    chain = [verb, *(child for child in verb.children if child.rel == "aux")]
    finite = next((part for part in chain if part.tag.endswith("FIN")), None)
    if finite is None:
        return None
    return "Plur" if finite.lower.endswith("n") or finite.lower == "sind" else "Sing"


def _article_number(noun: Token) -> str | None:
    """The tagger's plural counts only if it shows: not in *die Urnacht*, nor in *den Knaben*."""
    if (article := noun.child("det")) is None:
        return None
    weak = article.lower.endswith("en") and noun.lower.endswith("en")
    number = article.morph.get("Number")
    return None if number == "Plur" and (weak or noun.lower == noun.lemma) else number


def _narrowed(token: Token, readings: int) -> int:
    number = _verb_number(token)
    narrowed = readings & {"Plur": THEY, "Sing": ~THEY, None: ANY}[number]
    return narrowed or readings


def _personal(token: Token) -> Pronoun:
    found = words.PERSONAL[token.lower]
    if token.lower == "ihr" and (token.rel == "subj" or _lacks_its_ihr(token.head)):
        return words.PERSONAL["euch"]
    if token.lower == "sie":
        readings = _narrowed(token, found.readings)
        return found._replace(family=_FAMILIES.get(readings, found.family), readings=readings)
    return found._replace(kind="reflexive") if token.tag == "PRF" else found


def _lacks_its_ihr(verb: Token | None) -> bool:
    """*Habt ihr …*: the parser often takes the subject of such a verb for a dative."""
    parts = [verb, *verb.children] if verb else []
    return any(part.lower in words.YE_VERBS for part in parts) and not any(
        part.rel == "subj" and part.lower == "ihr" for part in parts
    )


def _d_pronoun(token: Token, kind: str) -> Pronoun:
    readings = words.D_READINGS[token.lower]
    if token.lower in ("der", "welcher", "dieser", "jener") and token.rel == "subj":
        readings = HE
    if readings == IT and kind == "demonstrative":
        return Pronoun(kind, "this", 3, ANY)  # "das sind meine Eltern"
    readings = _narrowed(token, readings)
    return Pronoun(
        kind, "who" if kind == "relative" else _FAMILIES.get(readings, "these"), 3, readings
    )


LANGUAGE = German()
