"""The packaged fast models on short stories with model-labelled answers, and on a novella."""

import re
from itertools import combinations

import pytest
from support import CASES, DATA, json_lines, needs_data, resolver

from congruo.formats.sources import read_file

MARK = re.compile(r"\[([a-z]):([^\]]*)\]")
OF_THE_CAST = (
    *("spouses", "father and son", "master and servant", "a bare surname is a person"),
    *("name of an entity", "name beside an adverb", "inflected name", "Mrs and Miss"),
    *("Lady and Miss", "a wife under her husband's name", "two fathers"),
)
STORIES = [case for case in json_lines(CASES / "fiction.jsonl") if case["kind"] in OF_THE_CAST]


def entity_at(document, start, end):
    """That of the best fitting mention whose head is there; the span itself if there is none."""
    headed = [
        (abs(m.start - start) + abs(m.end - end), entity.id)
        for entity in document.entities
        for m in entity.mentions
        if start <= document.words[m.head].start < end
    ]
    return min(headed)[1] if headed else (start, end)


@pytest.mark.parametrize("case", STORIES, ids=lambda case: case["kind"])
def test_a_story_has_its_people_and_their_names(case):
    document, found = resolver(case["lang"])(MARK.sub(r"\2", case["marked"])), []
    for mark in MARK.finditer(case["marked"]):
        start = len(MARK.sub(r"\2", case["marked"][: mark.start()]))
        found.append((mark[1], entity_at(document, start, start + len(mark[2]))))
    assert all((a[0] == b[0]) == (a[1] == b[1]) for a, b in combinations(found, 2)), found
    for letter, name in case.get("names", {}).items():
        assert document.entities[dict(found)[letter] - 1].name == name


@needs_data
def test_a_novella_has_its_family_by_name():
    (source,) = read_file(DATA / "formats" / "books" / "22367.txt")
    names = [character.name for character in resolver("de")(source.document).characters]
    assert names[0] == "Gregor Samsa"
    assert set(names[1:5]) == {"Grete", "Herr Samsa", "Frau Samsa", "der Prokurist"}
