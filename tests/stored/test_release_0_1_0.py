"""What release 0.1.0 wrote or read opens whole. Never write these files anew."""

import json
from pathlib import Path

from support import chains, json_lines

import congruo
from congruo.directions.meaning import Meaning
from congruo.formats.results import to_json

STORED = Path(__file__).parent / "0.1.0"


def contains(new, old):
    """Whether JSON has all that it had. Objects may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and contains(new[key], old[key]) for key in old if key != "version")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == old


def stored_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_results_keep_their_entities_names_groups_and_links():
    visit, empty = congruo.read_json(STORED / "results.jsonl")
    assert chains(visit) == [["Zoë Roth", "her"], ["Tom"], ["They"], ["her aunt", "who"]]
    assert (visit.entities[2].name, visit.entities[2].parts) == ("Zoë Roth and Tom", (1, 2))
    written = [json.loads(to_json(document)) for document in (visit, empty)]
    assert contains(written, json_lines(STORED / "results.jsonl"))


def test_corrections_keep_their_pairs_and_entities():
    corrections = congruo.Corrections.read(STORED / "corrections.json")
    assert list(corrections.must_link) == [("Zoë", "her")]
    assert list(corrections.cannot_link) == [((13, 16), "who")]
    assert corrections.entities == {"Zoë Roth": ["Zoë", "Roth"], "Tom": []}


def test_a_cast_list_keeps_its_aliases():
    cast = congruo.Corrections.read(STORED / "cast.txt")
    assert cast.entities == {"Zoë Roth": ["Zoë", "Roth"], "Tom": ["Tommy"]}


def test_a_meaning_keeps_every_unit_and_is_still_told(run):
    record = stored_json(STORED / "meaning.json")
    assert contains(Meaning.from_json(record).to_json(), record)
    told = run("directions", STORED / "meaning.json")[1]
    assert told.index("Mill Lane") < told.index("Castle Street") < told.index("Harbour Road")


def test_an_experiments_model_still_speaks(run, tmp_path):
    meaning = {"version": 1, "units": [{"frame": "turn", "arguments": {"direction": "right"}}]}
    (tmp_path / "meaning.json").write_text(json.dumps(meaning))
    told = run("directions", tmp_path / "meaning.json", "--model", STORED / "experiment")[1]
    assert told == "Take a right.\n"


def test_an_experiments_results_have_the_fields_that_they_had(run, tmp_path):
    texts = STORED / "experiment" / "texts.json"
    arguments = ["--folds", 2, "--cascades", 1, "-o", tmp_path]
    assert run("experiment", "directions", texts, *arguments)[0] == 0
    new, old = (stored_json(f / "results.json") for f in (tmp_path, STORED / "experiment"))
    assert new.keys() >= old.keys()
    for name, figures in old["systems"].items():
        assert new["systems"][name].keys() >= figures.keys()
