"""Read each phrase that names someone: its titles, its names, and the sex that they show."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from congruo.coref.lang.people import Honorific
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE
from congruo.coref.lang.syntax import NOUNS, Token
from congruo.coref.mentions.analysis import Analysis, once_per_document
from congruo.coref.mentions.definitions import find_definitions
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.name_words import NameWords

_LONGEST_NAME = 6  # words


class Naming(NamedTuple):
    """A name as one phrase has it. `words` are uninflected, and leave out titles and particles."""

    words: tuple[str, ...]
    titles: tuple[Honorific, ...]
    sex: int
    age: str  # "old", "young", or empty
    family: bool  # the Musgroves
    printed: str  # the words with their particles
    printed_titles: str


class Namings:
    """A document's names.

    `of` has the markables that are names, of anything, and `personal` the words of those that
    name people. `inner` are markables within a name: *Wedell* in *Herr von Wedell*. A contract's
    defined `terms` are no names, since each stands for a party that has one.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.words = NameWords(analysis)
        self._tokens, self._people = analysis.parse.tokens, analysis.language.people
        self._language = analysis.language
        self.of: dict[Markable, Naming] = {}
        self.inner: list[Markable] = []
        self.terms = {use for found in find_definitions(analysis) for use in found.uses}
        self._types: dict[Markable, str] = {}  # by the recogniser
        taken: set[int] = set()
        for markable in analysis.markables:
            if markable.pronoun or markable.kind == "coordination" or markable in self.terms:
                continue
            if (anchor := self._anchor(markable)) is None:
                continue
            first, last = self._run(anchor)
            if markable.role == "compound" or (
                markable.head.index < last and self._defers(markable, last)
            ):
                continue
            if first in taken:
                self.inner.append(markable)
            elif last - first < _LONGEST_NAME:
                taken.add(first)
                self.of[markable] = self._read(markable, first, last)
                self._types[markable] = markable.head.entity or anchor.entity
        self.personal = self._personal(analysis)
        self._seats = self._titled_places()
        full = {n.words for n in self.of.values() if n.words[1:] and n.words in self.personal}
        self._titled = {(n.words, n.sex) for n in self.of.values() if n.titles}
        self._first_names = {words[0] for words in full}
        self._surnames = {words[-1] for words in full}
        self._surnames.update(n.words[0] for n in self.of.values() if self._shows_surname(n))

    def of_person(self, markable: Markable) -> Naming | None:
        """How a markable names one person, if it does."""
        naming = self.of.get(markable)
        if naming is None or naming.family or naming.words not in self.personal:
            return None
        return naming if naming.titles or naming.words not in self._seats else None

    def is_shared(self, naming: Naming) -> bool:
        """Tell whether both a man and a woman bear this name with a title."""
        return self._titled >= {(naming.words, MASCULINE), (naming.words, FEMININE)}

    def names_family(self, surname: str) -> bool:
        """Tell whether the text has it in the plural: *the Musgroves*."""
        return surname + self._people.family_ending in self._determined

    @cached_property
    def _determined(self) -> set[str]:
        return {token.form for token in self._tokens if token.child("det")}

    def is_surname(self, naming: Naming) -> bool:
        """Tell whether a name is a surname alone, with any title."""
        word = naming.words[0]
        if naming.words[1:] or self.is_wife(naming):
            return False
        if word in self._surnames and word in self._first_names:
            return self._shows_surname(naming) or self.words.sex(word) == HUMAN
        known = word in self._first_names or self.words.sex(word) != HUMAN
        return word in self._surnames or not known

    def is_wife(self, naming: Naming) -> bool:
        """Tell whether a woman goes by her husband's first name: *Mrs Tom Harding*."""
        word = naming.words[0]
        first_name = naming.words[1:] or (word in self._first_names and word not in self._surnames)
        married = naming.sex == FEMININE and any(t.kind == "married" for t in naming.titles)
        return married and bool(first_name) and self.words.sex(word) == MASCULINE

    def sex(self, naming: Naming) -> int:
        """By a title or an article, or else by the first name."""
        if naming.sex != HUMAN or self.is_surname(naming):
            return naming.sex
        return self.words.sex(naming.words[0])

    def _shows_surname(self, naming: Naming) -> bool:
        """After *Mr* or *Captain* comes a surname, unless the text has it as a first name."""
        formal = any(title.kind in ("plain", "married", "rank") for title in naming.titles)
        return formal and not naming.words[1:] and naming.words[0] not in self._first_names

    def _defers(self, markable: Markable, last: int) -> bool:
        """The head is an early word of a name, and hangs on a later one."""
        above = markable.head.head
        return above is not None and markable.head.index < above.index <= last

    def _anchor(self, markable: Markable) -> Token | None:
        """A word of the name that the markable is, whatever the parser took for its head."""
        head, words = markable.head, self.words
        if head in words:
            owner = self._owns(head) and head.child("name", "compound") is not None
            return None if owner and markable.right > head.index else head  # Gregors Zimmer
        following = self._next_word(head.index)
        if following is not None and following in words:
            if self._people.honorific(head) and head.form[0].isupper():
                entitled = head in self._titles_before(following.index)[1]
                return following if entitled and not self._owns(following) else None
            above = following.head if following.rel == "name" else None
            if above and (above is head or (above.rel == "name" and above.head is head)):
                # die Bäckerin Helene Brandt
                return None if self._owns(following) else following
        parts = [child for child in head.children if child.rel == "name" and child in words]
        mistagged = head.pos == "PROPN" and not head.form[0].isupper()  # Anna pachtweise
        return parts[0] if parts and mistagged and not self._owns(parts[-1]) else None

    def _owns(self, token: Token) -> bool:
        """A genitive, as in *Gregors Zimmer* and *die Mutter Gregors*."""
        return (
            token.form.endswith(self._language.genitive_ending) and self.words[token] != token.form
        )

    def _next_word(self, index: int) -> Token | None:
        """The next word after any titles and particles."""
        for token in self._tokens[index + 1 : index + 5]:
            if token.lower in self._people.wordlike_particles and token.index == index + 1:
                return None
            if token.lower not in self._people.particles and not self._people.honorific(token):
                return token
        return None

    def _run(self, anchor: Token) -> tuple[int, int]:
        """The first and last word of the name around a word."""
        first = last = anchor.index
        while (further := self._adjoining(first, -1)) is not None:
            first = further
        while (further := self._adjoining(last, 1)) is not None:
            last = further
        opening = self._tokens[first]
        if first < last and self._is_stray(opening, self._tokens[first + 1]):
            first += 1
        return first, last

    def _is_stray(self, opening: Token, following: Token) -> bool:
        """Any other capital before a name that recurs: *Arme Lene*, *der Balte Ozols*."""
        word, counts = self.words[opening], self.words.counts
        if counts[word] > 1 or self.words.sex(word) != HUMAN or following not in self.words:
            return False
        name = self.words[following]
        if opening.initial:
            return self.words.sex(name) != HUMAN and counts[name] > 2
        noun = self._people.capital_nouns and self._tokens[opening.index - 1].rel == "det"
        return noun and following.entity == "person" != opening.entity and counts[name] > 1

    def _adjoining(self, index: int, step: int) -> int | None:
        """The next word of the same name, in one direction."""
        tokens, at = self._tokens, index + step
        while 0 <= at < len(tokens) and abs(at - index) < 3 and self._joins(tokens[at]):
            at += step
        if not 0 <= at < len(tokens) or tokens[at] not in self.words:
            return None
        left, right = tokens[min(at, index)], tokens[max(at, index)]
        between = tokens[left.index + 1 : right.index]
        if left.sentence != right.sentence or right.opens_paragraph or self._owns(left):
            return None
        if between and between[0].lower in self._people.wordlike_particles:
            return None
        if not between and self._ends_office(left, right):
            return None
        arguments = {left.rel, right.rel} <= {"subj", "obj", "iobj"}  # dann gab Anna Paul recht
        return None if arguments or left.form == right.form else at

    def _ends_office(self, word: Token, name: Token) -> bool:
        """It heads a phrase before a person's name: *Secretary of State Roth*."""
        opens_name = name.entity == "person" and name.entity_start == name.index
        own = (c for c in word.children if c.rel in ("case", "compound") and c.index < word.index)
        inside = word.rel in ("nmod", "compound") and self.words.sex(self.words[word]) == HUMAN
        return opens_name and inside and any(c.lower not in self._people.particles for c in own)

    def _joins(self, token: Token) -> bool:
        hyphen = token.form == "-" and not token.space_before
        return hyphen or (token.lower in self._people.particles and token not in self.words)

    def _read(self, markable: Markable, first: int, last: int) -> Naming:
        tokens, people = self._tokens, self._people
        run = tokens[first : last + 1]
        start, titled = self._titles_before(first)
        titles = tuple(title for token in titled if (title := people.honorific(token)))
        sex = next((title.sex for title in titles if title.sex != HUMAN), HUMAN)
        if not titles and markable.head in run and self.words.sex(self.words[run[0]]) == HUMAN:
            sex = people.sex_by_article(markable.head)
        before = tokens[start - 1].lower if start else ""
        age = people.ages.get(before, "")
        if len(run) > 1 and run[0].lower in people.ages:
            age, run = people.ages[run[0].lower], run[1:]
        if len(run) > 1 and run[-1].lower in people.ages:
            age, run = people.ages[run[-1].lower], run[:-1]
        printed = self._print(run)
        words = tuple(word for word in printed.split() if word.lower() not in people.particles)
        words = words or tuple(printed.split())
        if titled:
            printed = " ".join([*(t.form for t in tokens[titled[-1].index + 1 : first]), printed])
        described = ("office", "kin") if markable.determiner != "none" else ("office",)
        shown = (t for t, title in zip(titled, titles, strict=True) if title.kind not in described)
        printed_titles = " ".join(people.nominatives.get(t.lower, t.form) for t in shown)
        family = before in people.households or self._is_plural(markable, run[-1])
        return Naming(words, titles, sex, age, family, printed.lstrip(". "), printed_titles)

    def _print(self, run: Sequence[Token]) -> str:
        forms = [*(token.form for token in run[:-1]), self.words.uninflected(run[-1])]
        return "".join(
            " " * t.space_before + form for t, form in zip(run, forms, strict=True)
        ).strip()

    def _titles_before(self, first: int) -> tuple[int, list[Token]]:
        """Where the name starts with its titles, and these."""
        tokens, people, titled = self._tokens, self._people, list[Token]()
        at = first - 1
        while at > 0 and first - at < 3 and tokens[at].lower in people.particles:
            at -= 1
        if at < first - 1 and tokens[at + 1].lower in self._people.wordlike_particles:
            return first, []
        while at >= 0:
            if tokens[at].form == "." and at and len(tokens[at - 1].form) < 4:
                at -= 1  # the tokeniser can cut the stop off an abbreviation
            token = tokens[at]
            if not people.honorific(token) or not token.form[0].isupper():
                break
            if not titled and self._is_relative_of(token, tokens[first]):
                break
            if titled and token.sentence != titled[0].sentence:
                break
            titled.insert(0, token)
            at -= 1
        return titled[0].index if titled else first, titled

    def _is_relative_of(self, word: Token, name: Token) -> bool:
        """No title: *ein Bruder von Lina*, *als der Vater Grete rief*."""
        title = self._people.honorific(word)
        if title is None or title.kind != "kin":
            return False
        return name.index > word.index + 1 or not title.sex & self.words.sex(self.words[name])

    def _is_plural(self, markable: Markable, last: Token) -> bool:
        ending = self._people.family_ending
        if not ending or not last.form.endswith(ending):
            return False
        if self._people.case_endings:
            article = markable.head.child("det")
            plural_article = article is not None and article.lower in self._people.family_articles
            return self._owns(last) and (plural_article or markable.role == "subj")
        singular = last.form[:-1] in self.words.counts or last.form[:-2] in self.words.counts
        tagged = last.tag in self._language.tags.plural_names
        return markable.determiner != "none" and (singular or tagged)

    def _personal(self, analysis: Analysis) -> set[tuple[str, ...]]:
        """The names of people: by their titles, by what they do, or by the recogniser's vote."""
        uses: dict[tuple[str, ...], list[Markable]] = defaultdict(list)
        for markable, naming in self.of.items():
            if not naming.family:
                uses[naming.words].append(markable)
        sure = {words for words, markables in uses.items() if self._is_person(words, markables)}
        ends = {
            m for letter in analysis.dialogue.letters for m in (letter.addressee, letter.writer)
        }
        written = (words for words, markables in uses.items() if not ends.isdisjoint(markables))
        sure.update(words for words in written if all(map(self.words.may_be_person, words)))
        parts = {word for words in sure for word in words}
        shortened = {
            words
            for words, markables in uses.items()
            if parts.issuperset(words) and not self._is_located(markables)
        }
        return sure | shortened

    def _titled_places(self) -> set[tuple[str, ...]]:
        """*Lady Ashford* may live *at Ashford*."""
        untitled = defaultdict(list)
        for markable, naming in self.of.items():
            if not naming.titles:
                untitled[naming.words].append(markable)
        return {w for w, uses in untitled.items() if len(uses) > 4 and self._is_located(uses)}

    def _is_located(self, markables: Sequence[Markable], share: float = 0.33) -> bool:
        prepositions = (markable.head.child("case") for markable in markables)
        located = sum(p is not None and p.lower in self._people.locatives for p in prepositions)
        return located >= share * len(markables)

    def _is_person(self, words: tuple[str, ...], markables: Sequence[Markable]) -> bool:
        if 5 * sum(bool(self.of[markable].titles) for markable in markables) >= len(markables):
            return True
        first_name = self.words.sex(words[0]) != HUMAN
        if self._is_located(markables) and not (first_name and len(markables) < 3):
            return False
        if sum(map(self._speaks, markables)) >= 2:
            return True
        indefinite = sum(markable.determiner == "indefinite" for markable in markables)
        if not first_name and indefinite >= max(3, len(markables) / 3):
            return False  # a common noun that the tagger does not know
        types = Counter(self._types[markable] for markable in markables)
        if len(words) > 1 and self.words.is_place(words[-1]) and not first_name:
            return False
        if 2 * (types["person"] + sum(map(self._follows_a_calling, markables))) >= len(markables):
            return True
        if first_name and len(markables) > 4 and any(m.role == "subj" for m in markables):
            return not self._is_located(markables, 0.1)
        untyped = not types["place"] and not types["group"] and len(words) == 1
        if untyped and all(m.head.pos == "PROPN" and m.traits["person"] > 0.85 for m in markables):
            return any(markable.role == "subj" for markable in markables)
        bare = sum(markable.determiner == "none" for markable in markables)
        acting = any(m.head.pos != "PROPN" and m.role == "subj" for m in markables)
        personal = (first_name and len(words) < 3) or (acting and self._people.capital_nouns)
        return personal and 3 * bare >= len(markables) > 2 * (types["place"] + types["group"])

    def _follows_a_calling(self, markable: Markable) -> bool:
        """The head is a word for a person, and no part of the name: *der Schmied Karl Vogt*."""
        named = any(
            part.entity == "person" for part in markable.head.children if part.rel == "name"
        )
        return named and not markable.head.entity and markable.traits["person"] > 0.5

    def _speaks(self, markable: Markable) -> bool:
        """It is the subject of a tag, right after a quotation: *"No," said Poirot*."""
        verb = markable.head.head
        if markable.role != "subj" or verb is None or markable.voice or verb.pos in NOUNS:
            return False
        before = self._tokens[max(verb.index - 2, 0) : verb.index]
        return verb.index == markable.left - 1 and any(t.form in "\"”’'«»“" for t in before)


@once_per_document
def namings(analysis: Analysis) -> Namings:
    """The names of a document."""
    return Namings(analysis)
