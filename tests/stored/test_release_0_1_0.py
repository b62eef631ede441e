"""What release 0.1.0 wrote or read opens whole. Never write these files anew."""

import json
from pathlib import Path

import pytest
from support import ROOT, chains, json_lines

import congruo
from congruo.directions.meaning import Meaning
from congruo.formats.results import to_json
from congruo.formats.sources import read_file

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


@pytest.mark.parametrize("suffix", ["conllu", "conll", "jsonlines"])
def test_results_in_the_formats_of_corpora_keep_their_entities(suffix):
    visit = next(read_file(STORED / f"results.{suffix}")).document
    assert [chain for chain in chains(visit) if chain[1:]] == [
        ["Zoë Roth", "her"],
        ["her aunt", "who"],
    ]


@pytest.mark.parametrize("folder", [ROOT / "models" / "de-news", STORED / "paper-model"])
def test_a_model_makes_the_links_that_it_made(folder):
    """The paper-model is stored without its copy of the lexicon."""
    assert stored_json(folder / "config.json")["format_version"] == 1
    (then,) = congruo.read_json(STORED / f"by-{folder.name}.json")
    now = congruo.load(folder)(then.text)
    assert chains(now) == chains(then) != []
    confidences = ([link.confidence for link in document.links] for document in (now, then))
    assert next(confidences) == pytest.approx(next(confidences), abs=0.002)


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


def fields(record, path=()):
    for key, value in record.items() if isinstance(record, dict) else ():
        yield (*path, key)
        yield from fields(value, (*path, key))


@pytest.mark.parametrize(
    ("folder", "arguments"),
    [
        ("experiment", ["directions", STORED / "experiment" / "texts.json", "--cascades", 1]),
        ("experiment-coref", ["coref", STORED / "stories.conllu"]),
        ("experiment-joint", ["joint", STORED / "animals.csv", "--targets", "animal,sound"]),
    ],
)
def test_an_experiments_results_have_the_fields_that_they_had(run, tmp_path, folder, arguments):
    assert run("experiment", *arguments, "--folds", 2, "-o", tmp_path)[0] == 0
    new, old = (set(fields(stored_json(f / "results.json"))) for f in (tmp_path, STORED / folder))
    assert old - new == set()
