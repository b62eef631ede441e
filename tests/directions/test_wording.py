import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from congruo import CongruoError
from congruo.directions import Meaning, Unit, Wording, describe, word
from congruo.directions.composition import compose
from congruo.directions.corpus.derivation import derive
from congruo.directions.grammar import check_wording
from congruo.directions.meaning import FRAMES, RELATIONS
from congruo.directions.model import load_model
from congruo.directions.tasks import features, places

VALUES = {"direction": "left", "path": "Elm Road", "distance": "50 metres", "landmark": "the mill"}
VALUES |= {"side": "right", "towards": "Kiel", "goal": "the bridge", "place": "the corner"}
VALUES |= {"after": "a mile", "note": "via Ash Lane"}


def test_the_papers_example_comes_from_its_meaning_and_labels(run):
    assert run("directions", ROOT / "examples" / "meridian.json")[1] == (
        "Standing in front of the hotel, follow Meridian street south for about 100 meters, "
        "passing the First Union Bank entrance on your right, until you see the river side in "
        "front of you.\n"
    )


def test_the_json_form_round_trips():
    for name in ("meridian.json", "route.json"):
        meaning = describe(json.loads((ROOT / "examples" / name).read_text()))
        assert word(describe(json.loads(json.dumps(meaning.to_json())))) == word(meaning)


def test_a_meaning_of_version_1_opens_whole(run):
    path = ROOT / "tests" / "directions" / "released" / "meaning.json"
    stored = json.loads(path.read_text())
    assert stored["version"] == 1 and describe(stored).to_json()["units"] == stored["units"]
    text = run("directions", path)[1]
    assert all(value in text for unit in stored["units"] for value in unit["arguments"].values())


def test_until_takes_no_imperative():
    child = Unit("stop", relation="final", wording=Wording("stop", connective="until"))
    with pytest.raises(CongruoError, match="form of 'stop' after 'until' 'bare'"):
        word(Meaning([Unit("move", children=[child])]))


@st.composite
def units(draw, depth=0):
    frame = draw(st.sampled_from(sorted(FRAMES)))
    roles = {
        *draw(st.lists(st.sampled_from(sorted(VALUES)), max_size=3)),
        *FRAMES[frame].needs.split()[:1],
    }
    children = draw(st.lists(units(depth + 1), max_size=2)) if depth < 2 else []
    relation = draw(st.sampled_from(RELATIONS)) if depth else "subsequent"
    return Unit(frame, {role: VALUES[role] for role in sorted(roles)}, relation, children)


@settings(max_examples=80)
@given(st.lists(units(), min_size=1, max_size=2))
def test_any_meaning_gets_grammatical_labels_and_keeps_its_arguments(tops):
    meaning = Meaning(tops)
    for top, wordings in zip(tops, compose(load_model(), meaning, 1)[0], strict=True):
        for unit, wording in zip(top.walk(), wordings, strict=True):
            check_wording(unit, wording, unit is top)
    (text,) = word(meaning)
    said = [value for top in tops for unit in top.walk() for value in unit.arguments.values()]
    assert all(text.lower().count(value.lower()) == said.count(value) for value in said)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Turn left.", [("turn", "turn", "bare", ".")]),
        (
            "Head west and then make a right",
            [("move", "head", "bare", "."), ("turn", "make", "bare", "and then")],
        ),
        (
            "Walk till you hit the stop light.",
            [("move", "walk", "bare", "."), ("reach", "hit", "present", "until")],
        ),
        (
            "When you see a bank, stop.",
            [("stop", "stop", "bare", "."), ("see", "see", "present", "when")],
        ),
        ("The bank will be on your left.", [("lie", "be", "future", ".")]),
        ("If you see a bank, turn left.", []),
    ],
)
def test_labels_are_derived_from_peoples_words(text, expected):
    found = [(u.frame, u.wording) for top in derive([text]).meaning.units for u in top.walk()]
    assert [(frame, w.verb, w.form, w.connective) for frame, w in found] == expected


def test_paraphrases_have_the_same_features():
    texts = [
        "Start at the bank. Walk down Elm Street until you reach the park. Turn left.",
        "Beginning at the mill, follow Ash Road, and you will come to a lake, then make a right.",
    ]
    first, second = ([list(map(features, b)) for b in places(derive([t]).meaning)] for t in texts)
    assert first == second and sum(map(len, first)) == 4


def test_a_given_wording_stands_among_chosen_ones():
    turn = Unit("turn", {"direction": "left"})
    fixed = replace(turn, wording=Wording("take", connective="then"))
    assert word(Meaning([turn, fixed]))[0].endswith(", then take a left.")
