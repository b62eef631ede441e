import pytest
from support import analysed, resolver

from congruo.coref.mentions.definitions import find_definitions


def defined(lang, text):
    """The head of each defined phrase, with how often its term is used later."""
    return {
        found.phrase.head.form: sum(use is not found.defining for use in found.uses)
        for found in find_definitions(analysed(lang, text))
    }


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            'This deed is made between Acme Corporation, a Delaware corporation ("Seller"), and '
            'John Miller of 12 Elm Street (hereinafter referred to as the "Buyer"). Seller shall '
            'deliver the machines listed in Annex 1 (the "Purchased Goods"). Buyer pays for '
            "the Purchased Goods, and for other goods. The Seller's liability is limited.",
            {"Corporation": 2, "Miller": 1, "machines": 1},
        ),
        (
            "en",
            "Mary Cole, hereinafter called the Lender, lends the money. The Lender may resign. "
            "A Lender must be solvent, and so must the new Lender and any lender.",
            {"Cole": 1},
        ),
        (
            "de",
            "Der Vertrag bindet die Fernau GmbH – im Folgenden „Auftraggeber“ genannt – ab Mai. "
            "Die Pflichten des Auftraggebers enden im Juni.",
            {"GmbH": 1},
        ),
        (
            "de",
            "Wir liefern an die Tran KG („Kunde“) den Wagen mit dem Anhänger („Fahrzeug“). "
            "Wir übergeben dem Kunden das Fahrzeug. Ein Fahrzeug ist kein Spielzeug.",
            {"KG": 1, "Wagen": 1},
        ),
        (
            "en",
            'We own a farm (let to Mary Cole (the "Tenant")). The Tenant pays in May.',
            {"Cole": 1},
        ),
        ("en", 'Tom Hanks ("Forrest Gump") came. Forrest Gump made him rich.', {}),
        ("de", "Til Schweiger („Tatort“) kam. Der Tatort läuft sonntags.", {}),
        ("en", "She climbed the tower (the Shard). The Shard is tall (", {}),
    ],
)
def test_a_term_stands_for_the_phrase_before_its_definition(lang, text, expected):
    assert defined(lang, text) == expected


def test_a_party_keeps_its_name_and_its_definition_stays():
    text = "We lend to Mary Cole (hereinafter the Borrower). The Borrower repays the loan in May."
    document = resolver("en")(text)
    assert {link.reason for link in document.links if "Borrower" in link.later.text} == {
        "defined-term"
    }
    rewritten = document.resolved_text(0, descriptions=True)
    assert rewritten == text.replace("The Borrower repays", "Mary Cole repays")
