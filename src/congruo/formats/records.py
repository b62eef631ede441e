"""Carry the other fields of an input's record over to the output."""

from __future__ import annotations

import base64
import datetime
import math
from collections.abc import Mapping
from typing import Any


def with_fields(record: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Both, as JSON's values. A field whose name the record has taken gets `input_` before it."""
    merged = dict(record)
    for name, value in fields.items():
        free = name
        while free in merged or (free != name and free in fields):
            free = f"input_{free}"
        merged[free] = _for_json(value)
    return merged


def _for_json(value: Any) -> Any:
    """Parquet has more types than JSON."""
    if isinstance(value, Mapping):
        return {str(key): _for_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(inner) for inner in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value if value is None or isinstance(value, str | int) else str(value)
