"""A text under review: each correction is decoded, saved, and compared with what was before."""

from __future__ import annotations

import gc
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from congruo.coref.decoding.speakers.attribution import given_speakers
from congruo.coref.decoding.units import Contradiction, Units
from congruo.coref.results.resolution import Resolution
from congruo.errors import CongruoError, warnings_to
from congruo.integrations.server.changes import Json, changes, patch
from congruo.integrations.server.decoded import Decoded
from congruo.integrations.server.doubts import doubts
from congruo.integrations.server.edits import Edit, Merge
from congruo.integrations.server.journal import Journal, Step, total

_MOST_DECODINGS = 3  # for one edit


@contextmanager
def _uncollected() -> Iterator[None]:
    """A decoding makes many objects and no cycles. Looking for those would add half to its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Conflict(CongruoError):
    """An edit contradicts earlier steps. `steps` has their notes, by their places."""

    def __init__(self, message: str, steps: dict[int, str]) -> None:
        super().__init__(message)
        self.steps = steps


class Review:
    """A resolved text and its journal. What changes it returns what the page must change.

    `revision` names the current state, so that a page that shows another one can be told.
    `before_saving` is called ahead of each write.
    """

    def __init__(
        self,
        uncorrected: Resolution,
        journal: Journal,
        notices: Sequence[str] = (),
        before_saving: Callable[[], None] = lambda: None,
    ) -> None:
        self._evidence, self.journal, self.notices = uncorrected._evidence, journal, list(notices)
        self._before_saving = before_saving
        self._undone: list[list[Step]] = []
        self._done: list[list[Step]] = []  # the steps before each change of this sitting
        with warnings_to(self.notices.append):
            self.now = Decoded(self._open(uncorrected))
        self.revision = secrets.token_hex(8)

    def _open(self, uncorrected: Resolution) -> Resolution:
        """Even without steps it decodes again, which makes the first correction a quick one."""
        journal = self.journal
        if self._fault(journal.steps):  # another model or parser finds other mentions
            self._set_aside_unfit()
        document = uncorrected._under(total(journal.steps))
        if journal.text_has_changed:
            self.notices.append(
                "The text has changed since it was corrected. "
                f"Corrections that were carried over to it: {len(journal.steps):,}."
            )
        self.notices += [
            f"This correction no longer fits, and is set aside in the file: {step.note}."
            for step in journal.set_aside
        ]
        journal.bring_up_to_date()
        return document

    def _set_aside_unfit(self) -> None:
        fitting: list[Step] = []
        for step in self.journal.steps:
            unfit = self._fault([*fitting, step])
            (self.journal.set_aside if unfit else fitting).append(step)
        self.journal.steps = fitting

    def _fault(self, steps: Sequence[Step]) -> CongruoError | None:
        """What is wrong with these steps together, found without decoding."""
        try:
            Units(self._evidence, corrections := total(steps))
            given_speakers(self._evidence, corrections)
        except CongruoError as error:
            return error
        return None

    @_uncollected()
    def apply(self, edit: Edit, withdraw: Sequence[int] = ()) -> Json:
        """Add an edit, in the place of the earlier steps that it contradicts if those are named."""
        before, text = self.now, self.now.document.text
        kept = {k: step for k, step in enumerate(self.journal.steps) if k not in withdraw}
        corrections, note = edit.corrections(before), edit.note(before)
        self._check(edit, Step(corrections, note), kept)
        for _ in range(_MOST_DECODINGS):
            steps = [*kept.values(), Step.at(text, corrections, note)]
            after = self._decode(steps)
            further = edit.further(before, after)
            if not further or self._fault([*steps, Step(further, note)]):
                break
            corrections += further
        earlier = self.journal.steps
        changed = self._adopt(steps, after, note, edit)
        self._done.append(earlier)
        self._undone.clear()
        return changed | self.state()

    def _check(self, edit: Edit, step: Step, kept: dict[int, Step]) -> None:
        """Name the earlier steps that must go for this one to hold."""
        against = list(self._separating(edit, kept)) if isinstance(edit, Merge) else []
        reason = "It kept a mention of one of these entities apart from one of the other."
        others = {k: earlier for k, earlier in kept.items() if k not in against}
        if fault := self._fault([step]):
            raise fault
        while fault := self._fault([step, *others.values()]):
            reason = f"{fault.args[0]}." if isinstance(fault, Contradiction) else str(fault)
            against.append(culprit := self._first_against(step, others))
            del others[culprit]
        if against:
            raise Conflict(reason, {k: kept[k].note for k in sorted(against)})

    def _first_against(self, step: Step, others: dict[int, Step]) -> int:
        """The place of the step that completes a contradiction, by bisection."""
        steps, low, high = list(others.values()), 0, len(others) - 1
        while low < high:
            middle = (low + high) // 2
            faulty = self._fault([step, *steps[: middle + 1]])
            low, high = (low, middle) if faulty else (middle + 1, high)
        return list(others)[low]

    def _separating(self, merge: Merge, steps: dict[int, Step]) -> Iterator[int]:
        now, both = self.now, {merge.entity, merge.other}
        for k, step in steps.items():
            pairs = step.corrections.cannot_link
            if any({now.entity_of.get(now.find(end)[0]) for end in p} == both for p in pairs):
                yield k

    @_uncollected()
    def withdraw(self, place: int) -> Json:
        """Take one step back, whichever it is."""
        earlier = self.journal.steps
        if not 0 <= place < len(earlier):
            raise CongruoError(f"There is no correction {place}.")
        steps = earlier[:place] + earlier[place + 1 :]
        changed = self._adopt(steps, self._decode(steps), f"Withdrew: {earlier[place].note}")
        self._done.append(earlier)
        self._undone.clear()
        return changed | self.state()

    @_uncollected()
    def undo(self) -> Json:
        """Take back the last change; or, of an earlier sitting, the last step."""
        current = self.journal.steps
        if not self._done and not current:
            raise CongruoError("There is nothing to undo.")
        steps = self._done[-1] if self._done else current[:-1]
        changed = self._adopt(steps, self._decode(steps), f"Undid: {_difference(steps, current)}")
        del self._done[-1:]
        self._undone.append(current)
        return changed | self.state()

    @_uncollected()
    def redo(self) -> Json:
        current = self.journal.steps
        if not self._undone:
            raise CongruoError("There is nothing to redo.")
        steps = self._undone[-1]
        changed = self._adopt(steps, self._decode(steps), f"Redid: {_difference(current, steps)}")
        self._undone.pop()
        self._done.append(current)
        return changed | self.state()

    def _decode(self, steps: Sequence[Step]) -> Decoded:
        with warnings_to(lambda _: None):  # the reader saw them when the text was opened
            return Decoded(self.now.document._under(total(steps)), self.now)

    def _adopt(
        self, steps: list[Step], after: Decoded, note: str, edit: Edit | None = None
    ) -> Json:
        """Nothing changes unless it has been saved."""
        self._before_saving()
        self.journal.save(steps)
        before, self.now, self.revision = self.now, after, secrets.token_hex(8)
        return patch(before, after) | {"note": note, "changes": changes(before, after, edit)}

    @_uncollected()
    def questions(self) -> Json:
        """What to check next. The page asks for it once it has shown a change."""
        found = doubts(self.now, total(self.journal.steps))
        return {"doubts": [doubt.to_json(self.now) for doubt in found]}

    def state(self) -> Json:
        """What else the page shows beside the text and the entities."""
        now, steps = self.now, self.journal.steps
        return {
            "revision": self.revision,
            "summary": now.view.summary(),
            "steps": [step.note for step in steps],
            "file": str(self.journal.path),
            "saved": self.journal.path.exists(),
            "can_undo": bool(self._done or steps),
            "can_redo": bool(self._undone),
            "notices": self.notices,
        }


def _difference(earlier: Sequence[Step], later: Sequence[Step]) -> str:
    """The change from one list of steps to another, in words."""
    added = [step.note for step in later if step not in earlier]
    gone = [f"Withdrew: {step.note}" for step in earlier if step not in later]
    return (added + gone + [step.note for step in (*later[-1:], *earlier[-1:])])[0]
