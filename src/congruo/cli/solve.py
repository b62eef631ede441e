"""congruo solve"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from congruo.errors import CongruoError, InputError
from congruo.formats.terminal import printable


def solve(
    file: Annotated[
        Path,
        typer.Argument(help="A program (.mps, .lp) or a graphical model (.uai), also compressed."),
    ],
    solver: Annotated[
        str | None, typer.Option(help="highs or balas for a program; highs or elimination for UAI.")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(help="Seconds after which the best so far is reported.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    evidence: Annotated[
        Path | None,
        typer.Option(help="Observed variables of a UAI model; by default a .evid file beside it."),
    ] = None,
    no_evidence: Annotated[
        bool, typer.Option("--no-evidence", help="Ignore a .evid file beside the model.")
    ] = False,
) -> None:
    """Solve a 0-1 program, or find the likeliest labelling of a graphical model."""
    from congruo.solve.deadlines import deadline_after
    from congruo.solve.packed import unpacked_name
    from congruo.solve.programs import solve_program
    from congruo.solve.uai import evidence_beside, solve_uai

    deadline = deadline_after(time_limit)
    is_uai = unpacked_name(file).suffix.lower() == ".uai"
    if evidence and no_evidence:
        raise CongruoError("Give --evidence or --no-evidence, not both.")
    if evidence and not is_uai:
        raise InputError(file, None, "is no UAI model (.uai), so it takes no --evidence")
    solution: Any
    if is_uai:
        evidence = None if no_evidence else evidence or evidence_beside(file)
        outcome = solve_uai(file, solver or "auto", deadline, evidence)
        solution = None if outcome.values is None else outcome.values.tolist()
    else:
        outcome, names = solve_program(file, solver or "highs", deadline)
        values = () if outcome.values is None else map(_tidy, outcome.values.tolist())
        solution = dict(zip(names, values, strict=False)) or None
    figures = {"objective": _tidy(outcome.objective), "bound": _tidy(outcome.bound)}
    if as_json:
        answer = {"version": 1, "status": outcome.status, **figures, "solution": solution}
        print(json.dumps(answer | {"evidence": str(evidence)} if evidence else answer))
        return
    print(f"status: {outcome.status.replace('_', ' ')}")
    for name, figure in figures.items():
        if figure is not None and (name == "objective" or outcome.status != "optimal"):
            print(f"{name}: {figure}")
    if isinstance(solution, list):
        print("solution:", *solution)
    elif solution is not None:
        listed = [f"{name}={value}" for name, value in solution.items() if value]
        print("solution:", printable(" ".join(listed)) or "all 0")
    if evidence:
        print("evidence:", printable(str(evidence)))


def _tidy(value: float | None) -> float | None:
    """Drop the solver's rounding noise."""
    if value is None:
        return None
    return round(value) if abs(value - round(value)) < 1e-9 * min(abs(value) + 1, 1e3) else value
