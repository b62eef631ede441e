"""Restore normal case to text in capitals or in lower case, which the parser misreads.

A word's frequency with and without a capital decides where it is clear. For the rest, the tagger
reads a first guess and says which words are names or, in German, nouns.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from congruo.coref.lang.base import Language
from congruo.coref.parsing.pipelines import load_pipeline
from congruo.coref.parsing.reading import Layout
from congruo.coref.parsing.vocabulary import rank

# A block of a text in normal case is restored from these many words on. Shorter ones in capitals
# are headings and speakers' labels, and shorter ones in lower case are mostly list items.
_FEWEST_IN_CAPITALS, _FEWEST_IN_LOWER_CASE = 8, 20
_FEWEST_IN_TEXT = 3
_MOSTLY = 0.8  # where this share of a text's words is in blocks of one case, short ones count too
_CLEAR = 30  # a spelling whose rank is this many times better is taken without asking the tagger
_RARE = 10**6  # the rank of an unknown spelling
_AT_ONCE = 600  # words that the tagger reads
_STOPS = frozenset({".", "!", "?", "?!", "!?"})
_FIRST_LETTERS = re.compile(r"(?:^|(?<=[-.])|(?<=^[od]')|(?<=^mc))[^\W\d_]")
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]{2,5}")


def restore_case(forms: list[str], layout: Layout, language: Language, given: bool) -> list[str]:
    """The forms in normal case. Of `given` words, only a text that has one case throughout."""
    wanted = [k for words in _caseless(forms, layout, given) for k in words]
    if not wanted:
        return forms
    restored, openings = list(forms), _sentence_openings(forms, layout, language)
    spelled = {form: _spelled(form, language) for form in {forms[k] for k in wanted}}
    lower = [spelled[forms[k]] for k in wanted]
    guesses = {word: _by_frequency(word, language) for word in spelled.values()}
    writing = language.writing
    if not writing.salutations.isdisjoint(guesses):
        guesses |= {word: (_capital(word), True) for word in writing.polite_forms}
    first = [
        _capital(guesses[word][0]) if index in openings else guesses[word][0]
        for index, word in zip(wanted, lower, strict=True)
    ]
    tags = list(_parts_of_speech(first, language))
    names = _names(lower, tags, [index in openings for index in wanted])
    for index, word, tag in zip(wanted, lower, tags, strict=True):
        form, is_clear = guesses[word]
        if not is_clear:
            form = _by_tag(word, tag, word in names, language)
        if index not in layout.opaque:
            restored[index] = _capital(form) if index in openings else form
    return restored


def _caseless(forms: list[str], layout: Layout, given: bool) -> Iterator[range]:
    def letters(words: range) -> list[str]:
        return [forms[k] for k in words if forms[k].isalpha() and k not in layout.opaque]

    def has_one_case(words: range, fewest_upper: int, fewest_lower: int) -> bool:
        if any(form.istitle() and form[1:2].islower() for form in forms[words.start : words.stop]):
            return False
        found = letters(words)
        text = "".join(found).replace("ß", "")
        if text.isupper():
            return sum(len(word) > 1 for word in found) >= fewest_upper
        return text.islower() and len(found) >= fewest_lower

    whole = range(len(forms))
    if has_one_case(whole, _FEWEST_IN_TEXT, _FEWEST_IN_TEXT):
        yield whole
    elif not given:
        blocks = [block.words for block in layout.blocks if has_one_case(block.words, 1, 1)]
        mostly = sum(map(len, blocks)) > _MOSTLY * len(forms) > _FEWEST_IN_LOWER_CASE
        for words in blocks:
            if mostly or has_one_case(words, _FEWEST_IN_CAPITALS, _FEWEST_IN_LOWER_CASE):
                yield words


def _sentence_openings(forms: list[str], layout: Layout, language: Language) -> set[int]:
    """The first word of a block, after a full stop, or in speech that a colon announces."""
    openings, due, closed = set(), True, False
    for index, form in enumerate(forms):
        if index in layout.breaks:
            due, closed = True, False
        if form[0].isalnum():
            if due and not (closed and _is_tag(forms, index, language)):
                openings.add(index)
            due = closed = False
        elif form in _STOPS:
            due = True
        elif form in (",", ";"):
            due = False
        elif not layout.spaced[index]:
            closed = due and forms[index - 1] in ("!", "?")
        elif form in language.speech.quotes:
            due, closed = due or forms[index - 1] == ":", False
    return openings


def _is_tag(forms: list[str], index: int, language: Language) -> bool:
    """Whether a verb of speech follows at once, as in: "Why?" she asked."""
    return any(
        form.lower().startswith(verb[: max(4, len(verb) - 2)])
        for form in forms[index : index + 2]
        for verb in language.speech.verbs
    )


def _spelled(form: str, language: Language) -> str:
    """In lower case, with the letters that capitals lack, if that is the commoner word."""
    word = form.lower()
    if word == form:
        return word
    options = [word]
    for written, meant in language.writing.lost_in_capitals.items():
        places = [found.start() for found in re.finditer(f"(?={written})", word)]
        options += [word[:at] + meant + word[at + len(written) :] for at in places]
    if not options[1:]:
        return word
    return min(options, key=lambda w: min(rank(v, language) or _RARE for v in (w, _capital(w))))


def _by_frequency(word: str, language: Language) -> tuple[str, bool]:
    """The likeliest spelling of a word in lower case, and whether that is clear."""
    writing = language.writing
    if word in writing.spellings:
        return writing.spellings[word], True
    if word == word.upper():
        return word, True
    if not writing.capital_nouns:
        only_as_name = rank(word, language) is None and word.isalpha()
        return (_titled(word) if only_as_name else word), False
    if "-" in word.strip("-") and rank(word, language) is None:
        parts = [_by_frequency(part, language)[0] for part in word.split("-")]
        last_is_noun = parts[-1][:1].isupper()
        return "-".join(_capital(part) if last_is_noun and part else part for part in parts), True
    if word.endswith("-"):  # Ein- und Ausgang
        return _capital(word), True
    small, capital, upper = (
        rank(w, language) or _RARE for w in (word, _titled(word), word.upper())
    )
    if upper < min(small, capital) and len(word) > 1:
        return word.upper(), True
    is_clear = max(small, capital) > _CLEAR * min(small, capital)
    return (word if small < capital else _titled(word)), is_clear


def _parts_of_speech(forms: list[str], language: Language) -> Iterator[str]:
    """The nouns and adjectives of a name count as proper nouns: the Red Army."""
    nlp, writing = load_pipeline(language.pipeline), language.writing
    docs = (Doc(nlp.vocab, forms[k : k + _AT_ONCE]) for k in range(0, len(forms), _AT_ONCE))
    for doc in nlp.pipe(docs, disable=["parser", "lemmatizer"], batch_size=4):
        tags = [token.pos_ for token in doc]
        for name in doc.ents:
            is_name = name.label_ not in writing.no_names
            if is_name and (len(name) > 1 or not writing.capital_nouns):
                for token in name:
                    tags[token.i] = "PROPN" if token.pos_ in ("NOUN", "ADJ") else token.pos_
        yield from tags


def _names(words: Sequence[str], tags: Sequence[str], opens: Sequence[bool]) -> set[str]:
    """The words that are mostly tagged as names. A first word counts less, having a capital."""
    votes: Counter[str] = Counter()
    for word, tag, is_first in zip(words, tags, opens, strict=True):
        votes[word] += (1 if is_first else 2) * (1 if tag == "PROPN" else -1)
    return {word for word, count in votes.items() if count >= 0}


def _by_tag(word: str, tag: str, is_name: bool, language: Language) -> str:
    writing = language.writing
    if writing.capital_nouns:
        return _titled(word) if tag in ("NOUN", "PROPN") else word
    if tag != "PROPN" and not (is_name and tag in ("NOUN", "ADJ", "X", "INTJ")):
        return word
    is_acronym = word in writing.acronyms or _NO_VOWEL.fullmatch(word)
    return word.upper() if is_acronym and word not in language.people.titles else _titled(word)


def _capital(word: str) -> str:
    return word[0].upper() + word[1:] if word[0] != "ß" else word


def _titled(word: str) -> str:
    return _FIRST_LETTERS.sub(lambda letter: _capital(letter[0]), word)
