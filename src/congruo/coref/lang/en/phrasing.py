"""Names in place of English pronouns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from congruo.coref.lang.en import words
from congruo.coref.lang.phrasing import (
    Name,
    Phrasing,
    Wording,
    is_one_of_two,
    modifiers_start,
    name_end,
    neighbour,
    spell,
    word_at,
)
from congruo.coref.lang.syntax import NOUNS, VERBS, Token

# The keys of a name's forms. A name lacks a possessive if that would be hard to read.
_POSSESSIVE, _DEFINITE = "possessive", "definite"
_PLURAL_FORMS = frozenset("they them their theirs".split())
_POSSESSIVES = frozenset("his hers its their theirs".split())
_REPLACED = _PLURAL_FORMS | _POSSESSIVES | {"he", "him", "she", "her", "it"}
_AMOUNTS = frozenset(
    "many several few more most much other such own same certain various numerous only one".split()
)
_MEASURES = frozenset(
    """lot lots plenty bunch couple number majority kind sort dozens hundreds thousands
    millions""".split()
)
_COUNTED = ("person", "group", "place", "artifact", "animal", "message")
_HONORIFICS = frozenset(
    "majesty highness excellency holiness lordship ladyship honour honor".split()
)
_SPELT_OUT = {"'ve": "have", "'re": "are", "'ll": "will"}
_CLITICS = frozenset([*_SPELT_OUT, "'s", "'d"])
_OF_SEVERAL = frozenset("all both each themselves together".split())
_GIVING = frozenset(
    "give send offer show tell teach bring hand lend owe grant deny wish cause cost".split()
)
_TAKING = frozenset("take bring drive walk send carry see follow call get welcome want".split())
_APPOINTING = frozenset("name appoint elect crown declare proclaim".split())
_OFFICES = frozenset(
    """head chair chairwoman president director manager editor captain chief leader partner queen
    heir heiress secretary deputy minister""".split()
)
_LY_NOUNS = ("family", "ally", "belly", "reply", "supply", "assembly", "folly", "fly", "poly")
_BREAKS = frozenset("-- — – ; : (".split())
_LONGEST_COMPLEMENT = 5  # words


class EnglishPhrasing(Phrasing):
    conjunction = "and"

    def of_text(self, text: str) -> Name:
        return Name(text, forms={_POSSESSIVE: _possessive(text, plural=False)})

    def of_phrase(
        self, head: Token, tokens: Sequence[Token], traits: Mapping[str, float], owner: Name | None
    ) -> Name:
        if head.pos == "PROPN" and head.entity == "person" and head.tag == "NNP":
            first = modifiers_start(head, tokens, ("name",))
            return self.of_text(spell(tokens[first : name_end(head, tokens) + 1]))
        amounts = [child for child in head.children if _is_amount(child)]
        first = modifiers_start(head, tokens, ("amod", "compound", "name", "nummod"), amounts)
        last = _phrase_end(head, tokens)
        complement = _complement(head, last, tokens)
        core = spell(tokens[first : last + 1], self.lowered(tokens[first]))
        determiner = self._determiner(head, tokens, traits, owner)
        short = f"{determiner} {core}".strip()
        text = f"{short} {spell(complement)}".strip()
        plural = head.tag in ("NNS", "NNPS") or head.lower in words.PLURAL_IN_SENSE
        if complement and head.lower in _MEASURES:  # "a lot of people" are no lot
            return self.of_phrase(_head_of(complement), tokens, traits, None)
        forms = {_DEFINITE: text if determiner or head.pos == "PROPN" else f"the {text}"}
        whole = text if head.pos == "PROPN" else short
        return Name(text, plural, forms | {_POSSESSIVE: _possessive(whole, plural)})

    def _determiner(
        self, head: Token, tokens: Sequence[Token], traits: Mapping[str, float], owner: Name | None
    ) -> str:
        """A definite one. A proper name, a mass noun and a bare plural need none."""
        if possessor := head.child("poss"):
            if owner is not None:
                return owner.forms.get(_POSSESSIVE, "the")
            phrase = tokens[possessor.left : possessor.right + 1]
            plain = len(phrase) <= _LONGEST_COMPLEMENT and possessor.right < head.index
            if possessor.tag == "WP$":
                return "the"
            if possessor.tag == "PRP$":
                return possessor.lower
            if plain and not any(word.pos in ("PRON", "PUNCT") for word in phrase):
                return spell(phrase, self.lowered(phrase[0]))
            return "the"
        if article := head.child("det"):
            return article.lower if article.lower in words.DEMONSTRATIVES else "the"
        if head.pos == "PROPN" or (head.form[0].isupper() and not head.initial):
            return ""
        counted = any(
            c.rel == "nummod" or _is_amount(c) for c in head.children if c.left < head.index
        )
        one_thing = head.tag == "NN" and sum(traits[kind] for kind in _COUNTED) > 0.8
        shared = head.rel == "conj" and head.head is not None and head.head.child("det", "poss")
        return "the" if counted or one_thing or shared else ""

    def of_several(self, names: Sequence[Name]) -> Name:
        text = self.listed(name.text for name in names)
        return Name(text, True, {_POSSESSIVE: _possessive(text, names[-1].plural), _DEFINITE: ""})

    def is_replaced(self, pronoun: Token) -> bool:
        return pronoun.lower in _REPLACED

    def end_of_word(self, pronoun: Token, tokens: Sequence[Token]) -> Token:
        following = neighbour(pronoun, tokens, 1)
        return following if following and _clitic(following) else pronoun

    def for_pronoun(self, pronoun: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
        if _is_fixed(pronoun, tokens) or not _agrees(pronoun, name, tokens):
            return None
        possessive = _is_possessive(pronoun, tokens)
        if possessive is None:
            return None
        form = name.forms.get(_POSSESSIVE) if possessive else name.text
        if not possessive and _is_partitive(pronoun, tokens):
            form = name.forms.get(_DEFINITE) if name.plural else None
        if not form:
            return None
        verb = self.end_of_word(pronoun, tokens)
        if verb is pronoun:
            return {pronoun: form}
        if possessive or name.plural != (pronoun.lower in _PLURAL_FORMS):
            return None
        full = _spelt_out(verb, tokens)
        return {pronoun: form, verb: " " * (not verb.space_before) + full} if full else None

    def for_description(self, head: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
        if name.plural != (head.tag == "NNS") or head.rel == "compound":
            return None
        wording = {tokens[head.index - 1]: name.text, head: ""}
        mark = neighbour(head, tokens, 1)
        if mark is None or mark.tag != "POS":
            return wording
        form = name.forms.get(_POSSESSIVE)
        return wording | {tokens[head.index - 1]: form, mark: ""} if form else None

    def always_capital(self, token: Token) -> bool:
        nationality = token.pos == "ADJ" and token.lower.endswith(words.NATIONAL_ENDINGS)
        named = token.pos == "PROPN" or (bool(token.entity) and token.pos != "DET")
        return named or token.form == "I" or nationality or not token.initial


def _possessive(text: str, plural: bool) -> str:
    if text.endswith(("'s", "’s", "'", "’")):  # McDonald's
        return text
    return text + ("'" if plural and text.endswith("s") else "'s")


def _is_amount(modifier: Token) -> bool:
    """*Many* and *about thirty* do not go with a definite article; *thirty* does."""
    rough = "." in modifier.form or any(c.rel == "advmod" for c in modifier.children)
    vague = modifier.rel == "nummod" and rough
    return vague or (modifier.rel in ("amod", "nummod") and modifier.lower in _AMOUNTS)


def _phrase_end(head: Token, tokens: Sequence[Token]) -> int:
    """With the number in *Apollo 11*."""
    last = name_end(head, tokens)
    following = neighbour(tokens[last], tokens, 1)
    numbered = following and following.head is head and following.rel == "nummod"
    return last + 1 if numbered and following and not following.children else last


def _complement(head: Token, last: int, tokens: Sequence[Token]) -> Sequence[Token]:
    """A short *of* phrase, which tells what is meant. Other phrases only add facts."""
    noun = next((c for c in head.children if c.rel == "nmod" and c.left == last + 1), None)
    if noun is None or tokens[noun.left].lower != "of" or noun.pos not in NOUNS:
        return ()
    phrase = tokens[noun.left : name_end(noun, tokens) + 1]
    plain = not any(word.pos == "PRON" or word.form in "()[]:;," for word in phrase)
    whole = not noun.child("conj") and (noun.pos == "PROPN" or not noun.child("nmod"))
    return phrase if plain and whole and len(phrase) <= _LONGEST_COMPLEMENT else ()


def _head_of(phrase: Sequence[Token]) -> Token:
    return next(word for word in phrase if word.head not in phrase and word.pos in NOUNS)


def _clitic(token: Token) -> str:
    form = token.lower.replace("’", "'")
    return form if form in _CLITICS else ""


def _is_fixed(pronoun: Token, tokens: Sequence[Token]) -> bool:
    """*He or she*, *he who*, *them all*, *on his own*, *Her Majesty* and *isn't it?*"""
    before, after = word_at(pronoun, tokens, -1), word_at(pronoun, tokens, 1)
    following = neighbour(pronoun, tokens, 1)
    quantified = after in ("all", "both", "each", "two", "three") and pronoun.lower in (
        "it",
        "them",
    )
    alone = after == "own" and following is not None and pronoun.head is following
    title = after in _HONORIFICS and following is not None and following.form.istitle()
    modified = pronoun.child("relcl", "det", "amod", "nummod") or after == "who"
    opener = neighbour(pronoun, tokens, -2 if before in ("n't", "n’t", "not") else -1)
    asks = opener is not None and opener.pos == "AUX" and after in ("?", "not", ".", "!")
    tag = asks and opener is not None and word_at(opener, tokens, -1) in (",", "-", "—", "–")
    either = is_one_of_two(pronoun, tokens, ("or", "/"))
    return bool(quantified or alone or title or modified or tag or either)


def _is_possessive(pronoun: Token, tokens: Sequence[Token]) -> bool | None:
    """None for a *her* on which the tagger and the parser disagree."""
    if pronoun.lower != "her":
        return pronoun.lower in _POSSESSIVES
    following = neighbour(pronoun, tokens, 1)
    if following is None or following.pos in ("ADP", "DET", "CCONJ") or following.form in ".,;!?":
        return False
    noun = pronoun.head
    owns = pronoun.rel == "poss" and noun is not None and noun.pos not in ("ADV", "ADP")
    if owns and noun is not None and _may_be_two_phrases(pronoun, noun, tokens):
        return None
    return owns if owns == (pronoun.tag == "PRP$") else None


def _may_be_two_phrases(her: Token, noun: Token, tokens: Sequence[Token]) -> bool:
    """*Gave her solace*, *took her home*, *saw her briefly*, *made her captain*."""
    verb, between = noun.head, tokens[her.index + 1 : noun.index]
    if noun.index < her.index or any(word.form in _BREAKS for word in between):
        return True
    if noun.pos not in NOUNS or (noun.lower.endswith("ly") and not noun.lower.endswith(_LY_NOUNS)):
        return True
    if verb is None or verb.index != her.index - 1:
        return False
    if noun.lower in ("home", "back"):
        return verb.lemma in _TAKING
    if verb.lemma in _APPOINTING or (verb.lemma == "make" and noun.lower in _OFFICES):
        return True
    recipient = any(
        c.lower in ("to", "for") for part in verb.children for c in (part, *part.children)
    )
    return verb.lemma in _GIVING and not recipient


def _is_partitive(pronoun: Token, tokens: Sequence[Token]) -> bool:
    """*Two of them*, *among them*."""
    before, part = word_at(pronoun, tokens, -1), neighbour(pronoun, tokens, -2)
    if pronoun.lower != "them" or before not in ("of", "among", "between"):
        return False
    return before != "of" or part is None or part.pos not in VERBS


def _agrees(pronoun: Token, name: Name, tokens: Sequence[Token]) -> bool:
    """A singular name can stand for *they* if no word of the clause shows the number."""
    if name.plural == (pronoun.lower in _PLURAL_FORMS):
        return True
    if pronoun.lower not in _PLURAL_FORMS:
        return False
    verb = pronoun.head
    if pronoun.lower != "they":
        return word_at(pronoun, tokens, -1) not in ("among", "between")
    if verb is None or pronoun.rel != "subj":
        return False
    verbs = [verb, *(c for c in verb.children if c.rel == "conj" and not c.child("subj"))]
    parts = [part for main in verbs for part in (main, *main.children)]
    present = any(
        p.tag == "VBP" or p.lower == "were" for p in parts if p in verbs or p.rel == "aux"
    )
    tensed = any(p.tag in ("VBD", "MD") for p in parts if p is verb or p.rel == "aux")
    several = any(p.lower in _OF_SEVERAL or (p.rel == "pred" and p.tag == "NNS") for p in parts)
    return tensed and not present and not several


def _spelt_out(clitic: Token, tokens: Sequence[Token]) -> str | None:
    """The full form of a contracted verb. None for *she's gone* and the like."""
    form = _clitic(clitic)
    if form in _SPELT_OUT:
        return _SPELT_OUT[form]
    following = neighbour(clitic, tokens, 1)
    if form == "'d" and following and following.lower == "better":
        return "had"
    while following and (following.pos == "ADV" or following.lower in ("not", "n't")):
        following = neighbour(following, tokens, 1)
    participle = following is not None and following.tag in ("VBN", "VBD")
    if form == "'d":
        return "had" if participle else "would"
    if following is None or not participle:
        return "is"
    passive = clitic.dep == "auxpass"
    if following.lower in ("been", "got", "had") or (following.child("obj") and not passive):
        return "has"
    return "is" if passive and following.lower not in ("gone", "done", "come") else None
