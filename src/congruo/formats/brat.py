"""brat's standoff annotations. The .txt file beside them is the document's text."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from congruo.document import Document, Entity, Mention, number_chains
from congruo.errors import InputError, Occupied
from congruo.files import digest, read_text, write_text
from congruo.formats.wordlists import name_to_store

CONFIGURATION = """[entities]
Mention

[relations]
Coreference\tArg1:Mention, Arg2:Mention, <REL-TYPE>:symmetric-transitive
<OVERLAP>\tArg1:Mention, Arg2:Mention, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
_ON_ONE_LINE = re.compile(r"\S(?:[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]*\S)?")
_SPAN = re.compile(r"(T\S+)\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)\t(.*)")
_NAME_NOTE = re.compile(r"#\S*\tAnnotatorNotes (T\S+)\tName: (.*\S)\s*")
_COREFERENCE = re.compile(r"coref|koref|anaph|anteced|equiv|ident|alias|same", re.IGNORECASE)
_NUMBERED_ENTITY = re.compile(r".+-\d+")  # LitBank's labels, such as Miss_Taylor-5
_OTHER_LINES = tuple("EAMN#")  # events, attributes, normalisations and notes


def to_brat(document: Document) -> str:
    """A mention across lines has a fragment on each, and an entity is an equivalence.

    Its name is a note on every mention, which brat shows under the pointer.
    """
    lines, numbers = [], count(1)
    for entity in document.entities:
        names = []
        for mention in entity.mentions:
            parts = list(_ON_ONE_LINE.finditer(document.text, mention.start, mention.end))
            names.append(f"T{next(numbers)}")
            places = ";".join(f"{part.start()} {part.end()}" for part in parts)
            lines.append(f"{names[-1]}\tMention {places}\t{' '.join(part[0] for part in parts)}\n")
        lines += [f"*\tCoreference {' '.join(names)}\n"] * (len(names) > 1)
        if name := name_to_store(entity):
            lines += [f"#{span[1:]}\tAnnotatorNotes {span}\tName: {name}\n" for span in names]
    return "".join(lines)


def write_pair(document: Document, path: Path) -> None:
    """Write the annotations to `path` and the text beside them.

    People edit these files, so neither is replaced unless it is as congruo left it, which a hidden
    file records.
    """
    stamp = path.with_name(f".{path.name}.congruo")
    written = _read_stamp(stamp)
    contents = {path.with_suffix(".txt"): document.text, path: to_brat(document)}
    changed = {
        file: text
        for file, text in contents.items()
        if not file.is_file() or file.read_bytes() != text.encode(errors="replace")
    }
    for file in filter(Path.exists, changed):
        if digest(file) not in written:
            other = "annotations" if file == path else "content, or in another encoding than UTF-8"
            cause = f"exists with other {other}, and brat needs its name"
            raise Occupied(file, None, f"{cause}; move it, or choose another output")
    for file, text in changed.items():
        write_text(file, [text])
    # A text that was there already may be the user's input, and never becomes ours.
    ours = [digest(f) for f in contents if f == path or f in changed or digest(f) in written]
    write_text(stamp, [json.dumps({"version": 1, "written": ours})])


def _read_stamp(path: Path) -> list[str]:
    with suppress(ValueError, KeyError, TypeError):  # without one, nothing counts as ours
        return list(json.loads(read_text(path))["written"])
    return []


def parse_brat(annotations: str, text: str, source: object) -> list[Entity]:
    """Spans corefer through an equivalence or relation of a fitting name, or a numbered label."""
    mentions: dict[str, Mention] = {}
    labelled: dict[str, list[Mention]] = defaultdict(list)
    relations: list[tuple[int, list[str]]] = []
    noted: dict[str, str] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", annotations), 1):
        fields = line.split()
        if span := _SPAN.fullmatch(line):
            name, label, places, words = span.groups()
            mentions[name] = _mention(places, words, text, source, number)
            if _NUMBERED_ENTITY.fullmatch(label):
                labelled[label].append(mentions[name])
        elif note := _NAME_NOTE.fullmatch(line):
            noted[note[1]] = note[2]
        elif line.startswith(("*", "R")) and len(fields) > 2:
            if _COREFERENCE.search(fields[1]):
                relations.append((number, [end.rpartition(":")[2] for end in fields[2:]]))
        elif fields and not (line.startswith(_OTHER_LINES) and "\t" in line):
            raise InputError(source, number, "is not a brat annotation")
    groups = [[mention] for mention in mentions.values()] + list(labelled.values())
    for number, names in relations:
        if unknown := [name for name in names if name not in mentions]:
            raise InputError(source, number, f"names {unknown[0]}, which is no span")
        groups.append([mentions[name] for name in names])
    return number_chains(_joined(groups), {m: noted[k] for k, m in mentions.items() if k in noted})


def _mention(places: str, words: str, text: str, source: object, line: int) -> Mention:
    """One of several fragments runs from the first to the last."""
    fragments = sorted(tuple(map(int, place.split())) for place in places.split(";"))
    found = " ".join(text[start:end] for start, end in fragments)
    start, end = fragments[0][0], fragments[-1][1]
    if not found.strip() or found.split() != words.split() or end > len(text):
        cause = f"expects {words[:60]!r} at {start}:{end}, but the text has {found[:60]!r}"
        raise InputError(source, line, f"{cause}; has the text or its line ends changed?")
    return Mention(start, end, text[start:end])


def _joined(groups: Iterable[list[Mention]]) -> Iterable[set[Mention]]:
    """Groups that share a mention become one."""
    chains: dict[Mention, set[Mention]] = {}
    for group in groups:
        parts = [chains.setdefault(mention, {mention}) for mention in group]
        largest = max(parts, key=len)
        for mention in [m for part in parts if part is not largest for m in part]:
            largest.add(mention)
            chains[mention] = largest
    return {id(chain): chain for chain in chains.values()}.values()
