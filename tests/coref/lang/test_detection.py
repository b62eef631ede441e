import pytest
from support import ROOT

from congruo.coref.lang.detection import detect_in_prose, detect_language
from congruo.document import Document
from congruo.errors import CongruoWarning


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Die Katze schläft.", "de"),
        ("Paul lachte.", "de"),
        ("Guten Tag.", "de"),
        ("Was will er in Amerika?", "de"),
        ("Zoë Müller was in Düsseldorf with her son.", "en"),
        ("All men die.", "en"),
        ("Ida met Tom.", "en"),
        ("Hi.", "en"),
        ("12 345 6.7 " * 20, "en"),
        ("", "en"),
    ],
)
def test_short_texts_are_told_without_a_warning(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Marie a perdu sa clé. Elle la cherche.", "French"),
        ("Jan zag Marie. Hij groette haar.", "Dutch"),
        ("Ana perdió su llave y la busca por toda la casa.", "Spanish"),
        ("Иван пришёл домой. Он очень устал.", "Russian"),
    ],
)
def test_another_language_is_named_in_a_warning(text, name):
    with pytest.warns(CongruoWarning, match=f"in {name},"):
        assert detect_language(text) in ("en", "de")


def test_front_matter_does_not_decide_a_books_language():
    english, german = (
        (ROOT / "examples" / name).read_text(encoding="utf-8")
        for name in ("lighthouse.txt", "baeckerei.txt")
    )
    assert detect_language(english * 40 + german * 400) == "de"
    assert detect_language(german * 40 + english * 400) == "en"


CODE = "// Return the first of the items that are not in the list.\n" * 20
CODE_FIRST = {
    "html": f"<script>{CODE}</script><p>{{}}</p>",
    "markdown": f"---\ntitle: The list\n---\n```\n{CODE}```\n{{}}",
    "tei": f"<TEI><teiHeader>{CODE}</teiHeader><text><p>{{}}</p></text></TEI>",
    None: f"```\n{CODE}```\n{{}}",
}


@pytest.mark.parametrize("markup", CODE_FIRST)
def test_only_the_prose_tells_a_documents_language(markup):
    text = CODE_FIRST[markup].format("Der Server läuft. Er wartet auf eine Anfrage.")
    assert (detect_language(text), detect_in_prose(Document(text, markup=markup))) == ("en", "de")
