"""German word lists."""

from congruo.coref.lang.base import Pronoun, forms, scales
from congruo.coref.lang.readings import (
    ANY,
    COLLECTIVE,
    FEMININE,
    MASCULINE,
    NEUTER,
    NEUTER_PERSON,
    PLURAL,
)
from congruo.metrics.errors import WordKinds

HE = MASCULINE | NEUTER_PERSON
SHE = FEMININE | NEUTER_PERSON
IT = NEUTER | NEUTER_PERSON
THEY = PLURAL | COLLECTIVE
_ONE = ANY & ~THEY

PERSONAL = forms(
    {
        "ich mich mir": Pronoun("personal", "I", 1, _ONE),
        "wir uns": Pronoun("personal", "we", 1, ANY),  # a monarch or a firm says it too
        "du dich dir": Pronoun("personal", "you", 2, _ONE),
        "euch": Pronoun("personal", "ye", 2, ANY),
        "er ihn": Pronoun("personal", "he", 3, HE),
        "ihm": Pronoun("personal", "he", 3, HE | IT),
        "es 's": Pronoun("personal", "it", 3, IT),
        "sie": Pronoun("personal", "she/they", 3, SHE | THEY),
        "ihr": Pronoun("personal", "she", 3, SHE),
        "ihnen": Pronoun("personal", "they", 3, THEY),
        "sich": Pronoun("reflexive", "self", 0, ANY),
    }
)
# A possessive's stem agrees with the possessor, its ending with what is possessed.
POSSESSIVE = forms(
    {
        " ".join(
            stem + end for stem in stems.split() for end in ("", "e", "em", "en", "er", "es")
        ): (Pronoun("possessive", family, person, readings))
        for stems, family, person, readings in (
            ("mein", "I", 1, _ONE),
            ("unser unsr", "we", 1, ANY),
            ("dein", "you", 2, _ONE),
            ("euer eur", "ye", 2, ANY),
            ("sein", "he/it", 3, HE | IT),
            ("ihr", "she/they", 3, SHE | THEY),
        )
    }
)
# Forms that are second person plural, and no other person.
YE_VERBS = frozenset(
    "seid habt werdet wollt könnt müsst müßt sollt dürft mögt wisst wißt wart wärt hattet hättet "
    "würdet wolltet könntet solltet müsstet müßtet".split()
)
# Relative and demonstrative pronouns, by form alone.
D_READINGS = {
    form: readings
    for listed, readings in {
        "der dieser jener welcher derselbe": HE | SHE | THEY,
        "die diese jene welche dieselbe deren derer": SHE | THEY,
        "das dies dieses jenes welches dasselbe was": IT,
        "den diesen jenen welchen denselben": HE | THEY,
        "dem diesem jenem welchem demselben dessen": HE | IT,
        "denen": THEY,
    }.items()
    for form in listed.split()
}

DETERMINERS = {
    stem + end: kind
    for kind, stems in {
        "indefinite": "ein einig manch",
        "demonstrative": "dies jen solch",
        "negative": "kein",
        "universal": "jed all beid",
        "other": "ander",
        "question": "welch",
    }.items()
    for stem in stems.split()
    for end in ("", "e", "em", "en", "er", "es")
} | dict.fromkeys("der die das den dem des".split(), "definite")
CONTRASTS = scales(
    """rot grün blau gelb schwarz weiß/weiss braun grau; erst zweit dritt viert fünft sechst siebt;
    link recht; ober unter; vorder hinter; inner äußer; nördlich südlich; östlich westlich;
    älter jünger; alt neu; groß/gross klein; lang kurz; hoh niedrig; breit schmal; dick dünn;
    heiß/heiss/warm kalt; männlich weiblich; öffentlich privat; positiv negativ; vorig nächst;
    hölzern eisern silbern golden gläsern steinern ledern;
    deutsch französisch italienisch spanisch englisch russisch polnisch niederländisch schwedisch
    griechisch türkisch chinesisch japanisch indisch kanadisch mexikanisch brasilianisch""",
    endings=("e", "em", "en", "er", "es"),
)
HEADINGS = frozenset("kapitel teil buch akt aufzug auftritt szene scene bild abschnitt".split())
WEATHER_STEMS = tuple("regne geregnet schnei geschneit hagel donner niesel dämmer blitzte".split())
TIMES = frozenset("tag nacht morgen mittag abend mitternacht uhr zeit sommer winter".split())
TEMPERATURES = frozenset("kalt warm heiß kühl dunkel hell still".split())  # with "draußen"
# With these words beside the verb, its subject "es" refers to nothing.
IMPERSONAL = {
    "sein": frozenset("spät früh windig neblig".split()),
    "werden": TIMES | frozenset("dunkel finster hell spät".split()),
    "gehen": frozenset("um darum".split()),
    "heißen": frozenset("dass daß".split()),
    "handeln": frozenset("um darum".split()),
}
ROUND = frozenset("herum rum ecke kurve biegung".split())  # with these, "gehen um" is a walk
NEUTER_PEOPLE = frozenset("mädchen mädel fräulein weib frauenzimmer".split())
KINDS = WordKinds(
    speakers=frozenset(form for form, p in (PERSONAL | POSSESSIVE).items() if p.person in (1, 2)),
    pronouns=frozenset(PERSONAL | POSSESSIVE).union(D_READINGS),
    articles=frozenset("des ein eine einem einen einer eines im am zum zur vom".split()),
)
