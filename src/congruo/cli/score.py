"""congruo score"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from congruo.errors import InputError, warn
from congruo.formats.annotated import read_key, read_response
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import key_entities, to_document
from congruo.formats.trees import Trees

_COLUMNS = ("anaphors", "undetected", "missed", "spurious", "wrong")
_TITLES = {
    "muc": "MUC",
    "bcub": "B3",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "lea": "LEA",
    "blanc": "BLANC",
}


def score(
    key: Annotated[
        Path, typer.Argument(help="The right answer, in CoNLL-U, CoNLL-2012 or jsonlines.")
    ],
    response: Annotated[Path, typer.Argument(help="A system's answer on the same words.")],
    match: Annotated[str, typer.Option(help="head, partial or exact.")] = "head",
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Count entities of one mention too.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print recall, precision and F1 from 0 to 1, as JSON.")
    ] = False,
    errors: Annotated[
        bool,
        typer.Option("--errors", help="Also count missed and wrong links by kind and distance."),
    ] = False,
) -> None:
    """Score a response against a key."""
    from congruo.metrics import scoring

    wanted, given = read_key(key), read_response(response)
    for path, documents in ((key, wanted), (response, given)):
        if not documents and (wanted or given):
            raise InputError(path, None, "has no sentences")
    scores = scoring.score(wanted, given, match, singletons)
    _warn_of_missing_heads(wanted, given, match)
    conll = scores.pop("conll").f1
    table = _errors(scoring.paired(wanted, given)) if errors else None
    if as_json:
        record = {"match": match, "singletons": singletons, **scores, "conll": conll}
        print(json.dumps(record | ({"errors": table} if table else {})))
        return
    print(f"{match} match, {'with' if singletons else 'without'} singletons")
    print(f"{'':8}{'recall':>10}{'precision':>10}{'F1':>10}")
    for name, values in scores.items():
        print(f"{_TITLES[name]:8}" + "".join(f"{100 * value:10.2f}" for value in values))
    print(f"{'CoNLL':8}{100 * conll:30.2f}")
    if table:
        print(f"\n{'':16}" + "".join(f"{column:>11}" for column in _COLUMNS))
        for row, counts in table.items():
            print(f"{row:16}" + "".join(f"{count:11}" for count in counts.values()))


def _warn_of_missing_heads(
    key: Sequence[ConlluDocument], response: Sequence[ConlluDocument], match: str
) -> None:
    if match == "exact" or any(Trees(document).present for document in key):
        return
    for documents in (key, response) if match == "head" else (key,):
        phrases = [span for d in documents for span in d.spans if len(span.nodes) > 1]
        if phrases and all(span.head in (None, span.nodes[0]) for span in phrases):
            cause = "seems to have no heads, so each mention's first word stands in"
            warn(f"{documents[0].source} {cause}; --match exact needs none")
            return


def _errors(pairs: Iterable[tuple[ConlluDocument, ConlluDocument]]) -> dict[str, dict[str, int]]:
    from congruo.coref.lang import LANGUAGES
    from congruo.coref.lang.detection import detect_language
    from congruo.metrics.errors import DISTANCES, KINDS, tally

    counts: Counter[tuple[str, str]] = Counter()
    for key, response in pairs:
        document = to_document(key)
        kinds = LANGUAGES[detect_language(document.text)].word_kinds
        counts += tally(document, key_entities(key), key_entities(response), kinds)
    return {row: {column: counts[column, row] for column in _COLUMNS} for row in KINDS + DISTANCES}
