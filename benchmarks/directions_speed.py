"""From a router's response to text, after start-up, beside parsing its JSON.

python benchmarks/directions_speed.py RESPONSE.json...
"""

from __future__ import annotations

import json
import sys
from functools import partial
from pathlib import Path

from timing import medians

from congruo.directions import describe, word


def tell(text: str) -> list[str]:
    return word(describe(json.loads(text)))


rows = []
for path in map(Path, sys.argv[1:]):
    text = path.read_text(encoding="utf-8")
    rows.append((*medians(partial(tell, text), partial(json.loads, text), rounds=3), path.name))
seconds, parsing, name = max(rows)
print(f"slowest of {len(rows)}: {name}, {seconds:.2f} s, {seconds / parsing:.0f} times its parsing")
