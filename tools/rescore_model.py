"""Measure a model again after a change to the rules, and rewrite its card. The weights stay.

    python tools/rescore_model.py MODEL_FOLDER [--search]

The files to tune on, to score on and to describe it are those of the command in the card.
The thresholds stay too, unless --search is given: F1 is so flat around them that noise moves them.
"""

from __future__ import annotations

import shlex
import sys
from itertools import pairwise
from pathlib import Path

from congruo.coref.resolver import Resolver
from congruo.coref.scorers.model import CARD, load_model
from congruo.coref.training import bias, card
from congruo.coref.training.corpora import Corpus, offered_schemes
from congruo.coref.training.measuring import measure
from congruo.files import read_text
from congruo.formats.conllu import read_conllu

folder = Path(sys.argv[1])
model, old = load_model(folder), read_text(folder / CARD)
command = old.partition("```sh\n")[2].partition("\n")[0]
options = list(pairwise(shlex.split(command)))
description = next((read_text(path) for flag, path in options if flag == "--about"), None)

model.calibration = {}
model.schemes = offered_schemes(set(model.schemes.values()))
tuning, testing = (
    [
        (Corpus(Path(path), model.lang, scheme), read_conllu(path))
        for path, scheme in (value.split(",scheme=") for flag, value in options if flag == wanted)
    ]
    for wanted in ("--dev", "--test")
)
results = measure(model, tuning, testing, search="--search" in sys.argv)
probes = {"--gap": bias.gap_summary, "--winobias": bias.winobias_summary}
notes = [probes[flag](Resolver(model), Path(path)) for flag, path in options if flag in probes]
model.save(folder, card.write_card(folder.name, model, description, results, notes, command))
print(*(f"{result.name}: {result.f1:.1f}" for result in results), *notes, sep="\n")
