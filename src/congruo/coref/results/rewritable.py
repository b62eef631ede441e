"""A result's text with names for its pronouns."""

from __future__ import annotations

from congruo.coref.results.presented import Presented
from congruo.coref.results.rewriting import Rewriting, rewrite


class Rewritable(Presented):
    """The part of a result that rewrites it."""

    def resolved_text(self) -> str:
        """The text with third-person pronouns replaced by their entities' names."""
        return self.rewrite().text

    def rewrite(self) -> Rewriting:
        """The same, with a map from its offsets to the original's."""
        markables = self._evidence.analysis.markables
        names = [
            (self._evidence.mention(m, (m.head.index, m.head.index)), self._namer.for_pronoun(m, k))
            for k, chain in enumerate(self._chains)
            for m in map(markables.__getitem__, chain)
            if m.pronoun
        ]
        return rewrite(self.text, [(pronoun, name) for pronoun, name in names if name])
