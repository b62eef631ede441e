import bz2
import gzip
import json
import lzma

import pytest
from support import CASES, DATA, needs_data

KNAPSACK = """NAME knapsack
OBJSENSE
    MAX
ROWS
 N  value
 L  weight
 E  one
COLUMNS
    M  'MARKER'  'INTORG'
    tent  value  6  weight  4
    stove  value  5  weight  3
    stove  one  1
    lamp  value  4  weight  2
    lamp  one  1
    stone  value  -1  weight  1
    M  'MARKER'  'INTEND'
RHS
    RHS  weight  6  one  1
    RHS  value  -100
BOUNDS
 BV B  tent
 BV B  stove
 BV B  lamp
 UP B  stone  1
ENDATA
"""
FILES = CASES / "solve"
SOLVERS = pytest.mark.parametrize("solver", ["highs", "balas"])


@pytest.fixture
def solve(run, tmp_path):
    def call(text, *options, encoding="utf-8", name="program.mps"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        status, out, errors = run("solve", tmp_path / name, "--json", *options)
        return json.loads(out) if status == 0 else errors

    return call


@SOLVERS
def test_maximisation_equalities_and_negative_weights(solve, solver):
    answer = solve(KNAPSACK, "--solver", solver)
    assert (answer["status"], answer["objective"]) == ("optimal", 110)
    assert answer["solution"] == {"tent": 1, "stove": 0, "lamp": 1, "stone": 0}


@SOLVERS
def test_a_fixed_variable_stays_fixed(solve, solver):
    fixed = KNAPSACK.replace("UP B  stone", "FX B  stone")
    assert solve(fixed, "--solver", solver)["objective"] == 104


@SOLVERS
def test_an_infeasible_program_says_so(solve, solver):
    answer = solve(KNAPSACK.replace("weight  6", "weight  1"), "--solver", solver)
    assert (answer["status"], answer["objective"], answer["solution"]) == ("infeasible", None, None)


def test_a_general_integer_is_for_highs_alone(solve):
    general = KNAPSACK.replace("stone  1", "stone  5")
    assert solve(general)["objective"] == 110
    assert "stone is an integer from 0 to 5" in solve(general, "--solver", "balas")


def test_files_from_windows_give_the_same_answer(solve):
    odd = KNAPSACK.replace("\n", " \r\n\r\n").replace("  ", "\t")
    assert solve(odd, encoding="utf-16") == solve(KNAPSACK)


def test_lp_files_are_read(solve):
    text = "Minimize\n 2 a + 3 b\nSubject To\n a + b >= 1\nBinary\n a b\nEnd\n"
    assert solve(text, "--solver", "balas", name="program.lp")["objective"] == 2


@pytest.mark.parametrize(
    ("name", "objective"),
    [("objname.mps", -28), ("objname_inline.mps", -28), ("comment_end.lp", 2)],
)
def test_a_named_objective_and_a_closing_comment_are_read(run, name, objective):
    assert run("solve", FILES / name)[1].startswith(f"status: optimal\nobjective: {objective}\n")


@pytest.mark.parametrize(("header", "objective"), [("", 110), ("OBJNAME other\n", 1007)])
def test_only_the_objectives_constant_counts_and_every_column_stays(solve, header, objective):
    text = KNAPSACK.replace("ROWS\n", f"{header}ROWS\n").replace(" L  w", " N  other\n L  w")
    text = text.replace("    stone  value", "    map  other  7\n    stone  value")
    answer = solve(text.replace("BOUNDS\n", "    RHS  other  -1000\nBOUNDS\n BV B  map\n"))
    assert answer["objective"] == objective
    assert list(answer["solution"]) == ["tent", "stove", "lamp", "map", "stone"]


@pytest.mark.parametrize("sense", ["OBJSENSE MAX\n", "OBJSENSE\n    MAXIMIZE\n"])
@pytest.mark.parametrize("before", ["ROWS\n", "COLUMNS\n", "BOUNDS\n", "ENDATA\n"])
def test_the_sense_counts_wherever_it_stands(solve, sense, before):
    text = KNAPSACK.replace("OBJSENSE\n    MAX\n", "").replace(before, sense + before)
    assert solve(text)["objective"] == 110


def test_an_lp_file_that_does_not_close_with_end_is_refused(solve):
    text = (FILES / "comment_end.lp").read_text()
    assert "line 8: 'written by my script' follows End" in solve(
        text.replace("\\", ""), name="p.lp"
    )
    assert "is it cut off" in solve(text.replace("End", "\\ the end"), name="p.lp")


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".XZ", lzma)])
@pytest.mark.parametrize("name", ["objname.mps", "comment_end.lp", "star800.uai"])
def test_a_compressed_file_gives_the_plain_ones_answer(run, tmp_path, name, suffix, module):
    packed, data = tmp_path / (name + suffix), module.compress((FILES / name).read_bytes())
    packed.write_bytes(data)
    assert run("solve", packed) == run("solve", FILES / name)
    for damaged in (data[:-9], data[:20] + bytes(30) + data[50:], b"NAME plain text, misnamed"):
        packed.write_bytes(damaged)
        assert f"{name}{suffix}: cannot be unpacked" in run("solve", packed)[2]


def test_evidence_beside_a_model_is_used_and_named(run):
    model, evidence = FILES / "rain.uai", FILES / "rain.uai.evid"
    assert run("solve", model)[1].endswith(f"solution: 1 1\nevidence: {evidence}\n")
    assert json.loads(run("solve", model, "--json")[1])["evidence"] == str(evidence)
    assert run("solve", model, "--no-evidence")[1].endswith("solution: 0 0\n")


def test_named_evidence_goes_first_and_is_for_graphical_models_alone(run, tmp_path):
    (dry := tmp_path / "dry.txt").write_text("2 0 0 1 1")
    assert "solution: 0 1\n" in run("solve", FILES / "rain.uai", "--evidence", dry)[1]
    assert "takes no --evidence" in run("solve", FILES / "objname.mps", "--evidence", dry)[2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("value  6", "value  six", "line 10: 'six' is not a number"),
        ("value  6", "valu  6", "line 10: the row valu is not declared"),
        (" L  weight", " X  weight", "line 6: a row needs a type"),
        ("BV B  lamp", "BV B  lamb", "line 23: a bound needs a column"),
        ("RHS\n", "QUADOBJ\n", "line 17: 'QUADOBJ' is no section"),
        ("ROWS\n", "OBJNAME weight\nROWS\n", "line 4: OBJNAME must name an N row, not 'weight'"),
        ("ROWS\n", "OBJNAME\nROWS\n", "line 4: OBJNAME must name an N row"),
        ("RHS\n", "OBJNAME value\nRHS\n", "line 17: OBJNAME may stand once, before ROWS"),
        ("ENDATA\n", "", "without ENDATA"),
    ],
)
def test_a_fault_is_named_with_its_line(solve, old, new, message):
    assert message in solve(KNAPSACK.replace(old, new))


@needs_data
@SOLVERS
@pytest.mark.parametrize(("name", "optimum"), [("p0033", 3089), ("stein27", 18)])
def test_known_optima_are_proved(run, solver, name, optimum):
    _, out, _ = run("solve", DATA / "solver" / "mps" / f"{name}.mps", "--solver", solver)
    assert out.startswith(f"status: optimal\nobjective: {optimum}\n")


@needs_data
def test_balas_stops_at_a_time_limit(run):
    path = DATA / "solver" / "mps" / "p0282.mps"
    answer = json.loads(run("solve", path, "--solver", "balas", "--time-limit", 0.3, "--json")[1])
    assert answer["status"] == "time_limit"
    assert answer["bound"] <= 258411 <= (answer["objective"] or 258411)
