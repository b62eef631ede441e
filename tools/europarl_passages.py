"""Cut passages of modern German from the European Parliament's proceedings, for a model to label.

    python tools/europarl_passages.py OUTPUT.conllu WORDS INPUT.de...

The input has a tokenised sentence on each line, as NLTK's sample `europarl_raw` has. Of all
passages, those that are most like written prose are kept: about others, not about I and we.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from congruo.files import read_text, write_text

SHORTEST, LONGEST = 120, 450  # words
NEW_TURN = re.compile(r"\W*(\( \w+ \) )?(Herr|Frau|Sehr geehrte\w*)( \w+)? Präsident|Nach der Tag")
FIRST_PERSON = re.compile(r"ich|mi(r|ch)|wir|uns|(mein|unser)(e[mnrs]?)?")
THIRD_PERSON = re.compile(r"[Ee]r|sie|ih[mn]|ihnen|(sein|ihr)e[mnrs]?|de(ssen|ren)|Herrn?|Frau")
# The proceedings predate the spelling reform.
SHORT_VOWEL = re.compile(r"(\bda|\b[Mm][uüi]|schl[uü]|schu|[Pp]roze|fl[uü]|wu|\bl[aä]|f[aä])ß")
Passage = list[list[str]]


def passages(path: Path) -> Iterator[Passage]:
    passage: Passage = []
    for line in SHORT_VOWEL.sub(r"\1ss", read_text(path)).splitlines():
        if NEW_TURN.match(line) or sum(map(len, passage)) > LONGEST:
            yield passage
            passage = []
        if words := line.split():
            passage.append(words)
    yield passage


def prose_likeness(passage: Passage) -> float:
    words = [word for sentence in passage for word in sentence]
    third = sum(bool(THIRD_PERSON.fullmatch(word)) for word in words)
    first = sum(bool(FIRST_PERSON.fullmatch(word.lower())) for word in words)
    return (third - first / 3) / len(words)


def conllu(name: str, passage: Passage) -> Iterator[str]:
    yield f"# newdoc id = {name}\n"
    for number, words in enumerate(passage, 1):
        yield f"# sent_id = {name}-{number}\n# text = {' '.join(words)}\n"
        yield from (f"{k}\t{word}" + "\t_" * 8 + "\n" for k, word in enumerate(words, 1))
        yield "\n"


output, wanted, *inputs = sys.argv[1:]
named = {
    f"{path.stem}-{number}": passage
    for path in map(Path, sorted(inputs))
    for number, passage in enumerate(passages(path), 1)
    if sum(map(len, passage)) >= SHORTEST
}
kept, size = [], 0
for name in sorted(named, key=lambda name: -prose_likeness(named[name])):
    if size < int(wanted):
        kept.append(name)
        size += sum(map(len, named[name]))
write_text(output, (line for name in kept for line in conllu(name, named[name])))
print(f"{len(kept)} passages, {size:,} words")
