"""What counts as a mention and a link. Corpora disagree; `general` is for readers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.admission import (
    NoAppositions,
    NoCompoundParts,
    NoOthers,
    NoPredicatives,
    NoReflexives,
    NoRelatives,
    NoTitle,
)
from congruo.coref.rules.agreement import (
    Agreement,
    GrammaticalGender,
    LikelyAgreement,
    SemanticClass,
)
from congruo.coref.rules.base import Constrains, Rule
from congruo.coref.rules.binding import ClauseBound, NpBound, SameClause
from congruo.coref.rules.cast import CAST
from congruo.coref.rules.correspondence import Chat, Letters, Narrator, Polite
from congruo.coref.rules.groups import OneOfSeveral, SplitAntecedents
from congruo.coref.rules.modifiers import Contrast, Indefinite, Other
from congruo.coref.rules.names import Acronym, Apposition, Names, RepeatedName, Siblings
from congruo.coref.rules.pronouns import Bound, Cataphora, Reflexive, Relative, SeldomAlone
from congruo.coref.rules.speech import (
    Addressee,
    Latter,
    Speaker,
    SpeakerAfterQuote,
    SpeakerAndHearer,
    SpeakerLinks,
)
from congruo.coref.rules.terms import DefinedTerm
from congruo.coref.rules.turns import TURNS

Rules = Sequence[Rule]
# With their evidence among its features, a network beats these on the dev sets.
_LEARNABLE = frozenset({"relative", "apposition", "name", "likely-agreement"})
# A corpus's words come without paragraphs, and there it beats those that follow the turns too.
# It also learns which reflexives, calls and leading pronouns the corpus leaves out.
_LEARNABLE_IN_CORPORA = _LEARNABLE.union(
    (rule.name for rule in TURNS), ("reflexive", "addressee", "cataphora")
)


@dataclass(frozen=True)
class Scheme:
    """The rules of a scheme. A model that trained on it learns the rest from the corpus."""

    admission: Rules  # which markables are mentions
    rules: Rules
    singletons: bool = False  # the corpus marks them, so a model can learn what they are
    prepositions: bool = False  # inside the span
    clauses: bool = True  # relative clauses and appositions inside the span
    # The rules that a model does without once it has learned the scheme.
    learnable: frozenset[str] = _LEARNABLE_IN_CORPORA
    # Further admission, for a model that borrows another scheme's scores or was only adapted.
    conventions: Rules = ()

    def admits(self, markable: Markable) -> bool:
        """Tell whether a markable can be a mention."""
        return not any(rule.excludes(markable) for rule in self.admission)


# Equations 4 to 6 of Klenner & Ailloud, and morphological and semantic agreement.
PAPER: Rules = (
    Constrains(SameClause),
    Constrains(NpBound),
    Constrains(Agreement()),
    Constrains(SemanticClass()),
    Bound("relative", "possessive"),
)
_SPEECH: Rules = (*TURNS, Narrator(), Latter(), SpeakerLinks(), Addressee())
_EVERYWHERE: Rules = (
    Cataphora(),
    SpeakerAfterQuote(),
    SpeakerAndHearer(),
    Siblings(),
    Other(),
    GrammaticalGender(),
    LikelyAgreement(),
    Constrains(ClauseBound),
    Constrains(NpBound),
    Constrains(Agreement()),
    Constrains(SemanticClass()),
    Constrains(Contrast),
    Constrains(Names),
    Constrains(Speaker),
)
_PLAIN: Rules = (*_SPEECH, Reflexive(), *_EVERYWHERE)
_POSSESSIVES = Bound("possessive")

SCHEMES = {
    "general": Scheme(
        (NoPredicatives(), NoCompoundParts()),
        (
            *(Letters(), Chat(), Polite()),
            *_SPEECH,
            *(Relative(), Reflexive(), Apposition(), RepeatedName(), Acronym()),
            *_EVERYWHERE,
            *(Indefinite(), OneOfSeveral(), SeldomAlone(), _POSSESSIVES),
            SplitAntecedents(),
            DefinedTerm(),
            *CAST,
        ),
        clauses=False,
        learnable=_LEARNABLE,
    ),
    "gum": Scheme((NoRelatives(),), (*_PLAIN, _POSSESSIVES), singletons=True),
    "ontonotes": Scheme((NoRelatives(),), (*_PLAIN, _POSSESSIVES)),
    "litbank": Scheme((NoRelatives(),), _PLAIN, singletons=True),
    "pcc": Scheme(
        (NoRelatives(), NoReflexives()),
        (*_SPEECH, RepeatedName(), Acronym(), *_EVERYWHERE, Indefinite(), _POSSESSIVES),
        prepositions=True,
        conventions=(NoTitle(), NoOthers(), NoPredicatives(), NoAppositions()),
    ),
    "gerdracor": Scheme((), (*_PLAIN, _POSSESSIVES)),
}
