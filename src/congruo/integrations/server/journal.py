"""The file in which a reader's corrections are kept, step by step."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from congruo.coref.decoding.corrections import (
    FORMAT_VERSION,
    Corrections,
    combined,
    digest_text,
    parts_of,
    read_parts,
)
from congruo.coref.mentions.lookup import Reference, offsets
from congruo.errors import CongruoError, InputError
from congruo.files import decode, read_bytes, replacing

_AROUND = 40  # characters on each side by which a place is found again in a changed text
_NEAR = 16  # those that do if both sides have changed farther out
Span = tuple[int, int]


class Place(NamedTuple):
    """A stretch of the text with its surroundings."""

    start: int
    end: int
    before: str
    words: str
    after: str

    def find(self, text: str) -> Span | None:
        """Where it is now, however the lines are broken: by both its sides, or by just one."""
        near = (self.before[-_NEAR:], self.after[:_NEAR])
        for before, after in ((self.before, self.after), (self.before, ""), ("", self.after), near):
            pattern = f"{_loosely(before)}({_loosely(self.words)}){_loosely(after)}"
            found = [match.span(1) for match in re.finditer(pattern, text)]
            if len(found) == 1 and len(before + after) >= min(_NEAR, len(self.before + self.after)):
                return found[0]
        return None


def _loosely(words: str) -> str:
    return r"\s+".join(map(re.escape, re.split(r"\s+", words)))


@dataclass(frozen=True)
class Step:
    """What one action of the reader added. `note` says it in words."""

    corrections: Corrections
    note: str
    context: Sequence[Place] = ()

    @classmethod
    def at(cls, text: str, corrections: Corrections, note: str) -> Step:
        """A step with the surroundings of each place that it names."""
        context = [
            Place(a, b, text[max(a - _AROUND, 0) : a], text[a:b], text[b : b + _AROUND])
            for a, b in sorted(_spans(corrections))
        ]
        return cls(corrections, note, context)

    @classmethod
    def from_json(cls, corrections: Corrections, record: dict[str, Any]) -> Step:
        context = record.get("context", [])
        kinds = [int, int, str, str, str]
        if not all(isinstance(p, list) and list(map(type, p)) == kinds for p in context):
            raise CongruoError("a step's context is a list of [start, end, before, words, after]")
        note = str(record.get("note", "A correction without a note"))
        return cls(replace(corrections, text_digest=None), note, [Place(*p) for p in context])

    def to_json(self) -> dict[str, Any]:
        return {"note": self.note, **self.corrections.to_json(), "context": self.context}

    def carried_to(self, text: str) -> Step | None:
        """This step in a changed text, if all its places are still there."""
        found = {(place.start, place.end): place.find(text) for place in self.context}
        moved = {old: new for old, new in found.items() if new}
        if not moved.keys() >= _spans(self.corrections):
            return None

        def move(mention: Reference) -> Reference:
            return mention if isinstance(mention, str) else moved[offsets(mention)]

        corrections = self.corrections.map_mentions(move)
        speakers = [(moved[offsets(at)][0], who) for at, who in corrections.speakers]
        return Step.at(text, replace(corrections, speakers=speakers), self.note)


def _spans(corrections: Corrections) -> set[Span]:
    named: list[Reference] = [at for at, _ in corrections.speakers]

    def note(mention: Reference) -> Reference:
        named.append(mention)
        return mention

    corrections.map_mentions(note)
    return {offsets(mention) for mention in named if not isinstance(mention, str)}


def total(steps: Sequence[Step]) -> Corrections:
    """All that these steps say."""
    return combined(step.corrections for step in steps)


class Stale(CongruoError):
    """A request rests on a state that is no longer the current one."""


class Journal:
    """A text's saved steps, and those that are set aside because they no longer fit it."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self._text = path, text
        self.steps: list[Step] = []
        self.set_aside: list[Step] = []
        self.text_has_changed = False
        self._stored: tuple[list[Step], list[Step]] = ([], [])
        self._saved = self._on_disk()
        if self._saved is not None:
            self._read(decode(self._saved, path))

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def is_current(self) -> bool:
        """Whether no other program has changed the file."""
        return self._on_disk() == self._saved

    def begin_with(self, corrections: Corrections, source: object) -> None:
        """Make another file's corrections the first step, in the place of what it said before."""
        corrections.check_text(self._text)
        note = f"What {source} says"
        first = Step.at(self._text, replace(corrections, text_digest=None), note)
        self.steps = [first, *(step for step in self.steps if step.note != note)]
        self.set_aside = [step for step in self.set_aside if step.note != note]

    def bring_up_to_date(self) -> None:
        """Save a file whose steps have been carried over, set aside or taken up again."""
        differs = self.text_has_changed or (self.steps, self.set_aside) != self._stored
        if self._saved is not None and differs:
            self.save(self.steps)

    def _read(self, content: str) -> None:
        (own, record), *steps = read_parts(content, self.path)
        try:
            aside = parts_of({"steps": record.get("set_aside", [])})[1:]
            self.steps, self.set_aside = ([Step.from_json(*s) for s in x] for x in (steps, aside))
        except (CongruoError, TypeError) as error:
            raise InputError(self.path, None, str(error)) from None
        self.text_has_changed = own.text_digest not in (None, digest_text(self._text))
        if own := replace(own, text_digest=None):
            first = Step.at(self._text, own, f"What {self.path.name} had at first")
            self.steps.insert(0, replace(first, context=()) if self.text_has_changed else first)
        self._stored = (self.steps[:], self.set_aside[:])
        uncertain = self.steps * self.text_has_changed + self.set_aside
        carried = [(step, step.carried_to(self._text)) for step in uncertain]
        self.steps = self.steps * (not self.text_has_changed) + [new for _, new in carried if new]
        self.set_aside = [old for old, new in carried if not new]

    def content(self, steps: Sequence[Step]) -> bytes:
        """The file with these steps: JSON with a line for each."""
        return "".join(self._lines(steps)).encode(errors="backslashreplace")

    def _lines(self, steps: Sequence[Step]) -> Iterator[str]:
        yield f'{{"version": {FORMAT_VERSION}, "text_digest": "{digest_text(self._text)}"'
        for key, listed in (("steps", steps), ("set_aside", self.set_aside)):
            records = (json.dumps(step.to_json(), ensure_ascii=False) for step in listed)
            yield f',\n"{key}": [' + ",".join(f"\n  {record}" for record in records) + "\n]"
        yield "}\n"

    def save(self, steps: Sequence[Step]) -> None:
        """Make these the steps, once they are safely on the disk."""
        if not self.is_current():
            raise Stale(f"{self.path} was changed by another program, so nothing was saved.")
        content = self.content(steps)
        write_durably(self.path, content)
        self.steps, self._saved = list(steps), content


def write_durably(path: Path, content: bytes) -> None:
    """Whole or not at all, even if the power fails."""
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
