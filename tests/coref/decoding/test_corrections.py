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
