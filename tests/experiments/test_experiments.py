import json
import random

import pytest
from support import conllu

from congruo.experiments.datasets import from_table, from_treebank

PEOPLE = [("Mary", "She", "her"), ("John", "He", "his"), ("Susan", "She", "her")]


def results(folder):
    assert (folder / "report.md").is_file()
    assert all(path.read_bytes()[:4] == b"\x89PNG" for path in folder.glob("*.png"))
    return json.loads((folder / "results.json").read_text()), {p.name for p in folder.glob("*.png")}


@pytest.fixture
def stories(tmp_path):
    documents = [
        conllu(f"{name}/(e1) bought a car .", f"{he}/(e1) lost {his}/(e1) key .", name=f"d{k}")
        for k, (name, he, his) in enumerate(PEOPLE * 3)
    ]
    (tmp_path / "stories.conllu").write_text("".join(documents))
    return tmp_path / "stories.conllu"


def test_the_coreference_experiment_learns_an_easy_corpus(run, stories, tmp_path):
    assert run("experiment", "coref", stories, "-o", tmp_path / "out")[0] == 0
    found, pictures = results(tmp_path / "out")
    assert pictures == {"figure-3.png", "figure-4.png"}
    for setting in ("all", "true"):
        assert found[setting]["first_is_optimal"] == found[setting]["refined_is_optimal"] == 9
        assert found[setting]["systems"]["first"]["ecm"]["f1"] == 1
        assert found[setting]["systems"]["no Agreement"]["conll"]["difference"] == [0, 0, 0]


def test_too_few_documents_are_refused(run, stories, tmp_path):
    assert "at least 20 documents" in run("experiment", "coref", stories, "--folds", 20)[2]


def test_the_joint_experiment_takes_a_spreadsheets_csv(run, tmp_path):
    draw, lines = random.Random(0), ["Größe;Farbe;Tier;Laut"]
    for _ in range(90):
        animal = draw.choice(["Hund", "Maus"])
        size = f"{draw.gauss(9 if animal == 'Hund' else 1, 1):.1f}".replace(".", ",")
        lines.append(f"{size};{draw.choice('ab')};{animal};{'wau' if animal == 'Hund' else 'piep'}")
    (tmp_path / "t.csv").write_bytes("\r\n".join(lines).encode("cp1252"))
    arguments = ["--targets", "tier, Laut", "--folds", 2, "-o", tmp_path / "out"]
    assert run("experiment", "joint", tmp_path / "t.csv", *arguments)[0] == 0
    found, pictures = results(tmp_path / "out")
    exact = {name: system["exact_match"][0] for name, system in found["systems"].items()}
    assert exact.pop("majority") < 0.7 and set(exact.values()) == {1}
    assert pictures == {"network.png", "lattice.png"}
    assert (
        "no column 'Pfote'"
        in run("experiment", "joint", tmp_path / "t.csv", "--targets", "Tier,Pfote")[2]
    )


def test_no_target_or_group_is_among_the_features(tmp_path):
    (tmp_path / "t.csv").write_text("who,note,a,b\nx,very good,1,\ny,bad,2,z\nx,bad,1,z\n")
    data = from_table(tmp_path / "t.csv", ["a", "b"], "who", [])
    assert data.features[0] == {"note=very good": 1, "note=very": 1, "note=good": 1}
    assert (data.labels[0].tolist(), data.groups.tolist()) == (["1", "_"], [0, 1, 0])


def test_a_treebanks_groups_are_its_sentences(tmp_path):
    row = "1\t{}\t_\t{}\t_\t{}\t_\t_\t_\t_\n\n"
    (tmp_path / "t.conllu").write_text(
        row.format("Er", "PRON", "Case=Nom") + row.format("Ja", "INTJ", "_")
    )
    data = from_treebank(tmp_path / "t.conllu", [])
    assert (data.tasks, data.groups.tolist()) == (["UPOS", "Case"], [0, 1])
    assert data.labels.tolist() == [["PRON", "Nom"], ["INTJ", "_"]]


def test_the_directions_experiment_leaves_a_model_that_speaks(run, tmp_path):
    text = "Walk down Elm Street until you reach the bank. Take a left and walk two blocks."
    lines = [json.dumps({"id": k, "instruction": text}) for k in range(12)]
    (tmp_path / "run.json").write_text("\n".join(lines))
    arguments = ["--folds", 2, "--cascades", 1, "-o", tmp_path / "out"]
    assert run("experiment", "directions", tmp_path / "run.json", *arguments)[0] == 0
    found, pictures = results(tmp_path / "out")
    assert found["systems"]["joint, learned costs"]["exact_match"][0] == 1
    assert found["ungrammatical"]["joint, the paper's costs"] == 0 and pictures == {"network.png"}
    meaning = {"units": [{"frame": "turn", "arguments": {"direction": "right"}}]}
    (tmp_path / "meaning.json").write_text(json.dumps(meaning))
    assert (
        run("directions", tmp_path / "meaning.json", "--model", tmp_path / "out")[1]
        == "Take a right.\n"
    )


@pytest.mark.parametrize("mentions", ["all", "true"])
def test_the_papers_preset_trains_a_model_that_resolves(run, stories, tmp_path, mentions):
    arguments = [
        "--preset",
        "paper",
        "--mentions",
        mentions,
        "--dev",
        stories,
        "-o",
        tmp_path / "m",
    ]
    assert "CoNLL F1 100.0" in run("train", stories, *arguments)[1]
    given = ["--given-mentions"] * (mentions == "true")
    out = run("resolve", stories, "--model", tmp_path / "m", "--decoder", "optimal", *given)[1]
    assert "[John]₁ bought a car . [He]₁ lost [his]₁ key ." in out


@pytest.mark.parametrize(
    "cells",
    ["1000.5 2 3", "1,000.5 2 3", "1.000,5 2 3", "1'000.5 2 3", "1\xa0000,5 2 3", "１000.5 2 3"],
)
def test_numbers_are_read_however_they_are_written_and_below_a_title(tmp_path, cells):
    rows = "".join(f"{cell};x;y\n" for cell in cells.split(" "))
    (tmp_path / "t.csv").write_text(f"Report, 2020\n\nn;a;b\n{rows}", encoding="utf-8")
    found = [row["n"] for row in from_table(tmp_path / "t.csv", ["a", "b"], None, []).features]
    assert found == pytest.approx([1.41421, -0.70817, -0.70604], abs=1e-4)


def test_a_comma_that_could_be_either_is_not_guessed_at(tmp_path):
    (tmp_path / "t.csv").write_text("n;a;b\n1,234;x;y\n900;x;y\n")
    with pytest.raises(ValueError, match="is the comma of 1,234 a decimal mark"):
        from_table(tmp_path / "t.csv", ["a", "b"], None, [])
