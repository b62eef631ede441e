"""Decide which words of a document give way to names, and write the names out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.lang.phrasing import Wording, neighbour
from congruo.coref.lang.syntax import ARGUMENTS, NOUNS, Token
from congruo.coref.mentions.markable import Markable
from congruo.coref.results.choices import Choices
from congruo.coref.results.claims import Claim, Claims
from congruo.coref.results.naming import Naming
from congruo.coref.results.rewriting import Edit
from congruo.formats.markup import escape

_LONGEST_NAME = 80  # characters
_JOINERS = frozenset("-/‐*_@\\")
_PARTICIPANTS = ARGUMENTS | {"obl"}
_DIGITS = 3  # of a confidence


class Candidate(NamedTuple):
    """A mention that names its entity already, or an edit that would make it do so."""

    start: int
    entity: int  # the index of its chain
    edit: Edit | None = None
    weakest_link: float = 1.0


class Rewriter:
    """All edits that some choices allow. No threshold is known here, so none can add an edit.

    `ids` gives the id by which the result lists a markable's entity.
    """

    def __init__(
        self, evidence: Evidence, claims: Claims, choices: Choices, ids: Mapping[int, int]
    ) -> None:
        self._document, self._analysis = evidence.document, evidence.analysis
        self._tokens, self._words = evidence.analysis.parse.tokens, evidence.analysis.parse.words
        self._phrasing = evidence.analysis.language.phrasing
        self._claims, self._choices, self._ids = claims, choices, ids
        entity_of = claims.namer.entity_of
        self._addressed = {entity for m, entity in entity_of.items() if m.person == 2}
        self._phrases_of: dict[Token | None, list[Markable]] = defaultdict(list)  # by their verb
        for markable in evidence.analysis.markables:
            if not markable.pronoun and markable.head.rel in _PARTICIPANTS:
                self._phrases_of[markable.head.head].append(markable)

    def candidates(self) -> list[Candidate]:
        """In text order. Of two edits that overlap, the earlier stands."""
        found, position = [], 0
        for candidate in sorted(self._all(), key=lambda candidate: candidate.start):
            if candidate.edit is None or candidate.start >= position:
                found.append(candidate)
                position = candidate.edit.end if candidate.edit else position
        return found

    def _all(self) -> Iterator[Candidate]:
        for mention, entity in self._claims.namer.entity_of.items():
            if self._claims.bears_name(mention):
                yield Candidate(self._words[mention.head.index].start, entity)
                continue
            for claim in self._claims_for(mention):
                wording = self._wording(mention, claim.naming)
                if wording and (edit := self._edit(mention, wording, claim)):
                    yield Candidate(edit.start, entity, edit, claim.weakest_link)
                    break

    def _claims_for(self, mention: Markable) -> list[Claim]:
        """None for a mention that is to stay."""
        owns = mention.kind == "possessive" or mention.head.rel == "poss"
        if (owns and not self._choices.possessives) or mention in self._claims.namer.defining:
            return []
        if mention.pronoun is not None:
            return self._claims.of(mention) if self._is_plain_pronoun(mention) else []
        is_common = mention.kind == "noun" or mention in self._claims.namer.terms
        if not (self._choices.descriptions and is_common and _is_bare_description(mention)):
            return []
        claim = self._claims.of_entity_name(mention)
        return [claim] if claim is not None and claim.naming.proper else []

    def _is_plain_pronoun(self, mention: Markable) -> bool:
        """*I* and *you* stay, as their verbs would not fit. So does a *Sie* that may be polite."""
        if mention.kind in ("reflexive", "relative") or not mention.is_third_person:
            return False
        if mention.may_be_polite and self._claims.namer.entity_of[mention] in self._addressed:
            return False
        token = mention.head
        return self._phrasing.is_replaced(token) and _stands_free(token, self._tokens)

    def _wording(self, mention: Markable, naming: Naming) -> Wording | None:
        name, head = naming.name, mention.head
        if not self._can_stand_for(naming, mention):
            return None
        if self._choices.annotate:
            last = self._phrasing.end_of_word(head, self._tokens)
            return {self._tokens[mention.left]: self._written(mention.left)} | {
                last: f"{self._written(last.index)} [{name.text}]"
            }
        if mention.pronoun is None:
            return self._phrasing.for_description(head, name, self._tokens)
        return self._phrasing.for_pronoun(head, name, self._tokens)

    def _written(self, word: int) -> str:
        return self._words[word].form

    def _can_stand_for(self, naming: Naming, mention: Markable) -> bool:
        source, speaker = naming.source, naming.speaker
        if not 0 < len(naming.name.text) <= _LONGEST_NAME or "://" in naming.name.text:
            return False
        if speaker is not None and not self._same_speaker(speaker.voice, mention.voice):
            return False  # "my aunt" would be another's
        if source is not None and source.left <= mention.head.index <= source.right:
            return False
        if source is not None and mention.may_be_polite and not source.likely & mention.likely:
            return False
        return not self._is_being_named(mention, naming) and not self._would_repeat(mention, naming)

    def _would_repeat(self, mention: Markable, naming: Naming) -> bool:
        """*The cat chased the cat*: a verb's other participant has this name already."""
        if mention.kind != "personal" or mention.head.rel not in _PARTICIPANTS:
            return False
        name = naming.name.text.lower()
        return any(other.text.lower() == name for other in self._phrases_of[mention.head.head])

    def _same_speaker(self, first: int, second: int) -> bool:
        voices = self._analysis.voices
        return first == second or "" != voices[first].name == voices[second].name

    def _is_being_named(self, mention: Markable, naming: Naming) -> bool:
        """*He is Tom*, *Her name is Ida* and *It was Tom who left* take no name."""
        phrase = mention.head.head if mention.kind == "possessive" else mention.head
        verb = phrase.head if phrase is not None and phrase.rel in ("subj", "obj") else None
        predicate = verb.child("pred") if verb is not None else None
        if predicate is None or predicate.pos not in NOUNS:
            return False
        is_cleft = (
            mention.family == "it" and mention.kind == "personal" and predicate.pos == "PROPN"
        )
        return is_cleft or predicate.form in naming.name.text.split()

    def _edit(self, mention: Markable, wording: Wording, claim: Claim) -> Edit | None:
        """The wording with the source's own spacing and case. None if it would touch markup."""
        text, markup, words = self._document.text, self._document.markup, self._words
        first, last = min(t.index for t in wording), max(t.index for t in wording)
        written = text[words[first].start : words[last].end]
        parts, position = [], words[first].start
        for token in self._tokens[first : last + 1]:
            word = words[token.index]
            gap, position = text[position : word.start], word.end
            if gap.strip() or not token.replaceable:
                return None
            if token not in wording:
                parts.append(gap + text[word.start : word.end])
            elif form := wording[token]:
                if not self._choices.annotate:
                    form = self._cased(form, claim.naming, written, token.index == first)
                parts.append(gap + escape(form, markup))
        new = "".join(parts)
        if text.startswith(".", position):  # Acme Inc. can end a sentence with its own stop
            new = new.removesuffix(".")
        if new == written:
            return None
        entity, confidence = self._ids.get(mention.index), round(claim.confidence, _DIGITS)
        return Edit(words[first].start, position, new, entity, confidence)

    def _cased(self, form: str, naming: Naming, written: str, opens: bool) -> str:
        """With the capitals of the words that it replaces. *iPhone* and code stay as they are."""
        is_code = naming.source is not None and naming.source.head.opaque
        if is_code and form.startswith(naming.name.text):
            return form
        if written.isupper():
            return form.upper()
        capital = opens and written[0].isupper() and form.split()[0].islower()
        return form[0].upper() + form[1:] if capital else form


def _is_bare_description(mention: Markable) -> bool:
    """*The company*, but not *the ailing company*, which tells something that a name would lose."""
    head = mention.head
    if mention.determiner not in ("definite", "demonstrative"):
        return False
    article = head.child("det")
    told = any(child.rel not in ("det", "case", "punct", "cc", "conj") for child in head.children)
    adjacent = article is not None and article.index == head.index - 1 == mention.left
    return adjacent and not told and head.rel not in ("appos", "pred", "voc")


def _stands_free(token: Token, tokens: Sequence[Token]) -> bool:
    """Not as in *she-wolf*, *(s)he*, *him/her*, or *the word "it"*."""
    before, after = (neighbour(token, tokens, step) for step in (-1, 1))
    left = before.form if before is not None and not token.space_before else ""
    right = after.form if after is not None and not after.space_before else ""
    enclosed = bool(left and right) and left in "\"'“„‘‚«»" and right in "\"'”“’‘»«"
    glued = left in _JOINERS or right in _JOINERS or left[-1:].isalnum() or left == ")"
    return not enclosed and not glued and right != "("


def firsts(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each entity's first."""
    found: dict[int, Candidate] = {}
    for candidate in candidates:
        found.setdefault(candidate.entity, candidate)
    return list(found.values())
