"""German articles, endings and noun forms. A `kind` is Masc, Fem, Neut or Plur."""

from __future__ import annotations

import re
from collections.abc import Mapping

from congruo.coref.lang.syntax import Token

CASES = ("Nom", "Acc", "Dat", "Gen")
Table = Mapping[tuple[str, str], str]  # by kind and case


def _table(**rows: str) -> Table:
    return {
        (kind, case): form.strip("-")
        for kind, row in rows.items()
        for case, form in zip(CASES, row.split(), strict=True)
    }


ARTICLES = _table(
    Masc="der den dem des", Fem="die die der der", Neut="das das dem des", Plur="die die den der"
)
WEAK = _table(Masc="e en en en", Fem="e e en en", Neut="e e en en", Plur="en en en en")
STRONG = _table(Masc="er en em en", Fem="e e er er", Neut="es es em en", Plur="e e en er")
MEIN = _table(Masc="- en em es", Fem="e e er er", Neut="- - em es", Plur="e e en er")
_DIESER = _table(Masc="er en em es", Fem="e e er er", Neut="es es em es", Plur="e e en er")
_ENDING = re.compile(r"e[mnrs]?$")
_POSSESSIVE = re.compile(r"(mein|dein|sein|ihr|unser|unsr|euer|eur)(e[mnrs]?|)")
_WEAK_NOUN = re.compile(
    r"(herr|mensch|nachbar|(?<![a-zäöüß]{4})bauer|held|prinz|graf|graph|fürst|bär|narr|hirt|pilot"
    r"|architekt|kamerad|soldat|kandidat|diplomat|krat|automat|planet|komet|athlet|prophet|patriot"
    r"|philosoph|elefant|naut|peut|nom|satellit|rebell|chirurg|monarch|zar|bursch|katholik|veteran|typ"
    r"|rekrut|bandit|favorit|parasit|jesuit|schiit|sunnit|idiot|despot|pirat|prälat|advokat|tyrann"
    r"|dämon|barbar|husar|kadett|poet|vagabund|doktorand|ochs|spatz|fink|bub|ungar"
    r"|(?<=[^aeiouzml])ist|(?<=[aeiou][ml])ist|(?<=[^m])ent|(?<=...)ant|(?<![es])e)(e?n)?$"
)
_NOT_WEAK = re.compile(r"(kontinent|akzent|orient|advent|konvent|^cent|see|käse|kaffee|ee)(e?n)?$")
_LIKE_ADJECTIVE = re.compile(
    r"(beamt|angestellt|abgeordnet|verletzt|bekannt|verwandt|jugendlich|erwachsen|gefangen|geliebt"
    r"|angeklagt|beklagt|beschuldigt|vorgesetzt|betroffen|beteiligt|delegiert|gesandt|gelehrt"
    r"|versichert|beschäftigt|verlobt|beauftragt|geistlich|freiwillig|verantwortlich|verdächtig"
    r"|jährig|ständig|heilig|arbeitslos|obdachlos|geflüchtet|(?:sitz|reis|ier|leb|bild|wes)end"
    r"|^(?:deutsch|alt|klein|fremd|krank|tot|grün|link|liberal|konservativ|arm))e[mnrs]?$"
)
_PLURAL_IN_N = re.compile(
    r"(eltern|vettern|bauern|bayern|muskeln|stacheln|or(en)|staaten|seen|betten|ohren|hemden|augen"
    r"|enden|interessen|schmerzen|strahlen|nerven|typen|insekten|herzen|ien|[ei]en|zinsen)$"
)


def possessive(name: str) -> str:
    """Annas, but Klaus' and Max'."""
    return name + ("'" if re.search(r"([sßxz]|ce)$", name.lower()) else "s")


def without_genitive(name: str) -> str:
    """The reverse."""
    return name[:-1] if name.endswith(("'", "’")) else re.sub(r"(?<!s)s$", "", name)


def possessive_ending(pronoun: Token) -> str | None:
    """The *em* of *seinem*. None if it is no possessive."""
    found = _POSSESSIVE.fullmatch(pronoun.lower)
    return found[2] if found else None


def possessive_pronoun(pronoun: Token, kind: str, case: str) -> str:
    """A possessive pronoun with another ending."""
    found, ending = _POSSESSIVE.fullmatch(pronoun.lower), MEIN[kind, case]
    assert found is not None
    stem = {"euer": "eur", "unsr": "unser"}.get(found[1], found[1])
    stem = stem.title() if stem == "ihr" and pronoun.form.istitle() else stem
    return "euer" if stem == "eur" and not ending else stem + ending


def with_ending(adjective: str, ending: str) -> str:
    return _ENDING.sub(ending, adjective)


def is_like_adjective(noun: Token) -> bool:
    """*Der Beamte*, but *ein Beamter*."""
    return noun.pos == "ADJ" or bool(_LIKE_ADJECTIVE.search(noun.lower))


def may_be_adjective(neuter: Token) -> bool:
    """*Das Neue* makes *des Neuen*, but *das Ende* makes *des Endes*."""
    plain = re.search(r"^ge|(ende|auge|interesse|erbe|ee|ie|gebäude|gelände)$", neuter.lower)
    return neuter.lower.endswith("e") and not plain and not is_like_adjective(neuter)


def readings(determiner: Token) -> list[tuple[str, str]]:
    """The kinds and cases that an article or a possessive can show."""
    form = determiner.lower
    if form in ARTICLES.values():
        return [key for key, article in ARTICLES.items() if article == form]
    if found := re.fullmatch(r"(k?ein|[mds]ein|ihr|unser|euer|eur)(e[mnrs]?|)", form):
        keys = [key for key, ending in MEIN.items() if ending == found[2]]
        return [key for key in keys if found[1] != "ein" or key[0] != "Plur"]
    return [key for key, ending in _DIESER.items() if form.endswith(ending)]


def kind_of(noun: Token) -> str:
    """The tagger's gender or plural, unless the determiner rules that out."""
    determiner = next((c for c in noun.children if c.tag in ("ART", "PPOSAT", "PDAT")), None)
    guesses = [_tagged_kind(word) for word in (noun, determiner) if word is not None]
    possible = [kind for kind, _ in readings(determiner)] if determiner else []
    if fused := next((c for c in noun.children if c.tag == "APPRART"), None):
        possible = {"r": ["Fem"], "s": ["Neut"]}.get(fused.lower[-1], ["Masc", "Neut"])
    fitting = [kind for kind in guesses if kind in (possible or ("Masc", "Fem", "Neut", "Plur"))]
    return (fitting or possible or ["Neut"])[0]


def _tagged_kind(word: Token) -> str:
    return "Plur" if word.morph.get("Number") == "Plur" else word.morph.get("Gender", "")


def noun(word: Token, kind: str, case: str) -> str:
    """A noun in another case."""
    form = word.form
    if kind == "Fem" or word.opaque or not form[-1].islower():
        return form
    if kind == "Plur":
        form = _plural(word)
        return form + "n" * (case == "Dat" and form.endswith(("e", "er", "el")))
    if kind == "Masc" and (stem := _weak_stem(word)):
        ending = "n" if stem.lower().endswith(("e", "herr", "nachbar", "bauer")) else "en"
        mixed = case == "Gen" and stem.lower().endswith(("name", "gedanke", "glaube", "wille"))
        return stem if case == "Nom" else stem + ending + "s" * mixed
    form = _singular(word)
    if case != "Gen" or word.pos == "PROPN" or re.search(r"[^aeu]us$", form):
        return form
    one_syllable = len(re.findall("[aeiouäöüy]+", form.lower())) == 1
    if form.endswith("nis"):
        return form + "ses"
    native = one_syllable and not re.search(
        r"[aeiouy]$|ea|oo|^(chef|club|klub|job|park)$", word.lower
    )
    return form + ("es" if native or form[-1] in "sßxz" else "s")


def may_be_weak(form: str) -> bool:
    """Tell whether a masculine noun of this form could end in *n* outside the nominative."""
    return bool(_WEAK_NOUN.search(form.lower()) or _LIKE_ADJECTIVE.search(form.lower()))


def _weak_stem(word: Token) -> str | None:
    """*Student* for *Studenten*; None for a noun that takes no such ending."""
    found = _WEAK_NOUN.search(word.lower)
    if not found or _NOT_WEAK.search(word.lower):
        return None
    always_in_n = found[1] == "e" and found[2] and not word.lemma.endswith("e")  # der Garten
    return None if always_in_n else word.form[: found.end(1)]


def _singular(word: Token) -> str:
    """Without the ending of *des Hauses* or *im Hause*."""
    form, lower = word.form, word.lower
    article = word.child("det")
    genitive = word.morph.get("Case") == "Gen" or bool(
        article and article.lower in ("des", "eines")
    )
    has_ending = lower.removeprefix(word.lemma) in ("s", "es", "ses", "e", "ns", "ens", "en")
    if has_ending and (genitive or word.morph.get("Case") == "Dat"):
        return form[: len(word.lemma)]
    if genitive and not re.search(r"(us|ss|is)$", lower):
        return re.sub(r"(?<=nis)ses$|(?<=[sßzxdtg])es$|s$", "", form)
    return form


def _plural(word: Token) -> str:
    """Without the *n* of the dative."""
    form, lower, lemma = word.form, word.lower, word.lemma
    if not lower.endswith(("en", "ern", "eln")) or _PLURAL_IN_N.search(lower):
        return form
    if word.morph.get("Case") != "Dat" and not word.child("case"):
        return form
    umlaut = sum(map(lower.count, "äöü")) > sum(map(lemma.count, "äöü"))
    if lower.endswith("leuten") or (umlaut and not lemma.endswith("en")):
        return form[:-1]
    if word.morph.get("Gender") == "Fem":
        return form[:-1] if lower.endswith("nissen") else form
    if lower.endswith(("ern", "eln")) or re.match(r"ge\w+e$", lemma):
        return form[:-1]
    regular = lower in (lemma + "en", lemma + "sen") and not _WEAK_NOUN.search(lemma)
    return form[:-1] if regular else form
