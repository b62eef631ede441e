"""Read an integer linear program from a file, and solve it."""

from __future__ import annotations

import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import highspy
import numpy as np
from scipy.sparse import csc_array

from congruo.errors import InputError, require_choice
from congruo.solve.balas import balas
from congruo.solve.highs import Outcome, Program
from congruo.solve.mps import clean_mps
from congruo.solve.packed import read_unpacked, unpacked_name

SOLVERS = ("highs", "balas")
MAX_BALAS_CELLS = 10_000_000  # rows times columns


def solve_program(path: Path, solver: str, deadline: float) -> tuple[Outcome, list[str]]:
    """The outcome for an MPS or LP file, and the names of the variables."""
    require_choice("solver", solver, SOLVERS)
    program = _read(path)
    model = program.highs.getLp()
    names = list(model.col_names_)
    if solver == "highs":
        return program.solve(deadline), names
    return _by_balas(path, model, names, deadline), names


def _read(path: Path) -> Program:
    text, program = read_unpacked(path), Program()
    suffix = ".lp" if unpacked_name(path).suffix.lower() == ".lp" else ".mps"
    text = clean_mps(text, path) if suffix == ".mps" else _clean_lp(text, path)
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder) / f"program{suffix}").write_bytes(text.encode())
        if program.highs.readModel(str(copy)) == highspy.HighsStatus.kError:
            raise InputError(path, None, f"is no {suffix[1:].upper()} program that HiGHS can read")
    if not program.highs.getNumCol():
        raise InputError(path, None, "has no variables")
    if program.highs.getModel().hessian_.dim_:
        raise InputError(path, None, "has a quadratic objective; only linear programs are solved")
    return program


def _clean_lp(text: str, path: Path) -> str:
    """The program without its comments, which run from a backslash to the end of the line."""
    lines = [line.partition("\\")[0].strip() for line in text.splitlines()]
    filled = [(number, line) for number, line in enumerate(lines, 1) if line]
    if not filled:
        raise InputError(path, None, "is empty")
    if filled[-1][1].lower().split()[-1] == "end":
        return "\n".join([*lines, ""])
    for (_, before), (number, line) in pairwise(filled):
        if before.lower() == "end":
            raise InputError(path, number, f"{line[:30]!r} follows End; begin a comment with \\")
    raise InputError(path, len(lines), "does not close with End; is it cut off?")


def _by_balas(path: Path, model: Any, names: list[str], deadline: float) -> Outcome:
    shape = (model.num_row_, model.num_col_)
    if shape[0] * shape[1] > MAX_BALAS_CELLS:
        cause = f"has over {MAX_BALAS_CELLS:,} rows times columns; use --solver highs"
        raise InputError(path, None, cause)
    lower, upper = np.array(model.col_lower_), np.array(model.col_upper_)
    integer = [kind == highspy.HighsVarType.kInteger for kind in model.integrality_]
    binary = (lower > -1) & (upper < 2) & np.array(integer or False)
    if not binary.all():
        k = int(binary.argmin())
        kind = "an integer" if integer and integer[k] else "continuous"
        cause = f"is no 0-1 program: {names[k]} is {kind} from {lower[k]:g} to {upper[k]:g}"
        raise InputError(path, None, f"{cause}. --solver highs takes such programs")
    stored = model.a_matrix_
    matrix = csc_array((stored.value_, stored.index_, stored.start_), shape).toarray()
    fixed = np.flatnonzero((lower > 0) | (upper < 1))  # each becomes a row
    sign = -1 if model.sense_ == highspy.ObjSense.kMaximize else 1
    outcome = balas(
        sign * np.array(model.col_cost_, np.float64),
        np.vstack([matrix, np.arange(shape[1]) == fixed[:, None]]).astype(np.float64),
        np.concatenate([model.row_lower_, lower[fixed]]),
        np.concatenate([model.row_upper_, upper[fixed]]),
        deadline,
    )
    objective, bound = (
        None if value is None else sign * value + model.offset_ for value in outcome[2:]
    )
    return outcome._replace(objective=objective, bound=bound)
