import json
import re

import pytest
from routing import drive, osrm, say, step
from support import CASES

from congruo.directions.routers.names import way_names


def valhalla(*records, mode="pedestrian", **trip):
    records = [{"type": 1}, *records, {"type": 4, "length": 0}]
    manoeuvres = [{"length": 0.1, "travel_mode": mode} | record for record in records]
    return say({"trip": {"legs": [{"maneuvers": manoeuvres}], **trip}})


def ride(code, line, *stops):
    info = {"short_name": line, "headsign": "Zoo", "transit_stops": [{"name": s} for s in stops]}
    info["transit_stops"][0]["departure_date_time"] = "2024-05-06T08:15+02:00"
    return {"type": code, "travel_mode": "transit", "travel_type": "tram", "transit_info": info}


def has(text, pattern):
    return re.search(pattern, text, re.IGNORECASE | re.DOTALL)


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("graphhopper_transit", "take public transport towards Airport.*get off at Oak Square"),
        (
            "osrm_push_bike",
            "ride.*dismount and push your bicycle along Market Square for 200 metres"
            ".*get back on your bicycle.*left onto Oak Road",
        ),
        ("osrm_ref_in_name", r"onto Ring Road \(A 1, A 2\)(?!.*A 1)"),
        ("osrm_sign_substring", "onto Oxford Road towards Oxford"),
        ("osrm_unknown", "turn left onto B"),
        ("valhalla_44", "to Level 2"),
        ("valhalla_elevator", "take the elevator to Level 3"),
        (
            "valhalla_remain_on",
            "At Elm, take the 12 bus towards Airport(?!.*take)"
            ".*stay on board at Oak as it continues as the 14 bus.*get off at Ash",
        ),
    ],
)
def test_each_routers_fields_are_told_as_it_means_them(name, wanted):
    text = say(json.loads((CASES / "routes" / f"{name}.json").read_text()))
    assert has(text, wanted), text


def test_a_change_of_line_has_its_stops_and_times():
    station = {"type": 33, "instruction": "Enter the Dom Station."}
    text = valhalla(station, ride(30, 4, "Dom", "Ring", "Markt"), ride(31, "9", "Markt", "Zoo"))
    assert has(
        text,
        r"enter the Dom Station.*take the 4 tram \(leaving at 08:15\) towards Zoo"
        ".*after two stops,? get off at Markt.*change to the 9 tram.*one stop,? get off at Zoo",
    ), text


def test_graphhoppers_legs_give_the_stop_to_board_at():
    path = json.loads((CASES / "routes" / "graphhopper_transit.json").read_text())["paths"][0]
    stops = [{"stop_name": name} for name in ("Elm Square", "Mill", "Dock", "Oak Square")]
    path["legs"] = [{"type": "walk"}, {"type": "pt", "stops": stops[:2]}]
    path["legs"].append({"type": "pt", "stops": stops[1:], "is_in_same_vehicle_as_previous": True})
    assert has(say({"paths": [path]}), "At Elm Square, take .*three stops,? get off at Oak Square")


@pytest.mark.parametrize(
    ("code", "instruction", "wanted"),
    [
        (40, "Take the stairs to Mezzanine.", "take the stairs to Mezzanine"),
        (41, "Take the escalator to -1.", "take the escalator to level -1"),
        (39, "Aufzug nehmen nach Level 4.", "take the elevator to level 4"),
        (44, "", "to another level"),
        (45, "Park your vehicle", r"\bpark\b"),
        (15, "Turn left onto the crosswalk.", "left onto the crosswalk"),
        (13, "Make a left U-turn at Mill Lane.", "make a left U-turn at Mill Lane"),
        (10, "Turn right toward Kiel/Plön.", "right towards Kiel and Plön"),
    ],
)
def test_what_valhalla_says_only_in_words_is_kept(code, instruction, wanted):
    assert has(valhalla({"type": code, "instruction": instruction}), wanted)


def test_a_u_turn_in_osrms_format_keeps_its_side_and_place():
    said = "Make a right U-turn at Ash Place to stay on Elm Road."
    text = drive(step("continue", "uturn", "Elm Road", said=said))
    assert has(text, "make a right U-turn at Ash Place to stay on Elm Road")


def test_a_named_destination_is_named():
    assert "your destination (Town Hall)" in valhalla(locations=[{}, {"name": "Town Hall"}])


def test_a_cyclist_on_foot_pushes_unless_the_bicycle_is_shared():
    on_foot = {"type": 10, "travel_mode": "pedestrian"}
    assert has(valhalla(on_foot, {"type": 15}, mode="bicycle"), "right.*dismount.*back on.*left")
    returned = on_foot | {"bss_maneuver_type": "ReturnBikeAtBikeShare"}
    assert not has(valhalla(returned, mode="bicycle"), "dismount")


@pytest.mark.parametrize(("end", "wanted"), [(4, "dismount and push"), (3, "part of the way")])
def test_graphhoppers_detail_says_where_to_push(end, wanted):
    records = [{"sign": s, "distance": 90, "interval": [s, s + 2]} for s in (0, 2)]
    details = {"get_off_bike": [[0, 2, False], [2, end, True]]}
    assert has(say({"paths": [{"instructions": records, "details": details}]}), wanted)


def test_an_unknown_graphhopper_sign_leads_on():
    records = [
        {"sign": 0.0, "distance": 90},
        {"sign": -99, "distance": 50, "street_name": "Ash Way"},
    ]
    assert "Ash Way" in say({"paths": [{"instructions": records}]})


def test_a_walkway_is_named_once():
    turns = [step("turn", s, said=f"Turn {s} onto the walkway.") for s in ("left", "right", "left")]
    assert say(osrm([step("depart"), *turns])).count("the walkway") == 1


@pytest.mark.parametrize(
    ("name", "ref", "told"),
    [
        ("Ring (A 1; A 2)", "A 1; A 2", "Ring (A 1, A 2)"),
        ("Ring (A 1)", None, "Ring (A 1)"),
        ("Damm, B 96", "B96", "Damm (B 96)"),
        ("AP-1/AP-8", "AP-1; AP-8", "AP-1 (AP-8)"),
        ("Mill Lane (North)", "B 2", "Mill Lane (North) (B 2)"),
        ("Sild; Bridge", None, "Sild (Bridge)"),
        ("7th", None, "7th"),
        ("", "65", "route 65"),
    ],
)
def test_a_road_number_is_told_once(name, ref, told):
    assert str(way_names([name], ref)) == told
