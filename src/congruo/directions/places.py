"""Places on a map as landmarks: how readily one is seen, and what to call it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple


class _Kind(NamedTuple):
    salience: float
    noun: str
    also: str = ""  # other words by which a name shows its kind


_EATERY = "restaurant diner grill pizzeria pizza kitchen bistro deli café cafe steakhouse"
_KINDS = {
    ("amenity", "place_of_worship"): _Kind(
        5, "place of worship", "church chapel cathedral basilica synagogue mosque temple kirche"
    ),
    ("amenity", "theatre"): _Kind(5, "theatre", "theater playhouse opera"),
    ("amenity", "cinema"): _Kind(5, "cinema", "theater theatre kino"),
    ("amenity", "fuel"): _Kind(5, "petrol station", "station"),
    ("amenity", "library"): _Kind(4, "library"),
    ("amenity", "school"): _Kind(4, "school", "academy college schule"),
    ("amenity", "police"): _Kind(4, "police station", "police"),
    ("amenity", "fire_station"): _Kind(4, "fire station", "firehouse"),
    ("amenity", "post_office"): _Kind(4, "post office"),
    ("amenity", "hospital"): _Kind(4, "hospital", "clinic infirmary"),
    ("amenity", "bank"): _Kind(3, "bank"),
    ("amenity", "pharmacy"): _Kind(3, "pharmacy", "chemist apotheke"),
    ("amenity", "fast_food"): _Kind(3, "restaurant", _EATERY),
    ("amenity", "restaurant"): _Kind(3, "restaurant", _EATERY),
    ("amenity", "cafe"): _Kind(3, "café", "cafe caffè coffee"),
    ("amenity", "bar"): _Kind(3, "bar", "pub tavern lounge"),
    ("amenity", "pub"): _Kind(3, "pub", "bar tavern inn"),
    ("tourism", "museum"): _Kind(5, "museum", "gallery"),
    ("tourism", "hotel"): _Kind(4, "hotel", "inn motel"),
    ("tourism", "attraction"): _Kind(
        3.5, "attraction", "building tower bridge square garden station terminal"
    ),
    ("tourism", "hostel"): _Kind(2, "hostel"),
    ("leisure", "park"): _Kind(5, "park", "garden square playground"),
    ("leisure", "stadium"): _Kind(5, "stadium", "arena stadion garden"),
    ("leisure", "playground"): _Kind(3, "playground", "park"),
    ("leisure", "garden"): _Kind(3, "garden", "park"),
    ("historic", "monument"): _Kind(4, "monument", "memorial statue"),
    ("historic", "castle"): _Kind(5, "castle", "palace schloss"),
    ("shop", "supermarket"): _Kind(4, "supermarket", "market"),
    ("shop", "department_store"): _Kind(5, "department store", "store"),
    ("shop", "mall"): _Kind(5, "shopping centre", "mall shopping"),
    ("shop", "clothes"): _Kind(2.5, "clothes shop", "shop store"),
    ("shop", "shoes"): _Kind(2.5, "shoe shop", "shop store shoe"),
    ("shop", "books"): _Kind(2.5, "bookshop", "bookstore book"),
    ("shop", "bakery"): _Kind(2.5, "bakery", "bäckerei"),
    ("shop", "hairdresser"): _Kind(2.5, "hair salon", "salon barber"),
}
_ANY_SHOP, _NONE = _Kind(2.5, "shop", "store market"), _Kind(0, "")
_HOUSES_OF_WORSHIP = {"christian": "church", "jewish": "synagogue", "muslim": "mosque"}
_HOUSES_OF_WORSHIP |= dict.fromkeys(("buddhist", "hindu", "sikh"), "temple")
_TAKES_ARTICLE = re.compile(
    r"(Church|Chapel|Cathedral|Basilica|Museum) of |Hotel "
    r"|[^'’]+ (Hotel|Inn|Museum|Theat(re|er)|Library|Post Office)$"
)


def salience(tags: Mapping[str, str]) -> float:
    """How readily a traveller sees and recognises the place; 0 if it is no landmark."""
    own = _kind(tags).salience
    return own + ("brand" in tags) if own else 0


def noun_phrase(tags: Mapping[str, str]) -> str:
    """The name, and what the place is unless the name says so: "the Pennsylvania hotel"."""
    name, kind = " ".join(tags["name"].split()), _kind(tags)
    noun = kind.noun
    if noun == "place of worship":
        noun = _HOUSES_OF_WORSHIP.get(tags.get("religion", ""), noun)
    elif noun == "attraction" and "building" in tags:
        noun = "building"
    # The word may end a compound, as in Citibank.
    if re.search(rf"({'|'.join([noun, *kind.also.split()])})s?\b", name.casefold()):
        bare = name.startswith("The ") or not _TAKES_ARTICLE.match(name)
        return name if bare else f"the {name}"
    return f"the {name.removeprefix('The ')} {noun}"


def _kind(tags: Mapping[str, str]) -> _Kind:
    kinds = [_KINDS[tag] for tag in tags.items() if tag in _KINDS]
    return max(kinds, default=_ANY_SHOP if "shop" in tags else _NONE)
