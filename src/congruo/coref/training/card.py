"""A model's card: what it learned from, how well it does, and how to make it again."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.scorers.model import Model
from congruo.coref.training.calibration import calibration_error
from congruo.coref.training.measuring import Result

_UNDESCRIBED = (
    "No licence is stated. That of the training data applies, and the lexicon is CC BY-SA 4.0."
)
_METHOD = """\
CoNLL F1 without singletons, from words and sentence breaks alone. The interval holds 95% of 1,000
resamplings of the documents. *Pronouns* is the share of third-person personal and possessive
pronouns whose nearest name or noun is a right one, of those that have one. The calibration error is
the mean gap between confidence and precision over ten equal groups of the model's links. A
network's threshold and calibration were set on these files, but for any marked †."""


def write_card(
    name: str,
    model: Model,
    description: str | None,
    results: Sequence[Result],
    bias: Sequence[str],
    command: str,
) -> str:
    """The card, in Markdown."""
    lines = [f"# congruo model `{name}`", "", (description or _UNDESCRIBED).strip(), ""]
    lines += ["## Data", "", "| File | Language | Scheme | Words | Share of each epoch |"]
    lines += ["|---|---|---|---:|---:|"]
    lines += [
        f"| {c['file']} | {c['lang']} | {c['scheme']} | {c['words']:,} | {c['share']:g} |"
        for c in model.training["corpora"]
    ]
    if model.encoder is not None:
        encoder = model.encoder
        how = f"with an adapter of rank {encoder.rank}" if encoder.rank else "unchanged"
        lines += ["", f"It reads the lowest {encoder.layers} layers of `{encoder.name}`, {how}."]
    borrowed = [
        f"`{scheme}` over `{base}`" for scheme, base in model.schemes.items() if scheme != base
    ]
    if borrowed:
        lines += ["", f"Schemes that are rules over a trained one: {', '.join(borrowed)}."]
    if results:
        lines += ["", "## Scores", ""]
        lines += [_METHOD, ""]
        if model.training.get("mentions") == "true":
            lines += ["The mentions of the gold chains were given.", ""]
        lines += [
            "| File | Scheme | Match | F1 | Interval | F1, exact | Pronouns | Calibration error |",
            "|---|---|---|---:|---|---:|---:|---:|",
        ]
        lines += [
            f"| {r.name}{' †' * (not r.tuned)} | {r.scheme} | {r.match} | {r.f1:.1f} | "
            f"{r.interval[0]:.1f}–{r.interval[1]:.1f} | {r.exact:.1f} | {r.pronouns:.1f} | "
            f"{calibration_error(r.links, model.calibration_for(r.scheme)):.3f} |"
            for r in results
        ]
    if bias:
        lines += ["", "## Gender bias", "", *(f"- {note}" for note in bias)]
    return "\n".join([*lines, "", "## Command", "", "```sh", command, "```", ""])
