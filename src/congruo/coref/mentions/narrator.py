"""What the others call a narrator who says *I*."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from congruo.coref.mentions.dialogue import Dialogue
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.turns import Turn

_SELDOM = 0.1  # uses in the narration, for each use as a form of address
_OFTEN = 4  # calls beside the narrator's turns, that a second name needs
_NEAR = 2  # paragraphs


def narrators_names(dialogue: Dialogue) -> Iterator[Markable]:
    """A use of each name that is called out beside the narrator's turns, and never narrated."""
    if not dialogue.narrator:
        return
    selves, turns = set(dialogue.narrator), dialogue.turns

    def narrates(turn: Turn) -> bool:
        return turn.tag is not None and turn.tag.subject in selves

    calls, own, beside = Counter[str](), Counter[str](), defaultdict(list)
    for number, turn in enumerate(turns):
        neighbours = turns[max(number - 1, 0) : number + 2]
        near = any(narrates(other) and _are_near(turn, other, dialogue) for other in neighbours)
        for name in (m for m in turn.called if m.kind == "name" and m not in dialogue.epithets):
            calls[name.stem] += 1
            if narrates(turn):
                own[name.stem] += 1
            elif near or turn.listener in selves:
                beside[name.stem].append(name)
    narrated = Counter(word for m in dialogue.narration for word in {m.stem, *m.names})
    fitting = [s for s in beside if narrated[s] + 2 * own[s] <= _SELDOM * calls[s]]
    fitting.sort(key=lambda stem: -len(beside[stem]))
    for rank, stem in enumerate(fitting):
        if len(beside[stem]) >= (_OFTEN if rank else 1):
            yield beside[stem][0]


def _are_near(a: Turn, b: Turn, dialogue: Dialogue) -> bool:
    earlier, later = (a, b) if a.first < b.first else (b, a)
    return dialogue.paragraphs[later.first] - dialogue.paragraphs[earlier.last] <= _NEAR
