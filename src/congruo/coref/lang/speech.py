"""How a language marks and reports speech."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType


class Speech:
    """All words are in lower case."""

    # An opening mark, and the marks that can close it.
    quotes: Mapping[str, str] = MappingProxyType({'"': '"”', "“": '”"', "„": '“”"', "«": "»"})
    verbs: frozenset[str] = frozenset()  # lemmas
    towards: frozenset[str] = frozenset()  # "to" in "said to Tom"
    exclamations: frozenset[str] = frozenset()  # these are called on, but not spoken to
    # Further lemmas that tag a quotation. The networks know only `verbs`.
    more_verbs: frozenset[str] = frozenset()
    replies: frozenset[str] = frozenset()  # lemmas that say that another has just spoken
    continuations: frozenset[str] = frozenset()  # lemmas that say that the speaker goes on
    utterances: frozenset[str] = frozenset()  # nouns whose owner speaks: "came Ida's voice"
    citing: frozenset[str] = frozenset()  # lemmas whose object speaks: "the paper quoted Ida"
    negations: frozenset[str] = frozenset()
    # Patterns over a line's words, with a space between each two.
    greetings = r"(?!)"  # they open a letter, before the name
    signed_as = r"(?!)"  # they stand before the writer's name: "your loving"
    latter: frozenset[str] = frozenset()  # subjects of a tag that mean the one named last
    inverts = False  # whether any verb can tag a quotation by coming straight after it

    def tells(self, lemma: str) -> bool:
        """Whether a verb reports speech."""
        return lemma in self.verbs or lemma in self.more_verbs
