"""Tokens and trees in one shape for all languages, and the tools that reshape a parser's tree.

Content words head the trees, as in Universal Dependencies, but a copula stays a verb and a name
keeps the head that the parser gave it. The relations (`Token.rel`) are: root, subj, obj, iobj,
pred, obl, voc, expl; nmod, poss, appos, name, compound, det, amod, nummod, case; relcl, acl, comp,
xcomp, advcl, aux, mark, advmod; conj, cc, punct, other.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

NOUNS = frozenset({"NOUN", "PROPN"})
NOMINALS = NOUNS | {"PRON", "NUM"}
VERBS = frozenset({"VERB", "AUX"})
ARGUMENTS = frozenset({"subj", "obj", "iobj"})


@dataclass(slots=True, eq=False)
class Token:
    """A word with its analysis. `index` counts words from the start of the document.

    `form` is the word in normal case, also where the text is in capitals or in lower case.
    `space_before` is that of the prose, without markup, so forms and spaces make a clean name.

    An `opaque` token is inline code or a URL. It counts as a proper noun. Its `form` is its text,
    not to be inflected, and its `lower` and `lemma` are in backticks, so no word list has them.
    A token is not `replaceable` if it is opaque, or if another word in its place would damage the
    markup, as in `<b>S</b>he`.
    """

    index: int
    form: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str  # the parser's own label
    morph: Mapping[str, str]
    sentence: int
    entity: str = ""  # the type of the name that it is part of
    entity_start: int = -1  # the index of that name's first word
    space_before: bool = True
    initial: bool = False  # a capital letter here would mean nothing
    opens_line: bool = False
    opens_paragraph: bool = False
    rel: str = "other"
    head: Token | None = field(default=None, repr=False)
    children: list[Token] = field(default_factory=list, repr=False)
    left: int = 0  # first and last word of its subtree
    right: int = 0
    clause: Token | None = field(default=None, repr=False)  # the nearest verb at or above it
    row: int = 0  # in the lexicon
    opaque: bool = False
    replaceable: bool = True

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """Pickled without its ties, which `retie` restores: they would nest too deep."""
        state = {part.name: getattr(self, part.name) for part in fields(self)}
        return None, state | {"head": None, "children": [], "clause": None}

    def attach(self, head: Token | None, rel: str) -> None:
        """Move this token, with its subtree, under another."""
        if self.head is not None:
            self.head.children.remove(self)
        self.head, self.rel = head, rel
        if head is not None:
            head.children.append(self)

    def child(self, *rels: str) -> Token | None:
        """The first dependent in one of the relations."""
        for child in self.children:
            if child.rel in rels:
                return child
        return None

    def ancestors(self) -> Iterator[Token]:
        """The tokens above it, nearest first."""
        above = self.head
        while above is not None:
            yield above
            above = above.head


def ties(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """The head and the clause of each of a document's tokens, with -1 for none."""
    return [(t.head.index if t.head else -1, t.clause.index if t.clause else -1) for t in tokens]


def retie(tokens: Sequence[Token], stored: Sequence[tuple[int, int]]) -> None:
    """Build the trees again from their `ties`."""
    for token, (head, clause) in zip(tokens, stored, strict=True):
        token.attach(tokens[head] if head >= 0 else None, token.rel)
        token.clause = tokens[clause] if clause >= 0 else None


def promote(token: Token, rel: str, demoted_as: str) -> None:
    """Let a content word take the place of the function word that heads it."""
    old = token.head
    assert old is not None
    token.attach(old.head, rel)
    for sibling in list(old.children):
        sibling.attach(token, sibling.rel)
    old.attach(token, demoted_as)


def promote_object(noun: Token) -> None:
    """Make a preposition's object the head of their phrase."""
    preposition = noun.head
    assert preposition is not None
    governor, rel = preposition.head, preposition.rel
    if rel == "conj" and governor is not None:  # "in Rome and in Graz" is no noun coordination
        preposition.attach(governor.head or governor, rel := "obl")
        governor = preposition.head
    if governor is not None and governor.pos == "ADP" and governor.head is not None:
        preposition.attach(governor := governor.head, rel := "obl")  # "out of the house"
    if rel not in ("root", "iobj", "pred"):
        rel = "nmod" if governor is not None and governor.pos in NOMINALS else "obl"
    promote(noun, rel, "case")


def finish(tokens: Sequence[Token]) -> None:
    """Hang conjuncts on the first one, and fill in each token's extent and clause."""
    for token in tokens:
        above = token.head
        if token.rel in ("conj", "cc") and above and above.rel == "conj" and above.head:
            token.attach(above.head, token.rel)
    order = [token for token in tokens if token.head is None]
    for token in order:  # grows as it goes, parents before children
        token.children.sort(key=lambda child: child.index)
        order.extend(token.children)
        token.left = token.right = token.index
        heads_clause = token.pos in VERBS and token.rel not in ("aux", "amod", "compound")
        token.clause = token if heads_clause or token.head is None else token.head.clause
    for token in reversed(order):
        if (above := token.head) is not None and token.rel != "punct":
            above.left, above.right = min(above.left, token.left), max(above.right, token.right)


def subject_of(verb: Token | None) -> Token | None:
    """The subject of a clause, or what stands in for it in an infinitive or a second conjunct."""
    while verb is not None:
        if subject := verb.child("subj"):
            return subject
        above = verb.head
        if above is None or verb.rel not in ("conj", "xcomp", "advcl", "acl", "obl", "nmod"):
            return None
        if (
            verb.rel == "acl"
            and above.pos in NOUNS
            and verb.morph.get("VerbForm") in ("Part", "Ger")
        ):
            return above
        if verb.rel == "xcomp" and (controller := above.child("obj")) and controller.pos != "PRON":
            return controller
        verb = above.clause
    return None
