import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from routing import osrm, say, step
from support import DATA, ROOT, needs_data

from congruo.directions import describe, word
from congruo.directions.distances import say_distance
from congruo.directions.routers.steps import decode_polyline

NAMES = [f"{name} Road" for name in "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine".split()]
ORDINALS = "first second third fourth fifth".split()
SIDED = ["turn", "continue", "new name", "fork", "merge", "on ramp", "off ramp", "end of road"]
SIDED += ["roundabout turn", "notification", "use lane"]
TURNS = [degree + side for side in ("left", "right") for degree in ("", "slight ", "sharp ")]
FACT = re.compile(rf"\w+ Road|\b(?:left|right|U-turn|(?:{'|'.join(ORDINALS)}) exit|exit \d+)\b")


@st.composite
def routes(draw):
    """A response, and the facts that its text must have in this order."""
    names, mode = iter(draw(st.permutations(NAMES))), draw(st.sampled_from(["walking", "driving"]))
    steps, facts = [step("depart", name=(name := next(names)), mode=mode)], [name]
    for _ in range(draw(st.integers(0, 9))):
        name, distance = next(names) * draw(st.booleans()), draw(st.sampled_from([0, 5, 80, 9000]))
        kind = draw(st.sampled_from([*SIDED, "roundabout", "rotary"]))
        modifier, fields = draw(st.sampled_from([*TURNS, "straight", "uturn"])), {}
        if kind in ("roundabout", "rotary"):
            fields["exit"] = draw(st.integers(1, 5))
            facts.append(f"{ORDINALS[fields['exit'] - 1]} exit")
        elif modifier != "uturn" and kind == "off ramp" and draw(st.booleans()):
            fields["exits"] = "12"
            facts.append("exit 12")
        if kind in SIDED and modifier != "straight":
            facts.append(modifier.split()[-1].replace("uturn", "U-turn"))
        steps.append(step(kind, modifier, name, distance, mode, **fields))
        facts += [name] * bool(name)
    side = draw(st.sampled_from([None, "left", "right"]))
    return osrm([*steps, step("arrive", side, distance=0, mode=mode)]), facts + [side] * bool(side)


@settings(max_examples=120)
@given(routes())
def test_every_fact_is_told_in_travel_order_and_none_is_invented(case):
    route, facts = case
    for text in word(describe(route), 2):
        assert FACT.findall(text) == facts
        assert set(re.findall(r"\w+ Road", text)) <= set(facts)
        assert text.count("destination") == 1
        assert not re.search(r"  |, ,|\.\.|[.] [a-z]|until [^y]", text)


def test_verbs_and_units_fit_the_traveller():
    route = json.loads((ROOT / "examples" / "route.json").read_text())
    walked, driven = say(route), say(route, mode="driving", units="imperial")
    assert "walk" in walked.lower() and "drive" not in walked.lower() and "200 metres" in walked
    assert "walk" not in driven.lower() and "700 feet" in driven and "metres" not in driven


def test_variants_differ_and_begin_with_the_best():
    meaning = describe(json.loads((ROOT / "examples" / "route.json").read_text()))
    assert len(set(texts := word(meaning, 5))) == 5
    assert all("Harbour Road" in text for text in texts)


def test_ferries_and_legs():
    first = [step("depart"), step("notification", "straight", "Dover - Calais", 40000, "ferry")]
    first += [step("turn", "left", "Quai Nord"), step("arrive", distance=0)]
    text = say(osrm(first, [step("depart"), step("arrive", distance=0)]))
    wanted = r"take the ferry \(Dover - Calais\).*leave the ferry.*Quai Nord.*first stop\.\n\n"
    assert re.search(wanted, text, re.IGNORECASE | re.DOTALL)


@pytest.mark.parametrize("kind", range(46))
def test_every_valhalla_type_is_told(kind):
    record = {"type": kind, "length": 0.5, "street_names": ["Elm Road"], "roundabout_exit_count": 2}
    trip = {"units": "miles", "legs": [{"maneuvers": [{"type": 1, "length": 0.25}, record]}]}
    text = say({"trip": trip})
    sides = dict.fromkeys((2, 5, 9, 10, 11, 12, 18, 20, 23, 37), "right")
    sides |= dict.fromkeys((3, 6, 13, 14, 15, 16, 19, 21, 24, 38), "left")
    assert "Elm Road" in text and "a quarter of a mile" in text
    assert (
        re.findall(r"left|right", text) == [sides[kind]] * 1
        if kind in sides
        else "left" not in text
    )
    assert ("second exit" in text) == (kind == 26)


@pytest.mark.parametrize(
    "sign", [-98, -8, -7, -6, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 101, 102, 103]
)
def test_every_graphhopper_sign_is_told(sign):
    record = {"sign": sign, "distance": 90, "street_name": "Elm Road", "exit_number": 3}
    text = say({"paths": [{"instructions": [{"sign": 0, "distance": 50}, record]}]})
    side = (
        ["left"] if sign in (-8, -7, -3, -2, -1) else ["right"] if sign in (1, 2, 3, 7, 8) else []
    )
    assert "Elm Road" in text and re.findall("left|right", text) == side
    assert ("third exit" in text) == (sign == 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"code": "NoRoute", "message": "Impossible route"}', "error: NoRoute: Impossible route"),
        ('{"error_code": 442, "error": "No path"}', "error: 442: No path"),
        ('{"message": "Cannot find point 0", "hints": []}', "Cannot find point 0"),
        ('{"routes": [{"legs": [{"steps": []}]}]}', "has no steps"),
        ('{"routes":\n[}', "line 2: is not JSON"),
        ("[1]", "a JSON object"),
        (
            json.dumps(osrm([step("depart"), step("turn", "up")])),
            "step 2 of leg 1: Unknown modifier 'up'",
        ),
        (json.dumps(osrm([step(None)])), "None is no type of manoeuvre"),
        ('{"paths": [{"instructions": [{"sign": "2"}]}]}', "'2' is no sign"),
        ('{"version": 3, "units": []}', "Version 3 is unknown"),
        (json.dumps(osrm([step("turn", "left", distance="far")])), "'far' is no distance"),
        ('{"trip": {"legs": [{"maneuvers": [{"type": 99}]}]}}', "the type 99 is unknown"),
        (
            '{"paths": [{"instructions": [{"distance": 1}]}]}',
            "instruction 1 lacks the field 'sign'",
        ),
        ('{"units": [{"frame": "turn"}]}', "units[0]: The frame turn needs a direction or path"),
        ('{"units": [{"frame": "move", "colour": 1}]}', "colour"),
    ],
)
def test_a_fault_gets_a_clear_message(run, tmp_path, text, message):
    (tmp_path / "route.json").write_text(text)
    status, _, errors = run("directions", tmp_path / "route.json")
    assert (status, "route.json" in errors, message in errors) == (2, True, True), errors


@pytest.mark.parametrize(
    ("metres", "metric", "imperial"),
    [
        (4, "a few metres", "a few yards"),
        (87, "90 metres", "300 feet"),
        (812, "800 metres", "half a mile"),
        (990, "a kilometre", "half a mile"),
        (2349, "2.3 kilometres", "1.5 miles"),
        (163_000, "160 kilometres", "100 miles"),
    ],
)
def test_distances_are_rounded_as_people_do(metres, metric, imperial):
    assert [say_distance(metres, units, "driving") for units in ("metric", "imperial")] == [
        metric,
        imperial,
    ]


def test_the_polyline_formats_own_example():
    expected = [(38.5, -120.2), (40.7, -120.95), (43.252, -126.453)]
    assert decode_polyline("_p~iF~ps|U_ulLnnqC_mqNvxq`@", 1e5) == expected


@pytest.mark.parametrize(
    ("start", "end", "sides"), [(50, 50.003, "left right"), (50.003, 50, "right left")]
)
def test_landmarks_are_on_the_correct_side(tmp_path, start, end, sides):
    near_end = end - 0.0001 * (1 if end > start else -1)
    places = [("Rex", 50.0015, 7.9998), ("Ritz", near_end, 8.0002), ("Far", 50.0015, 8.002)]
    nodes = "".join(
        f'<node id="{k}" lat="{lat}" lon="{lon}"><tag k="name" v="{name}"/>'
        '<tag k="amenity" v="cinema"/></node>'
        for k, (name, lat, lon) in enumerate(places, 1)
    )
    (tmp_path / "map.osm").write_text(f'<osm version="0.6">{nodes}</osm>')
    line = {"type": "LineString", "coordinates": [[8, start], [8, end]]}
    route = osrm(
        [step("depart", distance=333, geometry=line), step("turn", "left"), step("arrive")]
    )
    text, (passed, cue) = say(route, osm=tmp_path / "map.osm"), sides.split()
    assert (
        re.search(rf"the Rex cinema \w+ your {passed}.*Ritz cinema \w+ your {cue}", text)
        and "Far" not in text
    )


def squeezed(text):
    return re.sub(r"[\s.-]", "", text).casefold()


@needs_data
@pytest.mark.parametrize("path", sorted(DATA.glob("routes/routers/*/*.json")), ids=lambda p: p.stem)
def test_real_responses_keep_their_streets_and_turns_in_order(path):
    response = json.loads(path.read_text(encoding="utf-8"))
    facts = ["A 100", "Strasse", "Tempelhofer Damm", "left", "B 96"] * ("paths" in response)
    for leg in response.get("trip", {}).get("legs", ()):
        for manoeuvre in leg["maneuvers"]:
            facts += re.findall(r"left|right", manoeuvre["instruction"]) + manoeuvre.get(
                "street_names", []
            )
    for leg in response.get("routes", [{}])[0].get("legs", ()):
        for record in leg["steps"]:
            kind, modifier = (record["maneuver"].get(key, "") for key in ("type", "modifier"))
            facts += re.findall("left|right", modifier) * (kind in SIDED)
            names = [name for name in re.split("; ?", record["name"]) if name not in facts]
            facts += names * (kind in ("depart", *SIDED, "roundabout", "rotary"))
    text, position = say(response), 0
    for fact in facts:
        if fact in ("left", "right") or len(facts) < 100:
            position = text.index(fact, position) + len(fact)
        else:  # a long route has names in several spellings, of which one is told
            assert all(squeezed(part) in squeezed(text) for part in fact.split("/")), fact
    assert facts and "destination" in text
