import re
from itertools import combinations, product

import pytest
from support import CASES, chains, json_lines, resolver

TEXTS = json_lines(CASES / "texts.jsonl")
# For the cases that expect no link: the last words of entities that must be found as well.
FOUND = {
    "en binding": ["Tom|Jan He|him"],
    "en no chains": ["Rain"],
    "en empty": [],
    "en tiny": [],
    "en modifiers differ": ["file", "file"],
    "en names differ": ["Roth", "Lenz"],
    "en pleonastic": ["car"],
    "de binding": ["Paul|Max Er|ihn", "Paul|Max Er|ihn"],
    "de pleonastic": ["Auto"],
}


def name(case):
    return f"{case['lang']} {case['kind']}"


def entity_at(document, start, end):
    """The entity of the mention that fits a span most closely; the span itself if there is none."""
    around = [
        (mention.end - mention.start, entity.id)
        for entity in document.entities
        for mention in entity.mentions
        if mention.start <= start and end <= mention.end
    ]
    return min(around)[1] if around else (start, end)


def expects_no_link(case):
    return len({mention["entity"] for mention in case["mentions"]}) == len(case["mentions"])


def holds(case):
    document = resolver(case["lang"])(case["text"])
    assert document.text == case["text"]
    found = [(m["entity"], entity_at(document, m["start"], m["end"])) for m in case["mentions"]]
    return all((a[0] == b[0]) == (a[1] == b[1]) for a, b in combinations(found, 2))


@pytest.mark.parametrize("case", TEXTS, ids=name)
def test_the_expected_links_hold(case):
    assert holds(case)


@pytest.mark.parametrize("case", [case for case in TEXTS if expects_no_link(case)], ids=name)
def test_where_no_link_is_expected_the_words_and_mentions_are_still_found(case):
    document = resolver(case["lang"], singletons=True)(case["text"])
    assert [word.form for word in document.words] == re.findall(r"\w+|\.", case["text"])
    found = [[text.split()[-1] for text in chain] for chain in chains(document)]
    for entity in FOUND[name(case)]:
        choices = [list(words) for words in product(*(m.split("|") for m in entity.split()))]
        match = next((chain for chain in found if chain in choices), None)
        assert match, f"{entity} is not among {found}"
        found.remove(match)
