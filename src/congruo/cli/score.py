"""congruo score"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from congruo.errors import InputError
from congruo.formats.conllu import read_conllu

_TITLES = {
    "muc": "MUC",
    "bcub": "B3",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "lea": "LEA",
    "blanc": "BLANC",
}


def score(
    key: Annotated[Path, typer.Argument(help="The right answer, in CorefUD CoNLL-U.")],
    response: Annotated[Path, typer.Argument(help="A system's answer on the same words.")],
    match: Annotated[str, typer.Option(help="head, partial or exact.")] = "head",
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Count entities of one mention too.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print recall, precision and F1 from 0 to 1, as JSON.")
    ] = False,
) -> None:
    """Score a response against a key."""
    from congruo.metrics import scoring

    wanted, given = read_conllu(key), read_conllu(response)
    for path, documents in ((key, wanted), (response, given)):
        if not documents and (wanted or given):
            raise InputError(path, None, "has no sentences")
    scores = scoring.score(wanted, given, match, singletons)
    conll = scores.pop("conll").f1
    if as_json:
        print(json.dumps({"match": match, "singletons": singletons, **scores, "conll": conll}))
        return
    print(f"{match} match, {'with' if singletons else 'without'} singletons")
    print(f"{'':8}{'recall':>10}{'precision':>10}{'F1':>10}")
    for name, values in scores.items():
        print(f"{_TITLES[name]:8}" + "".join(f"{100 * value:10.2f}" for value in values))
    print(f"{'CoNLL':8}{100 * conll:30.2f}")
