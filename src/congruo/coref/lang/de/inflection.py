"""Put a German noun phrase into another case, and make it definite."""

from __future__ import annotations

import re
from collections.abc import Mapping

from congruo.coref.lang.syntax import Token

_CASES = ("Nom", "Acc", "Dat", "Gen")
# For each class of noun, the four cases.
_ARTICLES = {
    "Masc": "der den dem des",
    "Fem": "die die der der",
    "Neut": "das das dem des",
    "Plur": "die die den der",
}
_WEAK = {"Masc": "e en en en", "Fem": "e e en en", "Neut": "e e en en", "Plur": "en en en en"}
_STRONG = {"Masc": "er en em en", "Fem": "e e er er", "Neut": "es es em en", "Plur": "e e en er"}
_MEIN = {"Masc": "- en em es", "Fem": "e e er er", "Neut": "- - em es", "Plur": "e e en er"}
_ENDING = re.compile(r"e[mnrs]?$")
_POSSESSIVE = re.compile(r"(mein|dein|sein|ihr|unser|euer|eur)(e[mnrs]?)?", re.IGNORECASE)
_WEAK_NOUN = re.compile(
    r"(herr|mensch|nachbar|bauer|held|prinz|graf|fürst|bär|narr|hirt|pilot|architekt|kamerad"
    r"|soldat|kandidat|diplomat|demokrat|automat|planet|athlet|prophet|patriot|philosoph|elefant"
    r"|(?<=[^aeiou])ist|(?<=[^m])ent|(?<=...)ant|(?<![es])e)(e?n)?$"
)
_LIKE_ADJECTIVE = re.compile(
    r"(beamt|angestellt|abgeordnet|vorsitzend|reisend|verletzt|bekannt|verwandt|jugendlich|erwachsen"
    r"|gefangen|angeklagt|verdächtig|jährig|^deutsch|^alt|^klein|^fremd|^krank|^tot)e[mnrs]?$"
)


def possessive(name: str) -> str:
    """Annas, but Klaus' and Max'."""
    return name + ("'" if re.search(r"([sßxz]|ce)$", name.lower()) else "s")


def inflect(head: Token, forms: dict[Token, str], case: str) -> None:
    """Change the forms of a head and of the words that agree with it."""

    def pick(table: Mapping[str, str]) -> str:
        return table[kind].split()[_CASES.index(case)].strip("-")

    below = [child for child in head.children if child in forms]
    names = sorted([head, *(c for c in below if c.rel == "name")], key=lambda token: token.index)
    article = next((c for c in below if c.rel == "det"), None)
    owner = next((c for c in below if c.rel == "poss" and c.index < head.index), None)
    merged = any(child.tag == "APPRART" for child in head.children)  # im Haus
    if head.pos == "PRON":
        return
    if names[-1].pos == "PROPN" and not (article or owner or merged):
        _inflect_name(head, names, forms, case)
        return
    kind = "Plur" if head.morph.get("Number") == "Plur" else head.morph.get("Gender", "")
    kind = kind if kind in _ARTICLES else "Neut"
    endings = _WEAK
    if owner is not None:
        own = _POSSESSIVE.fullmatch(forms[owner])
        if own:
            stem = "eur" if own[1].lower().startswith("eu") else own[1]
            forms[owner] = (stem + pick(_MEIN)).replace("eur", "eur" if pick(_MEIN) else "euer")
        endings = _WEAK if own and pick(_MEIN) else _STRONG
    for adjective in (child for child in below if child.rel == "amod" and child.tag == "ADJA"):
        for word in (adjective, *(c for c in adjective.children if c.rel == "conj" and c in forms)):
            if not (forms[word][0].isupper() and forms[word].endswith("er")):  # Berliner
                forms[word] = _ENDING.sub(pick(endings), forms[word])
    if _LIKE_ADJECTIVE.search(head.lower):
        forms[head] = _ENDING.sub(pick(endings), forms[head])
    else:
        forms[head] = _noun(head, kind, case)
    if article is not None:
        forms[article] = pick(_ARTICLES)
    elif owner is None:
        start = min([head.index, *(c.left for c in below if c.rel not in ("cc", "case", "punct"))])
        first = next(token for token in forms if token.index >= start)
        if merged or kind != "Plur" or case == "Gen":
            forms[first] = f"{pick(_ARTICLES)} {forms[first]}"


def _inflect_name(head: Token, names: list[Token], forms: dict[Token, str], case: str) -> None:
    last = names[-1]
    if head.rel == "poss" and head.head and head.head.index > head.index:  # it is a genitive now
        name = forms[last]
        forms[last] = name[:-1] if name.endswith(("'", "’")) else re.sub(r"(?<![su])s$", "", name)
    if names[0].lower in ("herr", "herrn"):
        forms[names[0]] = "Herr" if case == "Nom" else "Herrn"
    if case == "Gen":
        forms[last] = possessive(forms[last])


def _noun(noun: Token, kind: str, case: str) -> str:
    form, lower = noun.form, noun.lower
    if kind == "Fem":
        return form
    if kind == "Plur":
        dative = noun.morph.get("Case") == "Dat" and lower.endswith(("ern", "eln"))
        if dative and not lower.endswith(("eltern", "schwestern", "bauern")):
            form = form[:-1]
        return form + "n" * (case == "Dat" and form.endswith(("e", "er", "el")))
    if (
        kind == "Masc"
        and (weak := _WEAK_NOUN.search(lower))
        and (not weak[2] or noun.lemma != lower)
    ):
        base = form[: weak.end(1)]
        ending = "n" if base.lower().endswith(("e", "herr", "nachbar", "bauer")) else "en"
        return base if case == "Nom" else base + ending
    if noun.morph.get("Case") in ("Gen", "Dat") and lower.startswith(noun.lemma):
        form = form[: len(noun.lemma)]  # des Hauses, im Hause
    if case != "Gen" or re.search(r"[^aeu]us$", form):
        return form
    one_syllable = len(re.findall("[aeiouäöüy]+", form.lower())) == 1 and form[-1] not in "aeiouy"
    return form + (
        "ses" if form.endswith("nis") else "es" if one_syllable or form[-1] in "sßxz" else "s"
    )
