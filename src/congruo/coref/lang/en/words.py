"""English word lists."""

from congruo.coref.lang.base import Pronoun, forms, scales
from congruo.coref.lang.readings import (
    ANY,
    COLLECTIVE,
    FEMININE,
    HUMAN,
    MASCULINE,
    NEUTER,
    PLURAL,
)
from congruo.metrics.errors import WordKinds

_FAMILIES = {
    # family: person, readings, personal, possessive and reflexive forms
    "I": (1, HUMAN | NEUTER, "i me", "my mine", "myself"),
    "we": (1, ANY & ~HUMAN, "we us 's", "our ours", "ourselves ourself"),
    "you": (2, ANY, "you thou thee ye ya", "your yours thy thine", "yourself yourselves thyself"),
    "he": (3, MASCULINE, "he him", "his", "himself"),
    "she": (3, FEMININE, "she her", "hers", "herself"),
    "it": (3, NEUTER | COLLECTIVE, "it", "its", "itself"),
    "they": (3, PLURAL | COLLECTIVE, "they them 'em em", "their theirs", "themselves themself"),
}
PRONOUNS = forms(
    {
        listed: Pronoun(kind, family, person, readings)
        for family, (person, readings, *by_kind) in _FAMILIES.items()
        for kind, listed in zip(("personal", "possessive", "reflexive"), by_kind, strict=True)
    }
)
DEMONSTRATIVES = forms(
    {
        "this that": Pronoun("demonstrative", "this", 3, ANY),
        "these those": Pronoun("demonstrative", "these", 3, PLURAL | COLLECTIVE),
    }
)
NATIONAL_ENDINGS = ("ian", "can", "ean", "ish", "ese", "man", "french", "dutch", "swiss", "greek")
GOVERNED = frozenset("to at for with from of against after by".split())  # and not of place
RELATIVES = frozenset("who whom whose which that".split())

DETERMINERS = {
    form: kind
    for kind, listed in {
        "definite": "the",
        "indefinite": "a an some",
        "demonstrative": "this that these those",
        "negative": "no neither",
        "universal": "every each all any both either",
        "other": "another",
        "question": "which what whatever",
    }.items()
    for form in listed.split()
}
CONTRASTS = scales(
    """red green blue yellow black white brown grey/gray orange purple pink;
    first second third fourth fifth sixth seventh eighth ninth tenth; left right; upper lower;
    front rear/back; top bottom; inner outer; north/northern south/southern;
    east/eastern west/western; older/elder younger; old new; big/large small; long short;
    high low; wide narrow; thick thin; hot/warm cold; male female; public private;
    positive negative; horizontal vertical; previous next;
    wooden/wood metal/iron/steel plastic glass paper stone leather;
    german french italian spanish english russian polish dutch swedish greek turkish chinese
    japanese indian canadian mexican brazilian"""
)
HEADINGS = frozenset("chapter part book act scene section volume figure table note".split())
WEATHER_VERBS = frozenset("rain snow hail drizzle sleet thunder".split())
WEATHER_WORDS = frozenset(
    """raining snowing sunny rainy cloudy windy foggy stormy snowy midnight noon o'clock dusk dawn
    morning evening night time""".split()
)
TIMES_OF_DAY = frozenset("dark darker light late".split())  # after "get" or "grow"
TEMPERATURES = frozenset("cold warm hot cool chilly dark".split())  # with "outside"
JUDGING = frozenset("important necessary essential vital crucial advisable wise".split())
RAISING_VERBS = frozenset("seem appear happen turn occur follow".split())
PLURAL_IN_SENSE = frozenset("people police folk cattle clergy".split())
SINGULAR_IN_SENSE = frozenset("news series species means data media headquarters".split())
KINDS = WordKinds(
    speakers=frozenset(form for form, p in PRONOUNS.items() if p.person < 3) - {"'s"},
    pronouns=frozenset(form for form, p in PRONOUNS.items() if p.person == 3).union(
        DEMONSTRATIVES, RELATIVES
    ),
    articles=frozenset({"a", "an"}),
)
