"""Text in, entities out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from congruo.coref.analysis import Analysis, analyse
from congruo.coref.constraints import standard_constraints
from congruo.coref.lang import LANGUAGES
from congruo.coref.linking import state_problem
from congruo.coref.markables import Markable
from congruo.coref.model import Model, load_model
from congruo.coref.parsing import parse
from congruo.coref.prediction import Predictor
from congruo.coref.schemes import SCHEMES
from congruo.coref.spans import adapt, ud_head, untangle
from congruo.document import Document, Entity, Mention
from congruo.errors import InputError, require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.partition import DECODERS, decode
from congruo.solve.problem import check_constraints

MAX_CHARACTERS = 5_000_000
# A span grows only as far as this sure: a word too few misleads less than a word too many.
SPAN_CERTAINTY = 0.9
_PHRASES = ("name", "noun", "coordination")


class Link(NamedTuple):
    """Why two mentions are in one entity: "model", or the name of a rule."""

    earlier: Mention
    later: Mention
    reason: str


@dataclass
class Resolution(Document):
    """A resolved document: also its links, and the pronouns that needed one and found none."""

    links: list[Link] = field(default_factory=list, compare=False, repr=False)
    unbound: list[Mention] = field(default_factory=list, compare=False, repr=False)


class Resolver:
    """A model with its options. Call it on a text."""

    def __init__(
        self,
        model: Model,
        scheme: str = "general",
        decoder: str = "first",
        singletons: bool = False,
        constraints: Iterable[Constraint[Markable, Any]] = (),
    ) -> None:
        require_choice("scheme", scheme, model.schemes)
        require_choice("decoder", decoder, DECODERS)
        self._model, self._language = model, LANGUAGES[model.lang]
        self._constraints = check_constraints(constraints)
        self.lang, self.scheme = model.lang, scheme
        self.decoder, self.singletons = decoder, singletons

    def __call__(self, text: str | Document) -> Resolution:
        """Resolve a string, or a `Document`, whose words and sentences stand if it has them."""
        document = Document(text) if isinstance(text, str) else text
        if not isinstance(document, Document):
            raise TypeError(f"A resolver takes a str or a Document, not {type(text).__name__}.")
        check_length(document)
        parsed = parse(document, self._language)
        result = Resolution(
            document.text, self.lang, document.id, [], parsed.words, parsed.sentences
        )
        analysis = analyse(parsed, self._language, self._model.lexicon)
        if analysis.markables:
            self._resolve(analysis, result)
        return result

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Resolution]:
        """Resolve texts one after another, lazily."""
        if isinstance(texts, str):
            raise TypeError("pipe takes several texts; call the resolver itself on one.")
        return map(self, texts)

    def _resolve(self, analysis: Analysis, result: Resolution) -> None:
        markables, scheme = analysis.markables, SCHEMES[self.scheme]
        predictor = Predictor(self._model, self.scheme, analysis)
        guesses = predictor.guesses()
        constraints = standard_constraints(analysis) + self._constraints
        problem, reasons = state_problem(analysis, guesses, scheme, constraints)
        solution = decode(problem, self.decoder)
        clusters = [members for members in solution.clusters if len(members) > 1]
        if self.singletons:
            learned = SCHEMES[self._model.schemes[self.scheme]].singletons
            alone = [markables[members[0]] for members in solution.clusters if len(members) == 1]
            clusters += [
                [m.index]
                for m in alone
                if scheme.admits(m)
                and (guesses.is_mention[m.index] or (not learned and m.kind in _PHRASES))
            ]
        chosen = sorted({m for members in clusters for m in members}.union(solution.unbound))
        mentions = self._mentions(analysis, predictor, [markables[m] for m in chosen], result.text)
        chains = [
            sorted((mentions[m] for m in members if m in mentions), key=_text_order)
            for members in clusters
        ]
        chains = [chain for chain in chains if len(chain) > (0 if self.singletons else 1)]
        chains.sort(key=lambda chain: _text_order(chain[0]))
        result.entities = [Entity(number, chain) for number, chain in enumerate(chains, 1)]
        result.unbound = [mentions[m] for m in solution.unbound if m in mentions]
        result.links = [
            Link(mentions[i], mentions[j], reasons.get((i, j), "model"))
            for i, j, _ in sorted(solution.links, key=lambda link: (link.j, link.i))
            if i in mentions and j in mentions
        ]

    def _mentions(
        self, analysis: Analysis, predictor: Predictor, markables: list[Markable], text: str
    ) -> dict[int, Mention]:
        tokens, words = analysis.parse.tokens, analysis.parse.words
        found = predictor.spans(markables, SPAN_CERTAINTY)
        scheme = SCHEMES[self.scheme]
        spans = [adapt(m, span, tokens, scheme) for m, span in zip(markables, found, strict=True)]
        mentions = {}
        for markable, span in zip(markables, untangle(markables, spans), strict=True):
            if span is not None:
                start, end = words[span[0]].start, words[span[1]].end
                head = ud_head(markable, span, self._language.titles)
                covered = range(span[0], span[1] + 1)
                mentions[markable.index] = Mention(start, end, text[start:end], covered, head)
        return mentions


def check_length(document: Document) -> None:
    """Refuse a text over the size limit."""
    if len(document.text) > MAX_CHARACTERS:
        cause = f"has {len(document.text):,} characters, over the limit of {MAX_CHARACTERS:,}"
        raise InputError(document.id or "the text", None, f"{cause}; split it")


def _text_order(mention: Mention) -> tuple[int, int]:
    return mention.start, -mention.end


def load(
    model: str | Path,
    *,
    scheme: str = "general",
    decoder: str = "first",
    singletons: bool = False,
    constraints: Iterable[Constraint[Markable, Any]] = (),
) -> Resolver:
    """Load a resolver.

    Args:
        model: "en", "de", or a model's folder.
        scheme: What counts as a mention and a link: "general", or a corpus's scheme.
        decoder: "first" (Balas-First), or the baselines "linear" and "closure".
        singletons: Also list entities that are mentioned only once.
        constraints: Further hard rules, as instances of `Constraint` over `Markable`s.
    """
    return Resolver(load_model(model), scheme, decoder, singletons, constraints)
