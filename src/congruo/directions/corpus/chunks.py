"""Cut a sentence of directions into clauses.

A general tagger misreads these texts: it takes imperatives for nouns and *left* for a verb. So
the verbs come from the domain's own small lexicon, and a word counts as one by its neighbours.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_VERBS = """walk go head continue proceed travel follow stay keep turn take make cross stop start
    begin pass reach hit get come arrive see find notice stand face be""".split()
_IRREGULAR = {"stop": "stopping", "get": "getting", "hit": "hitting", "begin": "beginning"}
_IRREGULAR |= {"see": "seeing", "be": "being"}
_GERUNDS = {_IRREGULAR.get(v, v.removesuffix("e") + "ing"): v for v in _VERBS} | {
    "travelling": "travel"
}
_MOTION = ("walk", "go", "head", "travel")
_BEFORE_NOUN = frozenset(
    "a an the your this that short subway bus first next last of at to".split()
)
_AFTER_NOUN = frozenset("light lights sign signs street streets point".split())
_ADVERBS = frozenset(
    "just now also immediately eventually soon finally first next simply please".split()
)
_CONNECTIVES = frozenset("and then until when once after as while with but so before where".split())
_SPELLINGS = {
    "till": "until",
    "til": "until",
    "untill": "until",
    "thru": "through",
    "toward": "towards",
}
_SPELLINGS |= {"youll": "you will", "you'll": "you will", "youre": "you are", "you're": "you are"}
_SPELLINGS |= {"it's": "it is", "there's": "there is", "should": "will", "infront": "in front"}


class Chunk(NamedTuple):
    """A clause: what joins it, what stands before its verb, and what after."""

    connectives: list[str]
    fronted: list[str]
    subject: list[str]
    verb: str
    form: str
    rest: list[str]


def sentences(text: str) -> list[list[str]]:
    """Lower-case words and commas, sentence by sentence."""
    text = re.sub(r"\(.*?\)", " ", text.replace("’", "'"))
    text = re.sub(r"\b(St|Ave|[A-Z])\.(?=\s*(?:[a-z\d,]|[A-Z]\.|Mark|John))", r"\1 ", text)
    text = re.sub(r"\b(left|right)[- ]hand\b", r"\1", text.lower().replace(" on to ", " onto "))
    found = [re.findall(r"[\w&']+|,", part) for part in re.split(r"[.!?;]+", text)]
    return [
        " ".join(_SPELLINGS.get(word, word) for word in words).split() for words in found if words
    ]


def chunks(words: list[str]) -> list[Chunk]:
    """The clauses of one sentence."""
    verbs, position = [], 0
    while position < len(words):
        found = _verb_at(words, position)
        verbs += [(position, *found)] if found else []
        position += found[2] if found else 1
    result: list[Chunk] = []
    floor = 0
    for position, verb, form, width in verbs:
        start, connectives, fronted, subject, future = _opening(
            words, floor, position, verb, bool(result)
        )
        if result:
            result[-1].rest.extend(words[floor:start])
        if subject and form != "gerund":
            form = "future" if future else "present"
        result.append(Chunk(connectives, fronted, subject, verb, form, []))
        floor = position + width
    if result:
        result[-1].rest.extend(words[floor:])
    return [part for chunk in result for part in _with_split(chunk)]


def _verb_at(words: list[str], k: int) -> tuple[str, str, int] | None:
    word, before, after = words[k], words[k - 1] if k else "", "".join(words[k + 1 : k + 2])
    verb = "be" if word in ("is", "are") else _GERUNDS.get(word, word)
    nominal = (before in _BEFORE_NOUN and k > 1) or (
        after in _AFTER_NOUN and verb in ("stop", "start", "cross")
    )
    sided = word == "turn" and before in ("left", "right") and "a" in words[max(k - 3, 0) : k]
    past = word == "pass" and before in (
        *_MOTION,
        "forward",
        "straight",
        "walking",
        "going",
        "continue",
    )
    past = past or (word == "pass" and before.endswith(("east", "west", "north", "south")))
    if verb not in _VERBS or nominal or sided or past:
        return None
    form = "gerund" if word in _GERUNDS else "bare"
    if verb in ("keep", "continue", "start", "begin") and _GERUNDS.get(after) in _MOTION:
        return {"keep": f"keep {after}", "continue": verb}.get(verb, _GERUNDS[after]), form, 2
    if (verb, after) in (("start", "out"), ("start", "off")):
        return "start out", form, 2
    if (verb, after) == ("continue", "to") and "".join(words[k + 2 : k + 3]) in _MOTION:
        return verb, form, 3
    return verb, form, 1


def _opening(
    words: list[str], floor: int, verb_at: int, verb: str, follows: bool
) -> tuple[int, list[str], list[str], list[str], bool]:
    """Walk left from the verb: its auxiliary, its subject, fronted phrases, its connectives."""
    k, future, subject, connectives = verb_at, False, [], list[str]()
    while k > floor and words[k - 1] in (*_ADVERBS, "will", "then"):
        k, future = k - 1, future or words[k - 1] == "will"
        connectives += ["then"] * (words[k] == "then")
    if k > floor and words[k - 1] in ("you", "there", "it", "that", "which", "this"):
        subject = [words[k := k - 1]]
    elif verb == "be":
        marks = [m for m in range(floor, k) if words[m] in (",", "and", "until", "where", "when")]
        marks += [m - 2 for m in range(floor + 1, k) if words[m] == "destination" and follows]
        start = max(marks) + 1 if marks else k if follows else floor
        subject, k = words[start:k], start
    fronted: list[str] = []
    while k > floor and words[k - 1] in (*_CONNECTIVES, *_ADVERBS, ","):
        k -= 1
        connectives[:0] = [words[k]] * (words[k] in _CONNECTIVES)
    if not follows and k > floor:
        fronted, k = [word for word in words[floor:k] if word != ","], floor
        while fronted and fronted[0] in ("and", "then"):
            connectives.append(fronted.pop(0))
    return k, connectives, fronted, subject, future


def _with_split(chunk: Chunk) -> list[Chunk]:
    """*With the bank on your left* is a clause without a verb."""

    def verbless(words: list[str]) -> Chunk | None:
        side = next((k for k in range(2, len(words) - 2) if words[k + 2] in ("left", "right")), 0)
        return Chunk(["with"], [], words[1:side], "be", "none", words[side:]) if side else None

    if chunk.fronted[:1] == ["with"] and (state := verbless(chunk.fronted)):
        return [state, chunk._replace(fronted=[])]
    if "with" in chunk.rest and (state := verbless(chunk.rest[(k := chunk.rest.index("with")) :])):
        return [chunk._replace(rest=chunk.rest[:k]), state]
    return [chunk]
