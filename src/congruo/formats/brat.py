"""brat's standoff annotations. The .txt file beside them is the document's text."""

from __future__ import annotations

import re
from itertools import count

from congruo.document import Document

CONFIGURATION = """[entities]
Mention

[relations]
Coreference\tArg1:Mention, Arg2:Mention, <REL-TYPE>:symmetric-transitive
<OVERLAP>\tArg1:Mention, Arg2:Mention, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
_ON_ONE_LINE = re.compile(r"\S(?:[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]*\S)?")


def to_brat(document: Document) -> str:
    """A mention across lines has a fragment on each, and an entity is an equivalence."""
    lines, numbers = [], count(1)
    for entity in document.entities:
        names = []
        for mention in entity.mentions:
            parts = list(_ON_ONE_LINE.finditer(document.text, mention.start, mention.end))
            names.append(f"T{next(numbers)}")
            places = ";".join(f"{part.start()} {part.end()}" for part in parts)
            lines.append(f"{names[-1]}\tMention {places}\t{' '.join(part[0] for part in parts)}\n")
        lines += [f"*\tCoreference {' '.join(names)}\n"] * (len(names) > 1)
    return "".join(lines)
