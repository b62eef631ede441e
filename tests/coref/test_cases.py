from itertools import combinations

import pytest
from support import CASES, json_lines, resolver

TEXTS = json_lines(CASES / "texts.jsonl")


def entity_at(document, start, end):
    """The entity of the mention that fits a span most closely; the span itself if there is none."""
    around = [
        (mention.end - mention.start, entity.id)
        for entity in document.entities
        for mention in entity.mentions
        if mention.start <= start and end <= mention.end
    ]
    return min(around)[1] if around else (start, end)


def holds(case):
    document = resolver(case["lang"])(case["text"])
    assert document.text == case["text"]
    found = [(m["entity"], entity_at(document, m["start"], m["end"])) for m in case["mentions"]]
    return all((a[0] == b[0]) == (a[1] == b[1]) for a, b in combinations(found, 2))


@pytest.mark.parametrize("case", TEXTS, ids=lambda case: f"{case['lang']} {case['kind']}")
def test_the_expected_links_hold(case):
    assert holds(case)
