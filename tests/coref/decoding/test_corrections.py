import pytest
from support import CASES, chains, resolver

from congruo import CongruoError, Corrections
from congruo.errors import CongruoWarning

SIBLINGS = (CASES / "runs" / "siblings.txt").read_text()


def cast(tmp_path, text):
    (tmp_path / "cast.txt").write_text(text, encoding="utf-8")
    return Corrections.read(tmp_path / "cast.txt").entities


@pytest.mark.filterwarnings("error::congruo.errors.CongruoWarning")
def test_siblings_listed_by_surname_stay_apart():
    known = Corrections.read(CASES / "runs" / "cast_surname_first.txt")
    document = resolver("en")(SIBLINGS, corrections=known)
    assert chains(document) == [["Marta", "She"], ["Erik", "He"]]
    assert [entity.name for entity in document.entities] == ["Marta Lindqvist", "Erik Lindqvist"]


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("Goethe, Johann von: der Dichter", {"Johann von Goethe": ["der Dichter"]}),
        ("Anne, Queen of Spain: Anne", {"Anne, Queen of Spain": ["Anne"]}),
        ("Tom Roth, Jr.: Tommy", {"Tom Roth, Jr.": ["Tommy"]}),
        ("Roth, Ida:\nRoth, Tom:", {"Ida Roth": [], "Tom Roth": []}),
        ("Elizabeth, Lizzy; Eliza\n,,", {"Elizabeth": ["Lizzy", "Eliza"]}),
        ("Ida Roth\tIda\tRoth", {"Ida Roth": ["Ida", "Roth"]}),
        ("Ida: Roth\nIda: the aunt", {"Ida": ["Roth", "the aunt"]}),
    ],
)
def test_cast_lists_are_read_as_people_write_them(tmp_path, text, entities):
    assert cast(tmp_path, text) == entities


def test_a_shared_surname_without_colons_is_refused_as_ambiguous(tmp_path):
    with pytest.raises(CongruoError, match="line 2: 'Roth' begins two lines"):
        cast(tmp_path, "Roth, Ida\nRoth, Tom")


def test_a_long_cast_list_is_read_whole(tmp_path):
    assert len(cast(tmp_path, "".join(f"Name{k}: Alias{k}\n" for k in range(20_000)))) == 20_000


def test_a_mistyped_alias_gets_a_warning_and_an_absent_one_none():
    known = Corrections(entities={"Sister": ["Mrata"], "Brother": ["Erik"], "Olof": ["Uncle"]})
    with pytest.warns(CongruoWarning) as caught:
        resolver("en")(SIBLINGS, corrections=known)
    assert [str(w.message) for w in caught if w.category is CongruoWarning] == [
        "The alias 'Mrata' matches no mention. Did you mean 'Marta'?"
    ]


def test_a_merge_joins_whole_entities_against_the_rules():
    document = resolver("en")(SIBLINGS).correct(merges=[("Marta", "Erik")])
    assert list(map(sorted, chains(document))) == [["Erik", "He", "Marta", "She"]]


def test_an_unlinked_mention_is_in_no_entity():
    document = resolver("en")("Mary hurt herself. She lost her key.").correct(unlinked=["She"])
    assert chains(document) == [["Mary", "herself", "her"]]


def test_the_last_name_holds_and_lists_an_entity_of_one_mention():
    names = [("Mary", "Ida"), ("herself", "Mary Holt"), ("a knife", "the knife")]
    document = resolver("en")("Mary hurt herself with a knife.").correct(names=names)
    assert [entity.name for entity in document.entities] == ["Mary Holt", "the knife"]


def test_a_shared_alias_goes_to_the_bearer_who_fits():
    known = {"Mary Holt": ["Holt"], "Peter Holt": ["Holt"]}
    text = "Mary Holt met Peter Holt. Holt hurt herself. Later Holt hurt himself."
    document = resolver("en")(text).correct(entities=known)
    assert chains(document) == [["Mary Holt", "Holt", "herself"], ["Peter Holt", "Holt", "himself"]]


@pytest.mark.parametrize(
    "corrections",
    [
        {"merges": [("Marta", "Erik")], "cannot_link": [("Marta", "Erik")]},
        {"unlinked": ["Marta"], "must_link": [("Marta", "Erik")]},
    ],
)
def test_a_contradiction_names_its_mentions(corrections):
    with pytest.raises(CongruoError, match=r"contradict each other: 'Marta' at \d+"):
        resolver("en")(SIBLINGS).correct(**corrections)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 3}', "upgrade congruo"),
        ('{"steps": [{"link": []}]}', "each step must be an object with no keys but"),
        ('{"names": [["Ida"]]}', "a mention and a name"),
        ('{"speakers": [["Ida", null]]}', "no offset inside a quotation"),
        ('{\n"merges": [', "line 2: is not JSON"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, content, message):
    (path := tmp_path / "fixes.json").write_text(content)
    with pytest.raises(CongruoError, match=message):
        Corrections.read(path)
