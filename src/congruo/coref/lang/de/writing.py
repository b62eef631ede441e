"""How German is written down."""

from congruo.coref.lang.writing import Writing

_STEM = (
    "eins?|zwei|drei|vier|fünf|sechs?|sieb(?:en)?|acht?|neun|zehn|elf|zwölf|hundert|und"
    "|zwanzig|dreißig|dreissig|zig|ers|drit|letz"
)
_POLITE = frozenset("sie ihnen ihr ihre ihrem ihren ihrer ihres".split())

WRITING = Writing(
    chapters=r"kapitel|capitel|kap\.|hauptstück|abschnitt|brief|gesang|szene|scene|auftritt",
    parts="teil|theil|buch|band|akt|aufzug",
    unnumbered="prolog|epilog|vorwort|vorrede|nachwort|schluß|schluss",
    numbers=f"(?:{_STEM}){{1,6}}(?:s?te[rs]?)?",
    article="der|die|das",
    after_open_hyphen=frozenset({"und", "oder", "bis", "sowie", "bzw", "als", "noch", "wie"}),
    before_hyphen=frozenset(),
    capital_nouns=True,
    spellings={form: form for form in _POLITE},
    acronyms=frozenset(),
    no_abbreviations=frozenset("so art do mo jan max bio fam".split()),
    polite_forms=_POLITE,
    salutations=frozenset({"geehrte", "geehrter", "verehrte", "verehrter"}),
    no_names=frozenset(),
    lost_in_capitals={"ss": "ß"},
    closings=(
        r"(?:\w+ ){0,3}(?:grü(?:ß|ss)en?|gru(?:ß|ss))(?: aus \w+)?"
        r"|hochachtungsvoll|herzlichst|alles (?:liebe|gute)|bis bald|danke|vielen dank|[lv]g|mfg"
    ),
)
