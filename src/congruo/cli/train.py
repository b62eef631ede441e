"""congruo train"""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from congruo.errors import CongruoError, require_choice
from congruo.files import check_writable, read_text
from congruo.formats.conllu import read_conllu

_LARGEST_SIZE = 256


def train(
    corpora: Annotated[
        list[str],
        typer.Argument(
            help="CorefUD files. FILE,lang=en,scheme=gum,share=0.5 gives one its own language, "
            "scheme and share of each epoch; words=50000 takes a sample of it."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    lang: Annotated[
        str | None, typer.Option(help="de or en. By default that of the first corpus.")
    ] = None,
    scheme: Annotated[str, typer.Option(help="The scheme that the corpora follow.")] = "general",
    dev: Annotated[
        list[str] | None, typer.Option(help="FILE or FILE,scheme=S to tune on and score.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the corpora: 20, or 8 to adapt.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Fixes every random choice.")] = 0,
    about: Annotated[
        Path | None, typer.Option(help="Markdown for the card: purpose, licence, credits.")
    ] = None,
    networks: Annotated[
        int,
        typer.Option(
            min=1,
            help="Networks, with successive seeds, whose votes are averaged. "
            "With --from, the model's own stay as they are, and new ones join them.",
        ),
    ] = 1,
    gap: Annotated[Path | None, typer.Option(help="A GAP file to score, for the card.")] = None,
    winobias: Annotated[
        Path | None, typer.Option(help="WinoBias in CorefUD to score, for the card.")
    ] = None,
    preset: Annotated[
        str, typer.Option(help="network, or paper for Klenner & Ailloud's memory-based model.")
    ] = "network",
    mentions: Annotated[
        str, typer.Option(help="For the preset paper: all markables, or only true mentions.")
    ] = "all",
    k: Annotated[int, typer.Option("--k", min=1, help="For the preset paper: distances.")] = 1,
    encoder: Annotated[
        str | None,
        typer.Option(
            help="A RoBERTa-type encoder's hub name or folder, for an accurate model. "
            "NAME,layers=8 reads only its lowest layers; rank=16 trains it too, best on a GPU."
        ),
    ] = None,
    checkpoints: Annotated[
        Path | None, typer.Option(help="A folder for the run's state. A rerun goes on from there.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            help="A model to adapt, by name or folder, instead of a new one. "
            "MODEL,rank=16 trains its encoder too.",
        ),
    ] = None,
    test: Annotated[
        list[str] | None, typer.Option(help="Like --dev, but only scored: nothing is tuned on it.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(help="A better model, whose probabilities soften the labels.")
    ] = None,
) -> None:
    """Train a model on CorefUD files."""
    from congruo.cli.progress import progress
    from congruo.coref.resolver import Resolver
    from congruo.coref.scorers.model import check_replaceable, load_model
    from congruo.coref.training import bias, card, memory, run
    from congruo.coref.training.corpora import Corpus, corpus_language
    from congruo.coref.training.measuring import measure

    require_choice("preset", preset, ("network", "paper"))
    if (preset == "paper" and encoder) or (preset != "paper" and (mentions, k) != ("all", 1)):
        raise CongruoError("--mentions and --k go with --preset paper, and --encoder does not.")
    if start and (encoder or preset == "paper"):
        raise CongruoError("With --from, that model settles the encoder and the preset.")
    if teacher and preset == "paper":
        raise CongruoError("Only a network learns from a --teacher, and the preset paper has none.")
    sizes: dict[str, int] = {}
    if encoder:
        encoder, sizes = _with_sizes(encoder, "encoder", "layers", "rank")
    if start:
        start, sizes = _with_sizes(start, "model", "rank")
    base = load_model(start) if start else None
    lang = lang or (base.lang if base else None)
    check_replaceable(output)
    check_writable(output / "config.json", [])
    if checkpoints is not None:
        check_writable(checkpoints / "run.npz", [])
    for probe in filter(None, (gap, winobias)):
        read_text(probe)  # so that a fault shows before the training
    description = read_text(about) if about else None
    listed = []
    for spec in corpora:
        file, options = _split(spec, "corpus", "lang", "scheme", "share", "words")
        language = options.get("lang") or lang or corpus_language(Path(file))
        lang = lang or language
        try:
            amounts = {key: float(options[key]) for key in ("share", "words") if key in options}
        except ValueError:
            raise CongruoError(f"An amount in {spec} is not a number.") from None
        listed.append(Corpus(Path(file), language, options.get("scheme", scheme), **amounts))
    assert lang is not None
    tuning, testing = (
        [
            (Corpus(Path(path), lang, options.get("scheme", scheme)), read_conllu(path))
            for path, options in (_split(spec, "corpus", "scheme") for spec in specs or [])
        ]
        for specs in (dev, test)
    )
    epochs = epochs or (8 if base and networks == 1 else 20)
    tutor = load_model(teacher) if teacher else None
    recipe = run.Recipe(epochs, seed, encoder, networks, base, checkpoints, teacher=tutor, **sizes)
    with progress() as report:
        if preset == "paper":
            model = memory.train_memory(listed, lang, mentions, k, report)
        else:
            model = run.train(listed, lang, recipe, report)
    results = measure(model, tuning, testing)
    probes = ((bias.gap_summary, gap), (bias.winobias_summary, winobias))
    notes = [summary(Resolver(model), path) for summary, path in probes if path]
    name, command = output.resolve().name, shlex.join(["congruo", *sys.argv[1:]])
    model.save(output, card.write_card(name, model, description, results, notes, command))
    for result in results:
        print(f"{result.name}: CoNLL F1 {result.f1:.1f} ({result.match} match)")
    print(f"Wrote {output}")


def _with_sizes(spec: str, owner: str, *keys: str) -> tuple[str, dict[str, int]]:
    name, options = _split(spec, owner, *keys)
    for key, value in options.items():
        if not (value.isdecimal() and 0 < int(value) <= _LARGEST_SIZE):
            raise CongruoError(f"In {spec}, {key} is no whole number from 1 to {_LARGEST_SIZE}.")
    return name, {key: int(value) for key, value in options.items()}


def _split(spec: str, owner: str, *keys: str) -> tuple[str, dict[str, str]]:
    """FILE,key=value,... A comma that starts no option belongs to the file's name."""
    options = {}
    while not Path(spec).exists() and "," in spec and "=" in (last := spec.rpartition(","))[2]:
        key, _, value = last[2].partition("=")
        require_choice(f"{owner} option", key, keys)
        spec, options[key] = last[0], value
    return spec, options
