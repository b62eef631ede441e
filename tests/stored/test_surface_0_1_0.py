"""Every call that release 0.1.0 took is still taken."""

import json
from itertools import takewhile
from pathlib import Path

import pytest
from surface import surface

from congruo.coref.rules.schemes import SCHEMES
from congruo.formats.sources import INPUT_FORMATS
from congruo.integrations.outputs import OUTPUT_FORMATS
from congruo.solve.partition import DECODERS

RELEASED = json.loads((Path(__file__).parent / "0.1.0" / "surface.json").read_text())
NEW_DEFAULTS = {
    "congruo.JointClassifier": ["separation"],  # "frequency" is still a choice
    "$ congruo resolve": ["--min-confidence"],  # still 0 for links; rewriting has its own
    "$ congruo train": ["--epochs"],  # still 20; --from has its own
}


def breaks(old, new):
    """The parameters that a call of the old signature would trip over."""

    def defaults(listed):
        return dict(item.partition("=")[::2] for item in listed if item != "*")

    was, now = defaults(old), defaults(new)
    by_place = [list(defaults(takewhile("*".__ne__, listed))) for listed in (old, new)]
    moved = [name for k, name in enumerate(by_place[0]) if by_place[1][k : k + 1] != [name]]
    changed = [name for name in was if name not in now or was[name] not in ("", now[name])]
    required = [name for name in now if name not in was and not now[name] and name[0] != "*"]
    return sorted({*moved, *changed, *required})


@pytest.mark.parametrize(
    ("new", "broken"),
    [
        ("a=0 b=1 d=3 * e=4 c=2 **more", ""),
        ("a b=1 c=2", ""),
        ("a d=3 b=1 * c=2", "b"),
        ("a * b=1 c=2", "b"),
        ("a b * c=3", "b c"),
        ("a b=1 * d", "c d"),
    ],
)
def test_the_comparison_allows_additions_and_nothing_else(new, broken):
    assert breaks("a b=1 * c=2".split(), new.split()) == broken.split()


def test_names_parameters_defaults_and_flags_stand():
    today = surface()
    assert [name for name in RELEASED if name not in today] == []
    found = {name: breaks(old, today[name]) for name, old in RELEASED.items() if old}
    assert {name: broken for name, broken in found.items() if broken} == NEW_DEFAULTS


@pytest.mark.parametrize(
    ("choices", "released"),
    [
        (SCHEMES, "general gum ontonotes litbank pcc gerdracor"),
        (DECODERS, "first linear closure optimal ilp ilp-full"),
        (INPUT_FORMATS, "text conllu conll2012 json csv parquet"),
        (OUTPUT_FORMATS, "text json conllu conll2012 jsonlines html csv parquet brat"),
        (OUTPUT_FORMATS, "resolved resolved-json"),
    ],
)
def test_the_values_of_options_stand(choices, released):
    assert set(choices) >= set(released.split())
