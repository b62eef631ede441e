"""Which words of a document are names. A tagger errs on single words, so all their uses vote."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from congruo.coref.lang.lexicon import TRAITS
from congruo.coref.lang.people import GENITIVE_MARK
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE
from congruo.coref.lang.syntax import NOUNS, Token
from congruo.coref.mentions.analysis import Analysis

_PERSON, _PLACE, _MALE, _FEMALE = map(TRAITS.index, ("person", "place", "male", "female"))
_SEXED = 0.7  # the lexicon's share for one sex that makes a word a first name
_LONGEST_TITLE_GAP = 2  # a full stop or a particle may follow a title


class NameWords:
    """The words of one document that are parts of names, each with its uninflected form."""

    def __init__(self, analysis: Analysis) -> None:
        self._tokens, self._lexicon = analysis.parse.tokens, analysis.lexicon
        self._language, self._people = analysis.language, analysis.language.people
        uses: dict[str, list[Token]] = defaultdict(list)
        self._lower_case = Counter[str]()
        for token in self._tokens:
            if not token.form[0].isupper():
                self._lower_case[token.lower] += 1
            elif not token.opaque and self._people.honorific(token) is None:
                uses[_bare(token.form)].append(token)
        names = {word for word, tokens in uses.items() if self._is_name(word, tokens)}
        lower = {name.lower() for name in names}
        names.update(
            word
            for word, tokens in uses.items()
            if self._is_pet_name(word, lower)
            and any(not token.initial and not token.child("det") for token in tokens)
        )
        self._bases: dict[Token, str] = {}
        for word, tokens in uses.items():
            base = self._base(word, uses, names)
            is_name = base in names
            if base == word and self._only_owns(word, tokens):
                base = word[:-1]
            for token in tokens:
                if self._names_here(token, is_name):
                    self._bases[token] = base
        self.counts = Counter(self._bases.values())

    def __contains__(self, token: Token) -> bool:
        return token in self._bases

    def __getitem__(self, token: Token) -> str:
        return self._bases[token]

    def uninflected(self, token: Token) -> str:
        """Any word as it stands, but a name without its case ending."""
        return self._bases.get(token, token.form)

    def sex(self, word: str) -> int:
        """The sex of a first name that the lexicon knows; for any other word, either."""
        word = min(self._people.nicknames.get(word.lower(), [word.partition("-")[0]]))
        traits = self._lexicon.traits[self._lexicon.row(word[0].upper() + word[1:])]
        if traits[_PERSON] < 0.5 or max(traits[_MALE], traits[_FEMALE]) < _SEXED:
            return HUMAN
        return MASCULINE if traits[_MALE] > traits[_FEMALE] else FEMININE

    def is_place(self, word: str) -> bool:
        """Tell whether the lexicon has the word as a place, or a kind of place."""
        return bool(self._lexicon.traits[self._lexicon.row(word), _PLACE] > 0.5)

    def _is_pet_name(self, word: str, names: set[str]) -> bool:
        """Of one of these names. *Märchen* has the look of one, but is no word for a person."""
        people, pet = self._people, word.lower()
        if not names.isdisjoint(people.nicknames.get(pet, ())):
            return True
        if not pet.endswith(people.pet_endings) or self.sex(word) == HUMAN:
            return False
        return pet not in people.anybody and any(people.is_pet_name(pet, name) for name in names)

    def _is_name(self, word: str, tokens: Sequence[Token]) -> bool:
        people = self._people
        stems = {word.lower().removesuffix(ending) for ending in ("", *people.pet_endings)}
        if word.lower() in people.households or not stems.isdisjoint(people.kin):
            return False
        if word.endswith("s") and word[:-1].lower() in people.honorifics and len(word) > 5:
            return False  # Captains Bell and Hill
        inside = [token for token in tokens if not token.initial]
        if not inside and self._lower_case[word.lower()]:
            return False
        tagged = sum(token.pos == "PROPN" for token in tokens)
        if not self._people.capital_nouns:
            return 2 * tagged >= len(tokens) or any(token.pos == "PROPN" for token in inside)
        if len(tokens) > 2 and not self._lexicon.row(word):  # unknown, and seldom with an article
            bare = [token for token in tokens if not token.child("det", "amod", "poss", "case")]
            if 2 * len(bare) > len(tokens) and any(map(_is_subject, bare)):
                return True
        acting = sum(token.pos != "PROPN" and self._acts_as_name(token) for token in tokens)
        return 2 * tagged + 3 * acting >= len(tokens)

    def _acts_as_name(self, token: Token) -> bool:
        """A noun for a person, or an unknown one, with no article: *Schulze schwieg*."""
        if token.pos != "NOUN" or not self.may_be_person(token.form):
            return False
        if self._follows_title(token):
            return not self._lexicon.row(token.form)
        verb = token.head
        singular = verb is not None and verb.morph.get("Number") == "Sing"
        return token.rel == "subj" and singular and not token.children

    def may_be_person(self, word: str) -> bool:
        row = self._lexicon.row(word, compounds=True)
        return not row or bool(self._lexicon.traits[row, _PERSON] > 0.5)

    def _follows_title(self, token: Token) -> bool:
        for before in reversed(
            self._tokens[max(token.index - _LONGEST_TITLE_GAP, 0) : token.index]
        ):
            if title := self._people.honorific(before):
                return before.form[0].isupper() and title.is_courtesy
            if before.lower not in self._people.particles:
                break
        return False

    def _names_here(self, token: Token, is_name: bool) -> bool:
        if token.initial and self._lower_case[token.lower] and token.pos not in NOUNS:
            return False  # Will you come?
        if token.initial and re.fullmatch(self._language.speech.greetings, token.lower):
            return False  # Hi Priya
        if is_name:
            return token.pos not in ("PRON", "DET", "PUNCT", "NUM") or not token.initial
        if token.lower in self._people.kin or not self._follows_title(token):
            return False
        return token.pos == "PROPN" or (not self._people.capital_nouns and token.pos != "PRON")

    def _base(self, word: str, uses: Mapping[str, Sequence[Token]], names: set[str]) -> str:
        """The word without a case ending. *Andreas* stays beside *Andrea* if it is a subject."""
        tokens = uses[word]
        if word not in names and any(token.child("det") for token in tokens):
            return word
        subjects = sum(map(_is_subject, tokens)) / len(tokens)
        for ending in self._people.case_endings:
            base = word.removesuffix(ending)
            if base != word and len(base) > 2 and base in names:
                far_commoner = len(uses[base]) > 5 * len(tokens)
                if subjects <= (0.75 if far_commoner else 0.34):
                    return self._base(base, uses, names)
        return word

    def _only_owns(self, word: str, tokens: Sequence[Token]) -> bool:
        """A name that the text has only as a genitive: *Annas Hund*, but not *Hans' Hund*."""
        owns = all(t.rel == "poss" and not t.children and t.form == word for t in tokens)
        following = (self._tokens[token.index + 1 : token.index + 2] for token in tokens)
        marked = any(after and after[0].form in ("'", "’") for after in following)
        ending = self._language.genitive_ending
        return owns and not marked and ending in self._people.case_endings and word.endswith(ending)


def _bare(form: str) -> str:
    """Older German has *Anna's*, and the tokeniser keeps that and *Sie's* whole."""
    return GENITIVE_MARK.sub("", form.rstrip("'’_"))


def _is_subject(token: Token) -> bool:
    verb = token.head
    return token.rel == "subj" and verb is not None and verb.morph.get("Number") != "Plur"
