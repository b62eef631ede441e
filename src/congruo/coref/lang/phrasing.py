"""How a language makes a name of a phrase, and fits it into another phrase's place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from congruo.coref.lang.syntax import Token

Wording = dict[Token, str]  # new text for some words, in text order; "" removes one
_QUOTES = frozenset('"“”„«»‘‚›‹')
_MOST_MODIFIERS = 6  # words


@dataclass(frozen=True)
class Name:
    """A definite phrase for an entity. `forms` has its other forms, by the language's own keys."""

    text: str
    plural: bool = False
    forms: Mapping[str, str] = field(default_factory=dict)
    gender: str = ""  # if its article shows one


class Phrasing:
    """By default a name has one form, which fits only in place of a subject."""

    conjunction = "&"

    def of_text(self, text: str) -> Name:
        """A proper name that is given as text."""
        return Name(text)

    def of_phrase(
        self, head: Token, tokens: Sequence[Token], traits: Mapping[str, float], owner: Name | None
    ) -> Name:
        """The name in a noun phrase. `owner` is to stand for its possessive pronoun."""
        first = modifiers_start(head, tokens, ("det", "amod", "compound", "name"))
        words = tokens[first : name_end(head, tokens) + 1]
        return Name(spell(words, self.lowered(words[0])), head.morph.get("Number") == "Plur")

    def of_several(self, names: Sequence[Name]) -> Name:
        """Ida, Tom and Ben."""
        return Name(self.listed(name.text for name in names), plural=True)

    def for_pronoun(self, pronoun: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
        """A name in a third-person pronoun's place, or None if that would be ungrammatical."""
        agrees = name.plural == (pronoun.morph.get("Number") == "Plur")
        return {pronoun: name.text} if pronoun.rel == "subj" and agrees else None

    def for_description(self, head: Token, name: Name, tokens: Sequence[Token]) -> Wording | None:
        """A name in the place of an article and the noun after it."""
        wording = self.for_pronoun(head, name, tokens)
        return wording and {tokens[head.index - 1]: name.text, head: ""}

    def is_replaced(self, pronoun: Token) -> bool:
        """Tell whether a third-person pronoun is a word that a name could say better."""
        return pronoun.morph.get("PronType") == "Prs"

    def end_of_word(self, pronoun: Token, tokens: Sequence[Token]) -> Token:
        """The pronoun, or the verb that is contracted with it."""
        return pronoun

    def always_capital(self, token: Token) -> bool:
        """Tell whether a word keeps its capital inside a sentence."""
        return token.pos == "PROPN" or not token.initial

    def lowered(self, token: Token) -> Wording:
        """A word without the capital that it has only for opening a sentence."""
        opening = token.form[1:] == token.lower[1:] and not self.always_capital(token)
        return {token: token.lower} if opening and not token.opaque else {}

    def listed(self, texts: Iterable[str]) -> str:
        *others, last = texts
        return f"{', '.join(others)} {self.conjunction} {last}"


def spell(words: Iterable[Token], forms: Mapping[Token, str] | None = None) -> str:
    """Words as clean text, some in new forms. Quotation marks are left out."""
    parts = []
    for word in words:
        is_quote = word.form in _QUOTES or (word.pos == "PUNCT" and not word.form.strip("'’`"))
        form = "" if is_quote else (forms or {}).get(word, word.form)
        parts.append(" " * word.space_before + (form.strip("`") if word.opaque else form))
    return " ".join("".join(parts).split())


def neighbour(token: Token, tokens: Sequence[Token], offset: int) -> Token | None:
    """The word so many places on, if that is in the same sentence."""
    index = token.index + offset
    inside = 0 <= index < len(tokens) and tokens[index].sentence == token.sentence
    return tokens[index] if inside else None


def word_at(token: Token, tokens: Sequence[Token], offset: int) -> str:
    """The same in lower case, or the empty string."""
    found = neighbour(token, tokens, offset)
    return found.lower if found else ""


def modifiers_start(
    head: Token, tokens: Sequence[Token], relations: Sequence[str], unwanted: Iterable[Token] = ()
) -> int:
    """Where the unbroken run of a head's short modifiers in these relations begins."""
    first, stops = head.index, set(unwanted)
    for child in reversed([c for c in head.children if c.index < head.index and c.rel != "punct"]):
        between = tokens[child.right + 1 : first]
        adjacent = all(t.form in _QUOTES or t.form in "-,/&" for t in between)
        inside = tokens[child.left : child.right + 1]
        adjacent &= child.rel == "det" or not any(_opens_quotation(t) for t in between)
        plain = not any(t.form in "()[]:;" or t.pos in ("PRON", "INTJ") for t in inside)
        plain &= child.rel == "det" or tokens[child.left].pos != "DET"  # or it would have two
        short = head.index - child.left <= _MOST_MODIFIERS and child.right < first
        if child.rel not in relations or child in stops or not (adjacent and plain and short):
            break
        first = child.left
    return first


def name_end(head: Token, tokens: Sequence[Token]) -> int:
    """The last word of a head with the parts of its name that follow it."""
    last, quoted = head.index, False
    while following := neighbour(tokens[last], tokens, 1):
        if following.form in _QUOTES and last == head.index:  # das Schiff „Anna“
            quoted, following = True, neighbour(following, tokens, 1) or following
        above = following.head
        if (
            following.rel in ("name", "compound")
            and above
            and head.index <= above.right >= following.index
        ):
            if head is not above and head not in above.ancestors():
                break
        elif not _continues_name(tokens[last], following):
            break
        last = following.index
    while last > head.index and tokens[last].pos not in ("PROPN", "NOUN", "NUM", "X", "ADJ"):
        last -= 1
    return head.index if quoted and word_at(tokens[last], tokens, 1) not in _QUOTES else last


def _opens_quotation(token: Token) -> bool:
    return token.form in _QUOTES and token.space_before


def _continues_name(word: Token, following: Token) -> bool:
    """The recogniser took both for one name, other than a person's."""
    one_name = word.entity_start == following.entity_start >= 0 and word.entity != "person"
    return one_name and following.form not in "()[]:;," and not following.opens_paragraph


def is_one_of_two(pronoun: Token, tokens: Sequence[Token], connectives: Sequence[str]) -> bool:
    """As in *he or she*, *his/her* and *s / he*."""
    for step in (-1, 1):
        if word_at(pronoun, tokens, step) == "/" and len(word_at(pronoun, tokens, 2 * step)) == 1:
            return True
        other = neighbour(pronoun, tokens, 2 * step)
        is_pronoun = other and (other.pos == "PRON" or other.morph.get("Poss") == "Yes")
        if is_pronoun and word_at(pronoun, tokens, step) in connectives:
            return True
    return False
