"""How English is written down."""

from congruo.coref.lang.writing import Writing

_NUMBER = (
    "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|last"
    "|first|second|third|fifth|eighth|ninth|twelfth|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ie))(?:th)?"
)

WRITING = Writing(
    chapters=r"chapter|chap\.|letter|stave|canto|scene",
    parts=r"part|book|volume|vol\.|act",
    unnumbered="prologue|epilogue|preface|foreword|afterword|conclusion",
    numbers=rf"{_NUMBER}(?:[- ](?:and )?{_NUMBER}){{0,3}}",
    article="the",
    after_open_hyphen=frozenset({"and", "or", "nor", "to"}),
    before_hyphen=frozenset(
        "all co ex far full good half high ill long low non old part self short so well".split()
    ),
    capital_nouns=False,
    spellings={word.lower(): word for word in "I Mr Mr. Mrs Mrs. Ms. Dr. TV OK".split()},
    acronyms=frozenset("us usa uk eu un nato nasa fbi cia ibm ceo ai it who unesco".split()),
    no_abbreviations=frozenset("ill mass miss ore wash id pa la del gen bros".split()),
    polite_forms=frozenset(),
    salutations=frozenset(),
    no_names=frozenset("DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL".split()),
    lost_in_capitals={},
    closings=(
        r"(?:(?:with|best|kind|kindest|warm|warmest|many|much|all the|lots of) )*"
        r"(?:best|regards|wishes|thanks|thank you|cheers|love)(?: again| in advance)?"
        r"|(?:yours )?(?:very )?(?:sincerely|faithfully|truly|respectfully|warmly)(?: yours)?|yours"
    ),
)
