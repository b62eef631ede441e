"""Fill a clause tree: inflect its verb, and put each argument in its slot."""

from __future__ import annotations

import re

from congruo.directions.grammar import CLAUSE_TREES
from congruo.directions.meaning import ARGUMENTS, Unit, Wording

_WALKING = {"cycling": "ride", "driving": "drive", None: "go"}
_DOUBLED = frozenset({"stop", "get", "hit", "begin"})
_PLACED = re.compile(
    r"(in|at|on|near|by|outside|inside|opposite|behind|beside|next to|under|from) "
)


def clause(unit: Unit, wording: Wording, mode: str | None, opens: bool = True) -> str:
    """The clause in lower case, without its connective. It `opens` a sentence, or goes on one."""
    slots = CLAUSE_TREES[f"{unit.frame}.{wording.verb}"].slots
    phrases = {
        role: _phrase(
            role, " ".join(value.split()), wording.types.get(role) or slots.get(role, [""])[0]
        )
        for role, value in unit.arguments.items()
    }
    order = list(wording.order) or [
        "verb",
        *sorted(phrases, key=lambda r: default_place(unit, wording, r)),
    ]
    subject = "you"
    if unit.frame == "lie":
        subject = "there" if wording.verb == "there be" else phrases.pop("landmark")
    verb = _verb(wording, mode, unit.frame == "lie")
    if unit.frame == "reverse":
        side = unit.arguments.get("direction")
        verb += f" a {side} U-turn" if side in ("left", "right") else " a U-turn"
        if side in ("left", "right"):
            del phrases["direction"]
        elif side:
            phrases["direction"] = f"to the {side}"
    phrases["verb"] = (
        f"{subject} {verb}".strip() if wording.form == "none" or wording.subject == "yes" else verb
    )
    parts = [phrases[role] for role in order if role in phrases]
    fronted = sum(role in phrases for role in order[: order.index("verb")])
    comma = " " if order[0] == "after" and not opens else ", "
    return comma.join(filter(None, [" ".join(parts[:fronted]), " ".join(parts[fronted:])]))


def default_place(unit: Unit, wording: Wording, role: str) -> tuple[bool, int]:
    """Sorts what completes the verb first, and the rest in the usual order."""
    slots = CLAUSE_TREES[f"{unit.frame}.{wording.verb}"].slots
    kind = wording.types.get(role) or slots.get(role, [""])[0]
    completes = (kind == "np" and role != "distance") or (
        role == "landmark" and unit.frame != "move"
    )
    return not completes, ARGUMENTS.index(role)


def _verb(wording: Wording, mode: str | None, third_person: bool) -> str:
    verb = wording.verb.removeprefix("there ")
    if mode != "walking":
        verb = verb.replace("walking", _gerund(_WALKING[mode])).replace("walk", _WALKING[mode])
    if wording.form == "gerund":
        first, space, rest = verb.partition(" ")
        return _gerund(first) + space + rest
    if wording.form == "present" and verb == "be":
        return "is" if third_person else "are"
    return {"future": f"will {verb}", "none": ""}.get(wording.form, verb)


def _gerund(verb: str) -> str:
    stem = verb + verb[-1] if verb in _DOUBLED else re.sub(r"(?<=.[^e])e$", "", verb)
    return f"{stem}ing"


def _phrase(role: str, value: str, kind: str) -> str:
    if role == "place":
        return value if _PLACED.match(value) else f"at {value}"
    if role == "note" or (role == "path" and value.startswith("to stay on ")):
        return value
    if role == "side":
        return "in front of you" if value == "ahead" else f"{kind} your {value}"
    if role == "direction":
        adverbial = re.sub(r"^(slight|sharp) ", r"\1ly ", value)
        degree, _, side = adverbial.rpartition(" ")
        return {"np": f"a {value}", "to": f"{degree} to the {side}".strip()}.get(kind, adverbial)
    return value if kind == "np" else f"{kind or role} {value}"
