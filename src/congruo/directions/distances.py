"""Distances, rounded as people say them."""

from __future__ import annotations

_FRACTIONS = {
    1: "a quarter of a mile",
    2: "half a mile",
    3: "three quarters of a mile",
    4: "a mile",
}


def say_distance(metres: float, units: str, mode: str | None) -> str:
    """Two significant figures at most, and fewer where a person could not judge them."""
    if metres < 12:
        return (
            "a few steps"
            if mode == "walking"
            else "a few metres"
            if units == "metric"
            else "a few yards"
        )
    if units == "metric":
        rounded = _to(metres, 10 if metres < 200 else 50)
        return f"{rounded:g} metres" if rounded < 1000 else _long(metres / 1000, "kilometre")
    feet, miles = metres / 0.3048, metres / 1609.344
    if feet < 1100:
        return f"{_to(feet, 10 if feet < 100 else 50 if feet < 500 else 100):,g} feet"
    return _FRACTIONS.get(round(4 * miles)) or _long(miles, "mile")


def _long(amount: float, unit: str) -> str:
    rounded = _to(amount, 0.1 if amount < 3 else 0.5 if amount < 10 else 1 if amount < 100 else 10)
    return f"a {unit}" if rounded == 1 else f"{rounded:,g} {unit}s"


def _to(amount: float, step: float) -> float:
    return round(round(amount / step) * step, 1)
