"""The errors that a user can cause and mend, and the warnings that a user should see."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any


class CongruoError(ValueError):
    """Bad input, a bad option or a missing resource. The message gives the cause."""


class InputError(CongruoError):
    """A fault in a file, at a known line where there is one."""

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)

    def __str__(self) -> str:
        source, line, cause = self.args
        return f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}"


class Occupied(InputError):
    """An output's name is taken by a file that must not be replaced."""


class CongruoWarning(UserWarning):
    """The work goes on, but its result may not be what the user meant."""


def warn(message: str) -> None:
    """Issue a `CongruoWarning`."""
    warnings.warn(message, CongruoWarning, stacklevel=3)


@contextmanager
def warnings_to(receive: Callable[[str], None]) -> Iterator[None]:
    """Hand over the message of each `CongruoWarning`. Other warnings are shown as usual."""
    with warnings.catch_warnings():
        usual = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
            if issubclass(category, CongruoWarning):
                receive(str(message))
            else:
                usual(message, category, *place)

        warnings.simplefilter("always", CongruoWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        yield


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
