"""The tables and figures of Klenner & Ailloud, from the results of their experiments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from congruo.experiments.coref import Counts, Text
from congruo.experiments.reports import Report, difference, table
from congruo.metrics.bootstrap import interval
from congruo.metrics.scoring import summarise

_TITLES = {"closure": "merged classifier output", "linear": "linear order", "first": "Balas-First"}
_TITLES |= {"refined": "refined", "optimal": "optimal", "gold": "gold links forced"}
_MEASURES = {"ecm": "ceafm", "conll": "conll"}
_FEWEST_TEXTS = 3  # behind a point of Figure 4


def make_report(title: str, settings: Mapping[str, Sequence[Text]]) -> Report:
    """A section for each setting."""
    results = {setting: _summary(texts) for setting, texts in settings.items()}
    paragraphs = [
        f"# {title}",
        "Scores are in percent, without singletons; ECM is mention-based CEAF. Differences are "
        "from Balas-First, with paired 95% bootstrap intervals over documents.",
    ]
    for setting, summary in results.items():
        systems = summary["systems"]
        paragraphs += [
            f"## {setting.capitalize()} mentions",
            "Tables 2 and 3, the local search, the optimum, and the experiment of section 7:",
            _table({_TITLES[name]: systems[name] for name in _TITLES}),
            _optimality(summary),
            "Balas-First without one constraint:",
            _table({name: row for name, row in systems.items() if name not in _TITLES}),
        ]
    pictures = {"figure-3.png": _figure_3(results), "figure-4.png": _figure_4(results)}
    return Report(paragraphs, results, pictures)


def _f1(counts: Counts, measure: str = "ceafm") -> float:
    return summarise([counts])[measure].f1


def _summary(texts: Sequence[Text]) -> dict[str, Any]:
    systems: dict[str, dict[str, Any]] = {}
    for name in texts[0].counts:
        paired = np.array([[text.counts[name], text.counts["first"]] for text in texts])
        scores = summarise(paired[:, 0])
        systems[name] = {key: scores[measure]._asdict() for key, measure in _MEASURES.items()}
        for key, measure in _MEASURES.items():

            def gap(rows: Counts, measure: str = measure) -> float:
                ours, first = rows.sum(axis=0)
                return _f1(ours, measure) - _f1(first, measure)

            systems[name][key]["difference"] = [gap(paired), *interval(paired, gap)]
    gains = [[_f1(step) - _f1(t.counts["first"]) for step in t.steps] for t in texts if t.steps]
    final = np.array([steps[-1] for steps in gains])
    extra = np.array([text.costs["gold"] - text.costs["first"] for text in texts])
    return {
        "systems": systems,
        "texts": len(texts),
        "first_is_optimal": sum(text.proven and not text.steps for text in texts),
        "unproven": sum(not text.proven for text in texts),
        **_refinement(texts),
        "gains": gains,
        "mean_gain": [final.mean(), *interval(final, np.mean)] if gains else None,
        "gold_costs_more": int((extra > 1e-9).sum()),
        "gold_costs_less": int((extra < -1e-9).sum()),
    }


def _refinement(texts: Sequence[Text]) -> dict[str, Any]:
    """How near the local search comes to the optimum, in the texts where that is known."""
    proven = [text.costs for text in texts if text.proven]
    gap = sum(costs["first"] - costs["optimal"] for costs in proven)
    closed = sum(costs["first"] - costs["refined"] for costs in proven)
    return {
        "refined_is_optimal": sum(abs(c["refined"] - c["optimal"]) < 1e-7 for c in proven),
        "gap_closed": closed / gap if gap > 1e-7 else None,
    }


def _table(systems: Mapping[str, Any]) -> str:
    rows = []
    for name, system in systems.items():
        ecm, conll = system["ecm"], system["conll"]
        shares = (ecm["precision"], ecm["recall"], ecm["f1"], conll["f1"])
        gaps = (difference(*m["difference"]) if any(m["difference"]) else "" for m in (ecm, conll))
        rows.append([name, *(f"{100 * share:.2f}" for share in shares), *gaps])
    return table(["", "ECM P", "ECM R", "ECM F", "CoNLL F1", "ECM F ±", "CoNLL F1 ±"], rows)


def _optimality(summary: Mapping[str, Any]) -> str:
    texts, optimal = summary["texts"], summary["first_is_optimal"]
    lines = [
        f"Balas-First is proved optimal in {optimal} of {texts} texts ({optimal / texts:.0%}).",
        f"The time limit stopped the search in {summary['unproven']}.",
    ]
    if summary["gains"]:
        lines.append(
            f"In the {len(summary['gains'])} texts with a better solution, the best one changes "
            f"ECM F by {difference(*summary['mean_gain'])} on average."
        )
    lines.append(
        f"The decoder refined reaches the proved optimum in {summary['refined_is_optimal']} texts."
    )
    if summary["gap_closed"] is not None:
        lines.append(
            f"It saves {summary['gap_closed']:.1%} of what Balas-First costs beyond the optimum."
        )
    more, less = summary["gold_costs_more"], summary["gold_costs_less"]
    lines.append(
        f"Forcing the gold links costs more than Balas-First in {more} texts, less in {less} and "
        f"the same in {texts - more - less}."
    )
    return "\n".join(lines)


def _panels(results: Mapping[str, Any], title: str, x: str) -> tuple[Figure, Any]:
    figure = Figure(figsize=(4.5 * len(results), 3.2), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, len(results), squeeze=False)[0]
    for panel, setting in zip(panels, results, strict=True):
        panel.set(title=f"{setting} mentions", xlabel=x, ylabel="change in ECM F, points")
        panel.axhline(0, color="black", linewidth=0.8)
        panel.xaxis.get_major_locator().set_params(integer=True)
    return figure, zip(panels, results.values(), strict=True)


def _figure_3(results: Mapping[str, Any]) -> Figure:
    figure, panels = _panels(results, "The optimum or Balas-First?", "texts with a better solution")
    for panel, summary in panels:
        gains = sorted(100 * steps[-1] for steps in summary["gains"])
        colours = ["tab:blue" if gain > 0 else "tab:orange" for gain in gains]
        panel.bar(range(1, len(gains) + 1), gains, color=colours or None)
    return figure


def _figure_4(results: Mapping[str, Any]) -> Figure:
    figure, panels = _panels(results, "On the way to the optimum", "n-th better solution")
    for panel, summary in panels:
        longest = max(map(len, summary["gains"]), default=0)
        nth = [[100 * g[n] for g in summary["gains"] if len(g) > n] for n in range(longest)]
        nth = [gains for gains in nth if len(gains) >= _FEWEST_TEXTS]
        errors = [np.std(gains, ddof=1) / np.sqrt(len(gains)) for gains in nth]
        means = [np.mean(gains) for gains in nth]
        panel.errorbar(range(1, len(nth) + 1), means, errors, marker="o", capsize=2)
        panel.set_ylabel("mean change ± standard error")
    return figure
