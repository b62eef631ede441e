"""Which entities are characters, and what a text calls them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from congruo.coref.lang.readings import HUMAN, PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings
from congruo.coref.results.naming import Namer
from congruo.coref.rules.casting import casting
from congruo.coref.rules.roles import commonest_wording
from congruo.document import Character, Document, Entity, Quotation, word_range

# All chosen by reading the output for six novels.
_NARRATOR = 300  # words of a text for each *I* of a narrator who is in the story
_CRIES = 0.8  # of a name's uses: with more it is an oath
_DESCRIBED = 0.1  # of a nameless character's mentions: with fewer it is a drifting run of pronouns


def find_characters(
    document: Document, analysis: Analysis, chains: Sequence[Sequence[int]], namer: Namer
) -> list[Character]:
    """The most often mentioned first. `chains` has each entity's markables."""
    members = [[analysis.markables[m] for m in chain] for chain in chains]
    narrator, said = _narrator(members, analysis), defaultdict(list)
    for quotation in document.quotations:
        said[quotation.speaker].append(quotation)
    characters, bearers, is_long = [], Counter[str](), casting(analysis).is_long
    for entity in sorted(document.entities, key=lambda entity: -len(entity.mentions)):
        own, speaks = members[entity.id - 1], bool(said[entity.id])
        name, naming = " ".join((entity.name or "").split()), namer.of_entity(entity.id - 1)
        if namer.is_known(entity.id - 1):
            listed = speaks or entity.category == "person" or bool(_names(own, analysis))
        elif own is narrator:
            listed = True
            name = name if _names(own, analysis) else analysis.language.people.narrator
        elif naming is None or (is_long and not speaks and (naming.speaker or bearers[name])):
            listed = False  # "my mother" will be someone who has a name
        elif is_long and naming.speaker and naming.speaker.voice:
            listed = False  # and "your mother" tells a book's reader nothing
        else:
            listed = _is_character(entity, own, speaks, analysis)
        if not listed:
            continue
        bearers[name] += 1
        characters.append(
            Character(
                name if bearers[name] == 1 else f"{name} ({bearers[name]})",
                entity.id,
                _aliases(own, analysis, namer),
                _pronouns(own),
                len(entity.mentions),
                len(said[entity.id]),
                words_in(said[entity.id], document),
            )
        )
    return characters


def words_in(quotations: Iterable[Quotation], document: Document) -> int:
    """As a reader counts them: without punctuation, and with *don't* as one."""
    count = 0
    for quotation in quotations:
        span, end = word_range(document.words, quotation.start, quotation.end), -1
        for word in document.words[span.start : span.stop]:
            if any(map(str.isalnum, word.form)) or (word.form == "-" and word.start == end):
                count += word.start != end
                end = word.end
    return count


def _narrator(members: Sequence[list[Markable]], analysis: Analysis) -> list[Markable] | None:
    def narrated(own: list[Markable]) -> int:
        return sum(m.family == "I" and not m.voice for m in own)

    likeliest = max(members, key=narrated, default=[])
    takes_part = _NARRATOR * sum(map(narrated, members)) >= len(analysis.parse.tokens)
    return likeliest if takes_part and narrated(likeliest) else None


def _names(own: Sequence[Markable], analysis: Analysis) -> list[Markable]:
    return list(filter(namings(analysis).of_person, own))


def _is_character(entity: Entity, own: list[Markable], speaks: bool, analysis: Analysis) -> bool:
    """One person, or anything that a story treats as one."""
    cast, names = casting(analysis), _names(own, analysis)
    if entity.parts:
        return False
    if names and cast.is_long:
        return _is_someone(names, speaks, analysis) and not _is_oath(names, analysis)
    if names and 2 * len(names) >= sum(m.kind == "name" for m in own):
        return not _is_oath(names, analysis)
    if any(cast.of[m].kind == "role" for m in own if m in cast.of):
        return True
    usual = commonest_wording([m for m in own if m.kind in ("noun", "name")])
    if entity.category != "person" or not usual or _is_oath(usual, analysis):
        return False
    if 2 * sum(m.likely == PLURAL for m in usual) > len(usual):
        return False
    if not cast.is_long:
        return True
    specific = [m for m in usual if m.determiner in ("definite", "possessive")]
    households = analysis.language.people.households
    personal = usual[0].traits["person"] > 0.5 and usual[0].head.lower not in households
    return personal and len(specific) >= max(3 - speaks, _DESCRIBED * len(own))


def _is_someone(uses: Sequence[Markable], speaks: bool, analysis: Analysis) -> bool:
    """A book has many a word that the tagger takes for a name. A person's has a title, or acts."""
    names = namings(analysis)
    found = [names.of[use] for use in uses]
    if all(len(naming.printed.strip(".")) == 1 and not naming.titles for naming in found):
        return False
    bare = [names.of[use].words[0] for use in uses if use.determiner == "none"]
    if any(naming.titles for naming in found) or any(names.words.sex(w) != HUMAN for w in bare):
        return True
    return sum(use.role == "subj" for use in uses) >= (2 if speaks else 3)


def _is_oath(names: Sequence[Markable], analysis: Analysis) -> bool:
    """*Good God!* A book does more with a character than call out the name."""
    tokens = analysis.parse.tokens

    def is_cry(name: Markable) -> bool:
        speaks = analysis.voices[name.voice].speaker is name
        after = tokens[name.right + 1 : name.right + 2]
        before = tokens[max(name.left - 1, 0)]
        opens = not before.form[-1].isalnum() or before.initial or before.pos == "INTJ"
        return bool(name.voice) and not speaks and opens and all(t.pos == "PUNCT" for t in after)

    sworn = sum(name.head.lower in analysis.language.speech.exclamations for name in names)
    if 2 * sworn > len(names):
        return not any(name.role == "subj" and not name.voice for name in names)
    return casting(analysis).is_long and sum(map(is_cry, names)) > _CRIES * len(names)


def _aliases(own: Sequence[Markable], analysis: Analysis, namer: Namer) -> tuple[str, ...]:
    """The names and the fixed descriptions, in the nominative, the commonest first."""
    cast, names, counts = casting(analysis), namings(analysis), Counter[str]()
    described, article = defaultdict(list), analysis.language.people.article
    for markable in own:
        if naming := names.of_person(markable):
            opening = naming.printed_titles or article * _is_bare_definite(markable, naming.words)
            counts[f"{opening} {naming.printed}".strip()] += 1
        elif markable in cast.of and _is_bare_definite(markable, [markable.stem]):
            described[markable.stem].append(markable)
    for uses in described.values():
        plainest = min(uses, key=lambda use: (use.role != "subj", use.head.form.isupper()))
        if (found := namer.of_mention(plainest)) and (len(uses) > 1 or not counts):
            counts[f"{article} {found.name.text.removeprefix(f'{article} ')}".strip()] += len(uses)
    spellings: dict[str, str] = {}
    for alias, _ in counts.most_common():
        spellings.setdefault(alias.casefold().replace(".", "").removeprefix(f"{article} "), alias)
    return tuple(spellings.values())


def _is_bare_definite(markable: Markable, words: Sequence[str]) -> bool:
    """It has the article, these words, and no others."""
    return markable.determiner == "definite" and len(markable.modifiers) < len(words)


def _pronouns(own: Sequence[Markable]) -> dict[str, int]:
    third = (m for m in own if m.kind == "personal" and m.is_third_person and not m.may_be_polite)
    return dict(Counter(markable.head.lower for markable in third).most_common())
