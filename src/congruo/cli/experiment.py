"""congruo experiment"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from congruo.errors import CongruoError, require_choice, require_extra
from congruo.files import check_writable
from congruo.formats.terminal import printable

if TYPE_CHECKING:
    from congruo.experiments.reports import Report

app = typer.Typer(no_args_is_help=True, help="Run the papers' experiments on your data.")
Output = Annotated[Path, typer.Option("--output", "-o", help="The folder for the report.")]
Folds = Annotated[int, typer.Option(min=2, help="Folds of the cross-validation.")]
Cascades = Annotated[int, typer.Option(min=1, help="How many orders of the cascade to try.")]


@app.command()
def coref(
    corpus: Annotated[Path, typer.Argument(help="A CorefUD file with several documents.")],
    output: Output = Path("experiment-coref"),
    lang: Annotated[str | None, typer.Option(help="de or en. Detected if not given.")] = None,
    scheme: Annotated[str, typer.Option(help="The scheme that the corpus follows.")] = "general",
    mentions: Annotated[str, typer.Option(help="all, true or both.")] = "both",
    folds: Folds = 5,
    k: Annotated[int, typer.Option("--k", min=1, help="Distances that the learner takes.")] = 1,
    time_limit: Annotated[float, typer.Option(help="Seconds of search for each text.")] = 5,
) -> None:
    """Klenner & Ailloud: Balas-First beside its baselines and the optimum."""
    _prepare(output)
    require_choice("mentions", mentions, ("all", "true", "both"))
    from congruo.cli.progress import progress
    from congruo.coref.training.corpora import Corpus, corpus_language
    from congruo.experiments.coref import run
    from congruo.experiments.coref_report import make_report

    data = Corpus(corpus, lang or corpus_language(corpus), scheme)
    settings = ("all", "true") if mentions == "both" else (mentions,)
    with progress() as report:
        results = run(data, settings, folds, k, time_limit, report)
    _finish(make_report(f"{data.name}, {folds} folds, k = {k}", results), output)


@app.command()
def joint(
    data: Annotated[Path, typer.Argument(help="A table (CSV, TSV, JSONL) or a CoNLL-U treebank.")],
    targets: Annotated[
        str, typer.Option(help="The tasks, with commas: columns, or UPOS and features.")
    ] = "",
    group: Annotated[
        str | None, typer.Option(help="A column whose equal values stay in one fold.")
    ] = None,
    ignore: Annotated[str, typer.Option(help="Columns that are no features, with commas.")] = "",
    output: Output = Path("experiment-joint"),
    folds: Folds = 5,
    cascades: Cascades = 4,
) -> None:
    """Marciniak & Strube: joint decisions beside isolated classifiers and cascades."""
    _prepare(output)
    from congruo.cli.progress import progress
    from congruo.experiments.datasets import from_table, from_treebank
    from congruo.experiments.joint import compare, make_report

    tasks, ignored = (
        [n.strip() for n in names.split(",") if n.strip()] for names in (targets, ignore)
    )
    if data.suffix.lower() != ".conllu":
        dataset = from_table(data, tasks, group, ignored)
    elif group or ignored:
        raise CongruoError(
            "--group and --ignore are for tables. A treebank's groups are sentences."
        )
    else:
        dataset = from_treebank(data, tasks)
    with progress() as report:
        comparison = compare(dataset, folds, cascades, report)
    _finish(make_report(data.name, comparison), output)


@app.command()
def directions(
    texts: Annotated[list[Path], typer.Argument(help="Files of RUN or Touchdown, in JSON Lines.")],
    output: Output = Path("experiment-directions"),
    folds: Folds = 5,
    cascades: Cascades = 3,
) -> None:
    """The eight tasks of generating directions. The folder also gets a model of all the texts."""
    _prepare(output)
    from congruo.cli.progress import progress
    from congruo.directions.corpus.derivation import derive, read_texts
    from congruo.experiments.directions import run

    routes = list(map(derive, read_texts(texts)))
    with progress() as report:
        result, model = run(routes, folds, cascades, report)
    model.save(output)
    _finish(result, output)


def _prepare(output: Path) -> None:
    require_extra("plots", "An experiment", "matplotlib")
    check_writable(output / "report.md", [])


def _finish(report: Report, output: Path) -> None:
    report.write(output)
    print(printable(str(report)))
    print(f"Wrote {output}")
