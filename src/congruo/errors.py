"""The errors that a user can cause and mend."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.util import find_spec


class CongruoError(ValueError):
    """Bad input, a bad option or a missing resource. The message gives the cause."""


class InputError(CongruoError):
    """A fault in a file, at a known line where there is one."""

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)

    def __str__(self) -> str:
        source, line, cause = self.args
        return f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}"


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Name the extra to install if one of its modules is missing."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise CongruoError(
            f"{purpose} needs {', '.join(missing)}. Install congruo with its extra `{extra}`: "
            f'in a clone, pip install ".[{extra}]"'
        )


def require_choice(what: str, value: object, choices: Iterable[str]) -> None:
    """Refuse a value that is not among the choices, and name those that are."""
    options = list(choices)
    if value not in options:
        raise CongruoError(f"Unknown {what} {value!r}. Choose from: {', '.join(options)}.")
