import networkx as nx
import pytest
from support import CASES, resolver

from congruo import CongruoError, Corrections
from congruo.coref.results.cast_draft import draft_cast

NOVEL = (CASES / "runs" / "novel.txt").read_text(encoding="utf-8")
CLARA, ORDE, GALE = "Clara Whitby", "Captain Orde", "Mrs Gale"


@pytest.fixture(scope="module")
def book():
    return resolver("en")(NOVEL)


def weights(graph):
    ends = tuple if graph.is_directed() else frozenset
    return {ends((a, b)): weight for a, b, weight in graph.edges(data="weight")}


def test_characters_come_by_frequency_with_their_entities(book):
    assert [character.name for character in book.characters] == [CLARA, ORDE, GALE]
    for character in book.characters:
        entity = book.entities[character.entity - 1]
        assert (entity.name, len(entity.mentions)) == (character.name, character.mentions)


def test_a_character_has_aliases_pronouns_and_speech(book):
    clara = book.characters[0]
    assert (clara.aliases[0], set(clara.aliases)) == ("Clara", {"Clara", CLARA, "Miss Whitby"})
    assert (clara.quotations, clara.words_spoken) == (3, 16)
    assert book.characters[1].pronouns == {"he": 3}


def test_the_heroine_has_the_pronouns_of_the_opening(book):
    assert book.characters[0].pronouns.get("she") == 3


def test_places_things_and_oaths_are_no_characters():
    text = 'Tom came to Boston. Boston was cold, and it rained. "Good God!" said Tom. "Good God!"'
    assert [character.name for character in resolver("en")(text).characters] == ["Tom"]


def test_a_nameless_narrator_is_a_character():
    document = resolver("en")("I met Tom at the inn. I liked Tom, and I lent him my horse.")
    assert {character.name for character in document.characters} == {"the narrator", "Tom"}


def test_an_empty_text_has_an_empty_cast():
    document = resolver("en")("")
    assert (document.characters, len(document.network("co-occurrence"))) == ([], 0)


def test_a_network_counts_who_talks_to_whom(book):
    graph = book.network()
    assert type(graph) is nx.Graph
    assert weights(graph) == {frozenset((CLARA, GALE)): 4, frozenset((CLARA, ORDE)): 2}
    assert graph.nodes[CLARA]["entity"] == book.characters[0].entity


def test_a_chapter_has_its_own_network(book):
    graph = book.network(chapter=2, directed=True)
    assert (graph.name, set(graph)) == ("CHAPTER II", {CLARA, ORDE})
    assert weights(graph) == {(CLARA, ORDE): 1, (ORDE, CLARA): 1}


def test_co_occurrence_counts_paragraphs(book):
    assert weights(book.network("co-occurrence", chapter=2)) == {frozenset((CLARA, ORDE)): 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "letters"}, "co-occurrence"),
        ({"chapter": 3}, "chapters 1 to 2"),
        ({"by": "co-occurrence", "directed": True}, "directions"),
    ],
)
def test_a_network_that_there_is_not_is_refused(book, options, message):
    with pytest.raises(CongruoError, match=message):
        book.network(**options)


def test_an_edited_draft_renames_a_character_and_keeps_the_rest(book, tmp_path):
    draft = "".join(draft_cast(book, book.characters)).replace(f"{GALE}:", f"Ruth Gale: {GALE}")
    (tmp_path / "cast.txt").write_text(draft)
    again = resolver("en")(NOVEL, corrections=Corrections.read(tmp_path / "cast.txt"))
    assert [c.name for c in again.characters] == [CLARA, ORDE, "Ruth Gale"]
    assert [c.mentions for c in again.characters] == [c.mentions for c in book.characters]


def test_two_characters_can_share_an_alias():
    walk = "The road was long, and the fields lay bare on both sides of it for many miles. " * 5
    text = (
        f'Jane Dale came to the inn. "Welcome, Miss Dale," said the host.\n\n{walk}\n\n'
        'Emma Dale came to the mill. "Welcome, Miss Dale," said the miller.'
    )
    cast = {"Jane Dale": ["Miss Dale"], "Emma Dale": ["Miss Dale"]}
    document = resolver("en")(text, corrections=Corrections(entities=cast))
    found = {c.name: set(c.aliases) for c in document.characters if c.name in cast}
    assert found == {name: {name, "Miss Dale"} for name in cast}
