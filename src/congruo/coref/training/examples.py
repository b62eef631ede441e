"""Turn annotated documents into the network's inputs and targets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.verdicts import withheld
from congruo.coref.lang.base import Language
from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.mentions.alignment import Gold
from congruo.coref.mentions.analysis import Analysis, analyse
from congruo.coref.parsing.parser import parse
from congruo.coref.rules.speech import SpeakerAfterQuote
from congruo.coref.scorers.neural.encoder.context import Context
from congruo.coref.scorers.neural.encoder.windows import Window
from congruo.coref.scorers.neural.features.boundaries import Boundaries, Edges
from congruo.coref.scorers.neural.features.candidates import candidates, far_candidates
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.pairs import pair_features
from congruo.coref.scorers.neural.features.table import Column, Table
from congruo.coref.training.gold import align_gold, gold_mentions
from congruo.document import Document, Sentence
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import to_document

LONGEST = 2600  # words in one example; longer documents are cut into equal parts


class Annotated(NamedTuple):
    """An analysed text, and the mention that each markable stands for."""

    analysis: Analysis
    gold: dict[int, Gold]
    chains: set[str]  # the entities with more than one mention


@dataclass
class Example:
    """One training step's arrays."""

    inputs: Inputs
    lexicon: Lexicon
    candidates: Column
    features: NDArray[np.float16]
    profiles: NDArray[np.float32]
    entities: Column  # a number for each markable's entity, or -1
    in_chain: NDArray[np.bool_]
    spanned: NDArray[np.intp]  # the markables that are mentions
    sides: list[Boundaries]
    edges: NDArray[np.intp]  # how far their gold spans reach on each side
    # For an encoder that trains too, and so must read the text at each step.
    windows: list[Window] = field(default_factory=list)
    scale: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    # With a teacher: the probability that each candidate's group is to get.
    targets: NDArray[np.float16] | None = None

    @property
    def words(self) -> int:
        return len(self.inputs.word_rows)

    def groups(self) -> Column:
        """A number for each markable, which only the mentions of one entity share."""
        alone = -1 - np.arange(len(self.entities), dtype=np.int32)
        return np.where(self.entities >= 0, self.entities, alone)


class Source(NamedTuple):
    """A corpus's examples, their scheme and language symbols, and how often an epoch sees each."""

    examples: list[Example]
    setting: list[int]
    share: float


def annotate(
    source: ConlluDocument, language: Language, lexicon: Lexicon, speakers: bool
) -> Iterator[Annotated]:
    """Analyse a document in parts, with or without the speakers that its comments name."""
    document, mentions = to_document(source), gold_mentions(source)
    sizes = Counter(mention.entity for mention in mentions)
    chains = {entity for entity, size in sizes.items() if size > 1}
    parts = -(-len(document.words) // LONGEST)
    starts = np.array([sentence.words.start for sentence in document.sentences])
    cuts = np.searchsorted(starts, np.linspace(0, len(document.words), parts + 1))
    for a, b in pairwise(np.unique(cuts).tolist()):
        part, first = _part(document, document.sentences[a:b], speakers), int(starts[a])
        inside = [
            Gold(
                m.entity,
                m.first - first,
                m.last - first,
                None if m.head is None else m.head - first,
            )
            for m in mentions
            if first <= m.first and m.last < first + len(part.words)
        ]
        analysis = analyse(parse(part, language), language, lexicon)
        if gold := align_gold(analysis, inside):
            yield Annotated(analysis, gold, chains)


def _part(document: Document, sentences: list[Sentence], speakers: bool) -> Document:
    first, stop = sentences[0].words.start, sentences[-1].words.stop
    moved = [
        Sentence(range(words.start - first, words.stop - first), speaker if speakers else None)
        for words, speaker in sentences
    ]
    return replace(document, words=document.words[first:stop], sentences=moved)


def withheld_pairs(analysis: Analysis) -> NDArray[np.intp]:
    """Those that no scheme lets a network see."""
    return withheld(analysis, [SpeakerAfterQuote()])


def make_example(
    annotated: Annotated, vocabulary: Mapping[str, int], context: Context | None, generation: int
) -> Example:
    """Compute everything that does not depend on the weights."""
    analysis, gold, chains = annotated
    table = Table(analysis)
    block = range(table.size)
    options = candidates(table, far_candidates(table), block, withheld_pairs(analysis))
    numbers: dict[str, int] = {}
    entities = np.full(table.size, -1, np.int32)
    for index, mention in gold.items():
        entities[index] = numbers.setdefault(mention.entity, len(numbers))
    spanned = np.array(sorted(gold))
    heads = table.head[spanned]
    edges = np.array(
        [heads - [gold[k].first for k in spanned], [gold[k].last for k in spanned] - heads]
    )
    return Example(
        inputs=Inputs.of(analysis, table, vocabulary, context, generation),
        lexicon=analysis.lexicon,
        candidates=options,
        features=pair_features(table, block, options, context, generation).astype(np.float16),
        profiles=table.profiles,
        entities=entities,
        in_chain=np.array([k in gold and gold[k].entity in chains for k in block]),
        spanned=spanned,
        sides=Edges(analysis).sides([analysis.markables[k] for k in spanned]),
        edges=edges,
    )
