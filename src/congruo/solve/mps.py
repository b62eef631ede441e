"""Check an MPS file line by line. HiGHS skips what it does not understand, and names no line."""

from __future__ import annotations

import math

from congruo.errors import InputError

_SECTIONS = "NAME OBJSENSE OBJNAME ROWS COLUMNS RHS RANGES BOUNDS ENDATA".split()
_SENSES = ("MIN", "MAX", "MINIMIZE", "MAXIMIZE")
_FIXED_FIELDS = ((1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61))


def clean_mps(text: str, source: object) -> str:
    """The program in free format, with the objective as its only N row.

    In fixed format, a space in a name becomes an underscore.
    """
    try:
        return _Checker(source, fixed=False).clean(text)
    except InputError as error:
        try:
            return _Checker(source, fixed=True).clean(text)
        except InputError:
            raise error from None


class _Checker:
    def __init__(self, source: object, fixed: bool) -> None:
        self.source, self.fixed, self.section = source, fixed, ""
        self.rows: set[str] = set()
        self.columns: set[str] = set()
        self.column = ""  # the one being listed, with the rows that it has named
        self.named: set[str] = set()
        self.objective = ""  # the row that OBJNAME names, or else the first N row
        self.objective_line: int | None = None  # of OBJNAME
        self.free_rows: set[str] = set()  # all N rows

    def clean(self, text: str) -> str:
        lines = text.splitlines()
        kept = []
        for number, line in enumerate(lines, 1):
            fields = line.split()
            if not fields or fields[0].startswith("*"):
                continue
            try:
                kept.append(self._line(number, line, fields))
            except ValueError as error:
                raise InputError(self.source, number, str(error)) from None
            if self.section == "ENDATA":
                self._check_objective()
                return "\n".join([*filter(None, kept), ""])
        cause = "ends without ENDATA; is it cut off?" if kept else "is empty"
        raise InputError(self.source, len(lines) or None, cause)

    def _check_objective(self) -> None:
        if self.objective_line and self.objective not in self.free_rows:
            cause = f"OBJNAME must name an N row, not {self.objective!r}"
            raise InputError(self.source, self.objective_line, cause)

    def _line(self, number: int, line: str, fields: list[str]) -> str:
        """The line as HiGHS is to see it, or nothing."""
        word = fields[0].upper()
        if self.section == "OBJNAME" and not self.objective and (word != "ROWS" or line[0] == " "):
            self.objective = "_".join(fields)
            return ""
        # After ROWS, a longer line that begins with one of these words is data.
        titled = word in ("NAME", "OBJSENSE", "OBJNAME") and self.section not in _SECTIONS[3:]
        titled |= word in ("OBJSENSE", "OBJNAME") and len(fields) == 2
        if word in _SECTIONS and (len(fields) == 1 or titled):
            self.section = word
            if word == "OBJNAME":
                if self.rows or self.objective_line:
                    raise ValueError("OBJNAME may stand once, before ROWS")
                self.objective, self.objective_line = "_".join(fields[1:]), number
                return ""
            if word == "OBJSENSE" and len(fields) > 1:
                return f"OBJSENSE\n{self._line(number, ' ', fields[1:])}"
            return " ".join([word, *fields[1:2]])
        if self.section == "OBJSENSE" and word in _SENSES:
            return f"    {word[:3]}"
        if self.section not in _SECTIONS[3:] or len(fields) == 1:
            raise ValueError(f"{fields[0][:30]!r} is no section of a linear MPS program")
        if self.fixed:
            fields = ["_".join(line[a:b].split()) for a, b in _FIXED_FIELDS if line[a:b].strip()]
        check = {"ROWS": self._row, "COLUMNS": self._column, "BOUNDS": self._bound}
        checked = check.get(self.section, self._limits)(fields)
        return "    " + "  ".join(checked) if checked else ""

    def _row(self, fields: list[str]) -> list[str]:
        if len(fields) != 2 or fields[0].upper() not in ("N", "L", "G", "E"):
            raise ValueError("a row needs a type (N, L, G or E) and a name")
        if fields[1] in self.rows:
            raise ValueError(f"the row {fields[1]} is declared twice")
        self.rows.add(fields[1])
        if fields[0].upper() == "N":
            self.free_rows.add(fields[1])
            if not self.objective and self.objective_line is None:
                self.objective = fields[1]
        return [] if self._is_unused(fields[1]) else [fields[0].upper(), fields[1]]

    def _is_unused(self, row: str) -> bool:
        return row in self.free_rows and row != self.objective

    def _used(self, entries: list[str]) -> list[str]:
        pairs = zip(entries[::2], entries[1::2], strict=True)
        return [field for pair in pairs if not self._is_unused(pair[0]) for field in pair]

    def _column(self, fields: list[str]) -> list[str]:
        if fields[1:2] == ["'MARKER'"] and fields[2:] in (["'INTORG'"], ["'INTEND'"]):
            return fields
        if fields[0] != self.column:
            if fields[0] in self.columns:
                raise ValueError(f"the entries of the column {fields[0]} must stand together")
            self.column, self.named = fields[0], set()
            self.columns.add(self.column)
        entries = self._entries(fields[1:])
        for row in entries[::2]:
            if row in self.named:
                raise ValueError(f"the column {self.column} has two entries for the row {row}")
            self.named.add(row)
        # A column that only unused rows have needs a zero entry, to stay in the program.
        return [fields[0], *(self._used(entries) or [self.objective, "0"])]

    def _limits(self, fields: list[str]) -> list[str]:
        entries = self._used(self._entries(fields[len(fields) % 2 :]))
        return [f"{self.section}_SET", *entries] if entries else []

    def _entries(self, fields: list[str]) -> list[str]:
        if len(fields) not in (2, 4):
            raise ValueError("expected a name, then one or two rows with a number each")
        for row in fields[::2]:
            if row not in self.rows:
                raise ValueError(f"the row {row} is not declared under ROWS")
        return [_number(field) if k % 2 else field for k, field in enumerate(fields)]

    def _bound(self, fields: list[str]) -> list[str]:
        kind = fields[0].upper()
        valued = kind in ("LO", "UP", "FX", "LI", "UI", "SC", "SI")
        if not valued and kind not in ("FR", "MI", "PL", "BV"):
            raise ValueError(f"{fields[0]} is no type of bound")
        rest = fields[2:] if len(fields) > 2 + valued else fields[1:]
        if len(rest) < 1 + valued or rest[0] not in self.columns:
            raise ValueError(
                "a bound needs a column that COLUMNS lists" + valued * ", and a number"
            )
        return [kind, "BOUND_SET", rest[0], *map(_number, rest[1 : 1 + valued])]


def _number(field: str) -> str:
    try:
        value = float(field.lower().replace("d", "e"))  # Fortran writes 1D3
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise ValueError(f"{field[:30]!r} is not a number")
    return repr(value)
