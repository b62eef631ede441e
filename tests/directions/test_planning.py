import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from routing import drive, osrm, step

from congruo.directions import describe
from congruo.directions.places import noun_phrase

ONTO_A7 = step("merge", "slight left", ref="A 7", distance=5000)


def test_staying_on_a_road_is_one_clause_with_its_length():
    text = drive(ONTO_A7, step("turn", "right", ref="A 7", distance=23000), step("turn", "left"))
    assert "urn right to stay on A 7 for 23 kilometres" in text


def test_a_run_of_turns_names_its_road_at_the_ends_and_keeps_every_turn():
    sides = ["right", "left", "left", "right"]
    run = [step("turn", side, ref="A 7", distance=2000 + 1000 * k) for k, side in enumerate(sides)]
    text = drive(ONTO_A7, *run)
    assert "through the next four turns" in text and text.count("A 7") <= 2
    told = re.findall(r"(\d) kilometres,? turn (\w+)", text)
    assert told == list(zip("5234", sides, strict=True))


def test_a_repeated_turn_is_marked():
    assert "turn left again" in drive(step("turn", "left", distance=30), step("turn", "left"))


def test_where_a_name_ends_the_number_is_followed():
    turn, onward = step("turn", "left", "Main Street", ref="B 4"), step("new name", ref="B 4")
    assert re.search(r"onto Main Street \(B 4\) and \w+( on| along)? B 4", drive(turn, onward))


def test_new_names_of_a_numbered_road_are_one_stretch():
    names = ["Nordring", "Elbtunnel", "Nordring"]
    text = drive(ONTO_A7, *(step("new name", "straight", n, 1000, ref="A7") for n in names))
    assert "for 8 kilometres via Nordring and Elbtunnel" in text


def test_a_sign_keeps_the_road_taken_its_first_place_and_the_one_that_recurs():
    signs = ["A 1, A 7, E 45: Bremen, Lübeck, Kiel, Husum, Stade", "Husum"]
    exit_, fork = step("off ramp", "right"), step("fork", "left")
    text = drive(exit_ | {"destinations": signs[0]}, fork | {"destinations": signs[1]}, ONTO_A7)
    assert "towards A 7, Bremen and Husum" in text
    assert re.search("fter 100 metres,? keep left at the fork towards Husum", text)


@settings(max_examples=80)
@given(
    st.lists(
        st.builds(
            step,
            st.sampled_from(["turn", "new name", "fork", "off ramp", "merge", "roundabout"]),
            st.sampled_from(["left", "straight"]),
            st.sampled_from(["", "Ash Road", "Fir Road"]),
            st.sampled_from([1000, 2000]),
            st.sampled_from(["cycling", "cycling", "cycling", "pushing bike"]),
            st.just(2),
            ref=st.sampled_from(["", "A 7", "A 7"]),
            destinations=st.sampled_from(["", "", "Kiel"]),
        ),
        max_size=9,
    )
)
def test_joining_loses_no_length_and_no_name(steps):
    steps = [step("depart", distance=1000, mode="cycling"), *steps, step("arrive", distance=0)]
    units = [unit for top in describe(osrm(steps)).units for unit in top.walk()]
    said = " ".join(value for unit in units for value in unit.arguments.values())
    lengths = re.findall(r"(\d+|a|another) kilometre", said)
    total = sum(int(length) if length.isdigit() else 1 for length in lengths)
    assert 1000 * total == sum(record["distance"] for record in steps)
    assert all(r.get(field, "") in said for r in steps for field in ("name", "ref", "destinations"))


@pytest.mark.parametrize(
    ("name", "tags", "phrase"),
    [
        ("Pennsylvania", {"tourism": "hotel"}, "the Pennsylvania hotel"),
        ("The Astor", {"tourism": "hotel"}, "the Astor hotel"),
        ("Hotel Adler", {"tourism": "hotel"}, "the Hotel Adler"),
        ("Citibank", {"amenity": "bank"}, "Citibank"),
        ("Barney's", {"amenity": "bar"}, "the Barney's bar"),
        ("Fatih", {"amenity": "place_of_worship", "religion": "muslim"}, "the Fatih mosque"),
        ("Bryant Park", {"leisure": "park"}, "Bryant Park"),
        ("Papyrus", {"shop": "stationery"}, "the Papyrus shop"),
    ],
)
def test_a_landmark_says_what_it_is_once(name, tags, phrase):
    assert noun_phrase(tags | {"name": name}) == phrase
