"""The lexicalised trees, and which labels can go together.

A verb anchors a clause tree, with a slot for each argument that it takes. A connective anchors a
discourse tree, which joins a clause to its parent.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from congruo.directions.meaning import FRAMES, Unit, Wording
from congruo.errors import CongruoError, require_choice

# The phrase types of each role: "np", "particle", or the preposition of a prepositional phrase.
TYPES = {
    "direction": ("particle", "np", "to"),
    "path": ("on", "down", "along", "up", "onto", "np"),
    "distance": ("for", "np"),
    "landmark": ("np", "past", "by", "through", "across", "to", "at"),
    "side": ("on", "to"),
    "goal": ("to", "until"),
}
FORMS = ("bare", "present", "future", "gerund", "none")
_USUAL = {"direction": "particle", "path": "on", "distance": "for", "landmark": "past"}
_USUAL |= {"side": "on to", "goal": "to"}


class ClauseTree(NamedTuple):
    """A verb in one frame, the phrase types of its slots, and roles of which it needs one."""

    verb: str
    slots: Mapping[str, list[str]]
    needs: list[str]
    forms: list[str]


def _trees(
    frame: str, verbs: str, needs: str = "", forms: str = "bare present future gerund", **slots: str
) -> dict[str, ClauseTree]:
    types = {role: listed.split() for role, listed in (_USUAL | slots).items()}
    return {
        f"{frame}.{v}": ClauseTree(v, types, needs.split(), forms.split()) for v in verbs.split(",")
    }


_ALONG = {"path": "on down along up", "distance": "for np", "goal": "to until"}
_NO_COMMAND = "present future gerund"
CLAUSE_TREES = {
    **_trees("move", "walk,go,continue,proceed,travel,keep walking,keep going", "", **_ALONG),
    **_trees("move", "head", "direction towards path", **_ALONG),
    **_trees("move", "follow", "path", path="np", goal="to until"),
    **_trees("move", "stay", "path", goal="until"),
    **_trees("turn", "turn", direction="particle to", path="onto on down"),
    **_trees("turn", "take,make", "direction", direction="np", path="onto on down"),
    **_trees("turn", "go,head", "direction", direction="particle to", path="onto on down"),
    **_trees("cross", "cross", landmark="np"),
    **_trees("cross", "go,walk,continue", landmark="across through"),
    **_trees("stop", "stop"),
    **_trees("start", "start,begin,start out"),
    **_trees("pass", "pass", landmark="np by"),
    **_trees("pass", "walk,go,continue", landmark="past by"),
    **_trees("reach", "reach,hit", forms=_NO_COMMAND, landmark="np"),
    **_trees("reach", "get,come", forms=_NO_COMMAND, landmark="to"),
    **_trees("reach", "arrive", landmark="at"),
    **_trees("see", "see,find,notice", forms="present future", landmark="np"),
    **_trees("lie", "be", forms="present future none", landmark="np"),
    **_trees("lie", "there be", forms="present future", landmark="np"),
    **_trees("stand", "stand"),
    **_trees("stand", "be", forms="present future"),
    **_trees("face", "face", landmark="np"),
    # The corpus, written for walkers, has none of these.
    **_trees("keep", "keep", path="onto"),
    **_trees("merge", "merge", path="onto"),
    **_trees("reverse", "make", direction="np", path="onto"),
    **_trees("take", "take", landmark="np", path="onto", side="on"),
    **_trees("enter", "enter", landmark="np", path="onto"),
    **_trees("leave", "leave", landmark="np", path="onto"),
    **_trees("bend", "follow the road", path="onto"),
    **_trees("park", "park"),
    **_trees("change", "change", landmark="to"),
    **_trees("remain", "stay on board"),
    **_trees("alight", "get off"),
    **_trees("dismount", "dismount"),
    **_trees("push", "push your bicycle", path="along"),
    **_trees("remount", "get back on your bicycle"),
}


class DiscourseTree(NamedTuple):
    """A connective's verb forms, the relations that it can express, and its sides of the parent."""

    forms: str
    relations: str
    positions: str = "left right"


_MAIN = DiscourseTree("bare present future", "initial ongoing final subsequent")
COORDINATING = (".", ". then", "and", "then", "and then")  # a full stop opens a new sentence
DISCOURSE_TREES = dict.fromkeys(COORDINATING, _MAIN) | {
    "none": DiscourseTree("gerund", "initial ongoing"),
    "with": DiscourseTree("none", "initial ongoing"),
    "until": DiscourseTree("present", "final", "right"),
    "when": DiscourseTree("present", "initial"),
    "once": DiscourseTree("present", "initial"),
    "after": DiscourseTree("present gerund", "initial"),
    "as": DiscourseTree("present", "ongoing"),
    "while": DiscourseTree("present gerund", "ongoing"),
}


def has_subject(form: str) -> str:
    """Only a finite verb has one."""
    return "yes" if form in ("present", "future") else "no"


def ungrammatical_pairs() -> Iterator[tuple[tuple[str, str], tuple[str, str]]]:
    """The hard constraints: each pair of labels that no tree has together."""
    for form in FORMS:
        yield ("form", form), ("subject", "no" if has_subject(form) == "yes" else "yes")
    for name, joint in DISCOURSE_TREES.items():
        subjects = {has_subject(form) for form in joint.forms.split()}
        wrong = [("form", form) for form in FORMS if form not in joint.forms.split()]
        wrong += [("subject", subject) for subject in ("yes", "no") if subject not in subjects]
        wrong += [("position", side) for side in ("left", "right") if side not in joint.positions]
        yield from product([("connective", name)], wrong)
    for name, clause in CLAUSE_TREES.items():
        wrong = [("form", form) for form in FORMS if form not in clause.forms]
        wrong += [(f"{r} type", t) for r in TYPES for t in TYPES[r] if t not in clause.slots[r]]
        yield from product([("verb", name)], wrong)


def check_wording(unit: Unit, wording: Wording, top: bool) -> None:
    """Refuse labels that select no trees for this unit."""
    verbs = [tree.verb for name, tree in CLAUSE_TREES.items() if name.startswith(f"{unit.frame}.")]
    require_choice(f"verb for {unit.frame}", wording.verb, verbs)
    clause = CLAUSE_TREES[f"{unit.frame}.{wording.verb}"]
    fitting = [c for c, tree in DISCOURSE_TREES.items() if unit.relation in tree.relations]
    require_choice("connective here", wording.connective, COORDINATING if top else fitting)
    joint = DISCOURSE_TREES[wording.connective]
    forms = [form for form in clause.forms if form in joint.forms.split()]
    require_choice(f"form of {wording.verb!r} after {wording.connective!r}", wording.form, forms)
    require_choice(f"subject with {wording.form}", wording.subject, [has_subject(wording.form)])
    require_choice("position", wording.position, joint.positions.split())
    require_choice("rank", wording.rank, ("before", "after"))
    if not isinstance(wording.types, Mapping) or not isinstance(wording.order, list | tuple):
        raise CongruoError("A wording's types are an object, and its order is a list.")
    for role, kind in wording.types.items():
        require_choice(f"type of {role} with {wording.verb!r}", kind, clause.slots.get(role, ()))
    if wording.order and sorted(map(str, wording.order)) != sorted(["verb", *unit.arguments]):
        raise CongruoError(f"The order must list verb and {', '.join(unit.arguments)}, once each.")


def habit(frame: str) -> str:
    """The frame as the corpus knows it."""
    return FRAMES[frame].like or frame
