import json

import pytest
from support import DATA, needs_data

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
    ("old", "new", "message"),
    [
        ("value  6", "value  six", "line 10: 'six' is not a number"),
        ("value  6", "valu  6", "line 10: the row valu is not declared"),
        (" L  weight", " X  weight", "line 6: a row needs a type"),
        ("BV B  lamp", "BV B  lamb", "line 23: a bound needs a column"),
        ("RHS\n", "QUADOBJ\n", "line 17: 'QUADOBJ' is no section"),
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
