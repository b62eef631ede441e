"""Names in place of German pronouns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from congruo.coref.lang.de import inflection, naming
from congruo.coref.lang.de.inflection import ARTICLES, CASES, STRONG, WEAK
from congruo.coref.lang.de.naming import PREPOSED
from congruo.coref.lang.de.people import GermanPeople
from congruo.coref.lang.phrasing import (
    Name,
    Phrasing,
    Wording,
    is_one_of_two,
    modifiers_start,
    name_end,
    neighbour,
    word_at,
)
from congruo.coref.lang.syntax import NOUNS, Token

# The kinds of name that each form can stand for.
_KINDS = {
    "er": "Masc",
    "ihn": "Masc",
    "ihm": "Masc Neut",
    "es": "Neut",
    "sie": "Fem Plur",
    "ihr": "Fem",
    "ihnen": "Plur",
}
_DEMONSTRATIVES = frozenset(
    stem + end for stem in ("dies", "jen") for end in ("er", "e", "em", "en")
)
_HONORIFICS = frozenset("majestät hoheit exzellenz durchlaucht heiligkeit eminenz gnaden".split())
_GENITIVE_PREPOSITIONS = frozenset(
    """wegen trotz während statt anstatt aufgrund infolge angesichts innerhalb außerhalb anlässlich
    hinsichtlich bezüglich mittels mithilfe zugunsten seitens laut dank ungeachtet""".split()
)
_LIKE_NAMES = frozenset("gott mama papa oma opa".split())
_QUANTIFIERS = ("alle", "allen", "beide", "beiden")
_LONGEST_POSSESSED = 5  # words from a possessive to its noun


class GermanPhrasing(Phrasing):
    conjunction = "und"

    def of_text(self, text: str) -> Name:
        return naming.of_text(text)

    def of_phrase(
        self, head: Token, tokens: Sequence[Token], traits: Mapping[str, float], owner: Name | None
    ) -> Name:
        if span := _bare_name(head, tokens, traits):
            return naming.of_bare_name(head, *span, tokens)
        opening: Wording = {}
        for word in tokens[head.left : head.index]:
            opening |= self.lowered(word)
        return naming.of_noun(head, tokens, opening, owner)

    def of_several(self, names: Sequence[Name]) -> Name:
        shared = [key for key in (*CASES, PREPOSED) if all(key in name.forms for name in names)]
        forms = {key: self.listed(name.forms[key] for name in names) for key in shared}
        if forms.keys() >= {"Gen", "Dat"} and any(
            name.forms["Gen"].startswith("von ") for name in names
        ):
            forms["Gen"] = f"von {forms['Dat']}"
        return Name(self.listed(name.text for name in names), True, forms)

    def is_replaced(self, pronoun: Token) -> bool:
        lower = pronoun.lower
        return lower in _KINDS or lower in _DEMONSTRATIVES or _is_possessive(pronoun)

    def for_pronoun(self, pronoun: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
        if is_one_of_two(pronoun, tokens, ("oder", "bzw.", "/")):
            return None
        if _is_possessive(pronoun):
            return _for_possessive(pronoun, name, tokens)
        if pronoun.child("relcl", "appos", "det") or word_at(pronoun, tokens, 1) in _QUANTIFIERS:
            return None
        if pronoun.lower == "es" and _is_placeholder(pronoun):
            return None
        if pronoun.lower == "ihr" and (pronoun.rel == "subj" or _addresses_several(pronoun)):
            return None
        case = _case(pronoun)
        if (
            case not in name.forms
            or not _agrees(pronoun, name)
            or _needs_its_place(pronoun, name, case, tokens)
        ):
            return None
        return {pronoun: name.forms[case]}

    def for_description(self, head: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
        article, kind = tokens[head.index - 1], inflection.kind_of(head)
        cases = [case for own, case in inflection.readings(article) if own == kind]
        if "Dat" in cases and "Gen" in cases:
            cases = ["Gen" if _is_genitive(head) else "Dat"]
        elif "Nom" in cases and "Acc" in cases:
            cases = ["Nom" if head.rel == "subj" else "Acc"]
        if not cases or cases[0] not in name.forms or name.plural != (kind == "Plur"):
            return None
        form = name.forms[cases[0]]
        if cases[0] == "Gen":
            above = head.head
            follows = above is not None and above.pos in NOUNS and above.index == article.index - 1
            if not follows and (form.startswith("von ") or not head.child("case")):
                return None
        elif _hides_its_role(head, name, cases[0]):
            return None
        return {article: form, head: ""}

    def always_capital(self, token: Token) -> bool:
        named = token.pos in ("NOUN", "PROPN") or (bool(token.entity) and token.pos == "ADJ")
        return named or (token.tag == "ADJA" and naming.of_a_place(token)) or not token.initial


def _bare_name(
    head: Token, tokens: Sequence[Token], traits: Mapping[str, float]
) -> tuple[int, int] | None:
    """The first and last word of a name that needs no article, if the phrase has one."""
    first, last = modifiers_start(head, tokens, ("name",)), name_end(head, tokens)
    determined = head.child("det") or any(c.tag in ("APPRART", "PPOSAT") for c in head.children)
    owned = any(c.rel == "poss" and c.index < first for c in head.children)  # Pauls Mutter
    determined = determined or (owned and head.pos == "NOUN")
    if last > head.index and head.lower in GermanPeople.titles:
        return head.index, last
    if head.pos == "PROPN" or (head.entity == "person" and not determined):
        declined = any(c.tag == "ADJA" and _in_one_name(c, head) for c in head.children)
        return (first, last) if head.entity == "person" or not (determined or declined) else None
    if last == head.index:
        return (first, last) if head.lower in _LIKE_NAMES and not determined else None
    is_title = head.entity == "person" or not _in_one_name(head, tokens[last])  # not FC Köln
    if is_title and traits["person"] > (0.3 if tokens[last].entity == "person" else 0.5):
        follows = tokens[head.index + 1].rel == "name" and tokens[last].pos == "PROPN"
        return (head.index + 1, last) if follows else None  # die Bäckerin Helene Brandt
    is_whole = not determined and _in_one_name(head, tokens[last]) and not head.child("amod")
    return (first, last) if is_whole else None  # Radio Bremen


def _in_one_name(first: Token, second: Token) -> bool:
    return first.entity_start == second.entity_start >= 0


def _is_possessive(pronoun: Token) -> bool:
    if pronoun.lower in ("dessen", "deren"):
        return True
    determines = pronoun.tag.startswith("PPOS") or pronoun.rel in ("poss", "det")
    return determines and pronoun.lower.startswith(("sein", "ihr"))


def _case(pronoun: Token) -> str:
    lower = pronoun.lower
    if lower in ("ihm", "ihr", "ihnen") or lower.endswith("em"):
        return "Dat"
    if lower in ("er", "ihn"):
        return "Nom" if lower == "er" else "Acc"
    if lower in ("sie", "es") or lower.endswith("e"):
        return "Nom" if pronoun.rel == "subj" else "Acc"
    return (
        "Nom" if pronoun.rel == "subj" and lower.endswith("er") else pronoun.morph.get("Case", "")
    )


def _agrees(pronoun: Token, name: Name) -> bool:
    """In number with the verb, and in gender, to which other words of the sentence may point."""
    if pronoun.lower in _DEMONSTRATIVES:
        case = _case(pronoun)
        kinds = [kind for kind, own in inflection.readings(pronoun) if own == case != "Gen"]
    else:
        kinds = _KINDS[pronoun.lower].split()
    if "Plur" in kinds and pronoun.rel != "conj" and not pronoun.child("conj"):
        verb = _finite_verb(pronoun)
        if verb is not None and (pronoun.rel == "subj" or _lacks_subject(pronoun)):
            plural = verb.lower.endswith("n") or verb.lower == "sind"
            kinds = [kind for kind in kinds if (kind == "Plur") == plural]
        elif pronoun.rel == "subj":
            return False
    if name.plural:
        return "Plur" in kinds
    natural = name.gender == "Neut" and "Fem" in kinds  # das Mädchen ... sie
    singular = [kind for kind in kinds if kind != "Plur"]
    return name.gender in singular or natural or (bool(singular) and not name.gender)


def _finite_verb(argument: Token) -> Token | None:
    verb = argument.head
    parts = [verb, *(child for child in verb.children if child.rel == "aux")] if verb else []
    finite = [part for part in parts if part.tag.endswith("FIN")]
    # The tagger takes many a plural for the infinitive, which has the same form.
    return next(iter(finite or [part for part in parts if part.tag.endswith("INF")]), None)


def _is_placeholder(es: Token) -> bool:
    """*Es waren Binsen*, *er ist es*: no noun could stand there."""
    verb = _finite_verb(es)
    plural = verb is not None and verb.lower.endswith(("n", "sind"))
    return es.rel in ("expl", "pred") or (es.rel == "subj" and plural)


def _addresses_several(pronoun: Token) -> bool:
    """*Wenn ihr kommt*: the verb has no other subject, and the ending for it."""
    verb, clause = _finite_verb(pronoun), pronoun.head
    if verb is None or clause is None or pronoun.child("case") or clause.child("subj", "expl"):
        return False
    return clause.rel != "conj" and verb.lower.endswith(("t", "seid"))


def _lacks_subject(pronoun: Token) -> bool:
    """The parser took it for an object, but its verb has no other subject."""
    verb = pronoun.head
    is_object = pronoun.rel == "obj" and verb is not None
    return is_object and verb is not None and verb.rel != "conj" and not verb.child("subj", "expl")


def _hides_its_role(phrase: Token, name: Name, case: str) -> bool:
    """*Da sah ihn Anna* must not become *Da sah Paul Anna*."""
    subject = phrase.head.child("subj") if phrase.head else None
    if phrase.rel not in ("obj", "iobj") or subject is None or subject.index < phrase.index:
        return False
    shows_case = name.forms[case] != name.text
    return not shows_case or (subject.pos == "PRON" and subject.index == phrase.index + 1)


def _needs_its_place(pronoun: Token, name: Name, case: str, tokens: Sequence[Token]) -> bool:
    """An object pronoun comes early in its clause, where a noun often cannot."""
    if pronoun.rel == "subj" or pronoun.child("case"):
        return False
    following = neighbour(pronoun, tokens, 1)
    before_pronoun = following is not None and following.tag in ("PPER", "PRF")
    if before_pronoun and following is not None and following.lower not in _KINDS:
        return True
    subject = pronoun.head.child("subj") if pronoun.head else None
    if subject is not None and subject.tag == "PPER" and subject.index > pronoun.index + 1:
        return False  # "Ihn kannte sie": the object opens the sentence
    return _hides_its_role(pronoun, name, case)


def _is_genitive(noun: Token) -> bool:
    prepositions = [child.lower for child in noun.children if child.rel == "case"]
    if prepositions:
        return (
            not _GENITIVE_PREPOSITIONS.isdisjoint(prepositions) or noun.morph.get("Case") == "Gen"
        )
    if noun.rel == "conj" and noun.head is not None:
        return _is_genitive(noun.head)
    return noun.rel != "iobj"


def _for_possessive(pronoun: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
    """*Pauls Hund*, or else *der Hund des Lehrers*."""
    noun = pronoun.head
    if noun is None or noun.pos not in ("NOUN", "PROPN") or noun.lower in _HONORIFICS:
        return None
    words = tokens[pronoun.index + 1 : noun.index + 1]
    before = neighbour(pronoun, tokens, -1)
    determined = before is not None and before.head is noun and before.pos in ("DET", "PRON")
    singular = pronoun.lower.startswith(("sein", "dessen"))
    if not 0 < len(words) <= _LONGEST_POSSESSED or determined or (singular and name.plural):
        return None
    ending = inflection.possessive_ending(pronoun)
    if ending == "" and noun.morph.get("Number") == "Plur":  # ihr Leute
        return None
    genitive = ending == "es" or (ending == "er" and _is_genitive_after_er(noun))
    if ending is None:  # dessen, deren: the endings are strong already
        fits = PREPOSED in name.forms and noun.rel != "poss"
        return {pronoun: name.forms[PREPOSED]} if fits else None
    agreeing = naming.adjectives(noun, words) + [noun] * inflection.is_like_adjective(noun)
    if any(
        word.tag == "ADJA" and word.lower.endswith("en") and word not in agreeing for word in words
    ):
        return None
    if PREPOSED in name.forms and not genitive:
        strong = {word: inflection.with_ending(word.form, ending) for word in agreeing if ending}
        return {pronoun: name.forms[PREPOSED]} | _changed(strong)
    if "Gen" not in name.forms or not _takes_attribute(noun, tokens):
        return None
    reading = _reading(pronoun, noun, agreeing)
    if reading is None:
        return None
    weak = {
        word: inflection.with_ending(word.form, WEAK[reading]) for word in agreeing if not ending
    }
    attributed = f"{weak.get(noun, noun.form)} {name.forms['Gen']}"
    return {pronoun: ARTICLES[reading]} | _changed(weak) | {noun: attributed}


def _changed(forms: Wording) -> Wording:
    return {word: form for word, form in forms.items() if form != word.form}


def _is_genitive_after_er(noun: Token) -> bool:
    """*Seiner* is a dative only before a feminine singular."""
    return inflection.kind_of(noun) != "Fem" or _is_genitive(noun)


def _takes_attribute(noun: Token, tokens: Sequence[Token]) -> bool:
    """Not if a name or another genitive follows it, or a noun that shares its possessive."""
    following = neighbour(noun, tokens, 1)
    if noun.pos == "PROPN" or (following and following.pos == "PROPN" and following.head is noun):
        return False
    later = [child for child in noun.children if child.index > noun.index]
    shares = any(c.rel == "conj" and not c.child("det", "poss") for c in later)
    adjacent = any(c.left == noun.index + 1 and c.rel not in ("nmod", "punct", "cc") for c in later)
    return not shares and not adjacent and word_at(noun, tokens, 1) not in ("von", "vom", "-", "/")


def _reading(pronoun: Token, noun: Token, agreeing: Sequence[Token]) -> tuple[str, str] | None:
    """A kind and case with the right article. Only bare *sein* and *ihr* leave that open."""
    readings = inflection.readings(pronoun)
    if inflection.possessive_ending(pronoun):
        return readings[0]
    if agreeing:
        return next((key for key in readings if agreeing[0].lower.endswith(STRONG[key])), None)
    gender = noun.morph.get("Gender")
    if noun.rel not in ("subj", "pred", "conj") and gender != "Neut":
        return None
    verb = _finite_verb(noun)
    if gender == "Masc" and verb is not None and verb.lower.endswith("n"):
        return None  # it is no subject, so the tagger has its gender wrong
    fitting = (key for key in readings if key[0] == gender == pronoun.morph.get("Gender"))
    return next(fitting, None)
