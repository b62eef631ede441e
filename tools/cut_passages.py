"""Cut passages from text without coreference labels, for an accurate model to label.

    python tools/cut_passages.py de corpora/europarl_raw OUTPUT.conllu
    python tools/cut_passages.py en corpora/masc_tagged OUTPUT.conllu

Both folders are NLTK's, with a tokenised sentence on each line.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from congruo.files import read_text, write_text

Passage = list[list[str]]
SHORTEST, GERMAN_WORDS = 120, 200_000
NEW_TURN = re.compile(r"\W*(\( \w+ \) )?(Herr|Frau|Sehr geehrte\w*)( \w+)? Präsident|Nach der Tag")
FIRST_PERSON = re.compile(r"ich|mi(r|ch)|wir|uns|(mein|unser)(e[mnrs]?)?")
THIRD_PERSON = re.compile(r"[Ee]r|sie|ih[mn]|ihnen|(sein|ihr)e[mnrs]?|de(ssen|ren)|Herrn?|Frau")
# The proceedings predate the spelling reform.
SHORT_VOWEL = re.compile(r"(\bda|\b[Mm][uüi]|schl[uü]|schu|[Pp]roze|fl[uü]|wu|\bl[aä]|f[aä])ß")
NO_PROSE = ("email", "spam", "twitter", "technical")
PASSAGES_PER_FILE = 2


def size(passage: Passage) -> int:
    return sum(map(len, passage))


def cut(
    path: Path, lines: Iterable[str], longest: int, opens: Callable[[str], object]
) -> Iterator[tuple[str, Passage]]:
    passages: list[Passage] = [[]]
    for line in lines:
        if opens(line) or size(passages[-1]) > longest:
            passages.append([])
        if words := line.split():
            passages[-1].append(words)
    stem = re.sub(r"[^\w-]", "_", path.stem)
    return ((f"{stem}-{n}", p) for n, p in enumerate(passages, 1) if size(p) >= SHORTEST)


def prose_likeness(passage: Passage) -> float:
    words = [word for sentence in passage for word in sentence]
    third = sum(bool(THIRD_PERSON.fullmatch(word)) for word in words)
    first = sum(bool(FIRST_PERSON.fullmatch(word.lower())) for word in words)
    return (third - first / 3) / len(words)


def europarl(folder: Path) -> Iterator[tuple[str, Passage]]:
    """The speeches that are most like written prose: about others, not about I and we."""
    found, total = [], 0
    for path in sorted(folder.glob("german/*.de")):
        lines = SHORT_VOWEL.sub(r"\1ss", read_text(path)).splitlines()
        found += cut(path, lines, 450, NEW_TURN.match)
    for name, passage in sorted(found, key=lambda named: -prose_likeness(named[1])):
        if total < GERMAN_WORDS:
            total += size(passage)
            yield name, passage


def masc(folder: Path) -> Iterator[tuple[str, Passage]]:
    """The start of each text, without its tags."""
    for entry in read_text(folder / "categories.txt").splitlines():
        name, genre = entry.rsplit(maxsplit=1)
        if genre not in NO_PROSE and (folder / name).is_file():
            lines = re.sub(r"_[^_\s]+(?!\S)", "", read_text(folder / name)).splitlines()
            yield from islice(cut(folder / name, lines, 900, lambda _: False), PASSAGES_PER_FILE)


def conllu(name: str, passage: Passage) -> Iterator[str]:
    yield f"# newdoc id = {name}\n"
    for number, words in enumerate(passage, 1):
        yield f"# sent_id = {name}-{number}\n# text = {' '.join(words)}\n"
        yield from (f"{k}\t{word}" + "\t_" * 8 + "\n" for k, word in enumerate(words, 1))
        yield "\n"


lang, source, output = sys.argv[1:]
kept = dict({"de": europarl, "en": masc}[lang](Path(source)))
write_text(output, (line for named in kept.items() for line in conllu(*named)))
print(f"{len(kept)} passages, {sum(map(size, kept.values())):,} words")
