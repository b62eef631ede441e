"""congruo experiment"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from congruo.errors import require_choice, require_extra
from congruo.files import check_writable

if TYPE_CHECKING:
    from congruo.experiments.reports import Report

app = typer.Typer(no_args_is_help=True, help="Run the papers' experiments on your data.")
Output = Annotated[Path, typer.Option("--output", "-o", help="The folder for the report.")]
Folds = Annotated[int, typer.Option(min=2, help="Folds of the cross-validation.")]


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


def _prepare(output: Path) -> None:
    require_extra("plots", "An experiment", "matplotlib")
    check_writable(output / "report.md", [])


def _finish(report: Report, output: Path) -> None:
    report.write(output)
    print(report)
    print(f"Wrote {output}")
