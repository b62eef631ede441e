import pytest
from scripted import scripted
from support import conllu, resolver

from congruo import Document, Entity, Mention
from congruo.document import Quotation
from congruo.integrations.page import to_page

TEXT = "Mary lost her key. She wrote <script>window.run = 1</script> & <b>left</b>."


@pytest.fixture
def show(browser):
    def call(markup):
        page = browser.new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        page.set_content(markup)
        return page

    return call


def page_of(document):
    return "".join(to_page([(document, None)]))


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def test_markup_stays_text(show):
    document = resolver("en")(TEXT)
    document.id = '"><img src=x>'
    page = show(page_of(document))
    assert page.text_content("article") == TEXT
    assert page.evaluate("window.run") is None and page.locator("img, b").count() == 0


def test_a_chain_is_followed_by_keyboard(show):
    page = show(page_of(resolver("en")(TEXT)))
    visited = []
    for key in ("Tab", "Tab", "Enter", "ArrowRight", "n", "ArrowLeft"):
        page.keyboard.press(key)
        visited.append(focused(page))
    assert visited[2:] == ["Mary", "her", "She", "her"]
    assert page.text_content("footer").startswith("2 of 3. Linked to “Mary” by model")
    page.keyboard.press("Escape")
    assert (focused(page), page.locator(".on").count()) == ("Mary3", 0)


def test_pointing_gives_the_reason_and_clicking_follows(show):
    page = show(page_of(scripted("en")("Mary hurt herself.")))
    page.hover(".m >> nth=1")
    assert "by reflexive" in page.text_content("footer")
    page.click(".m >> nth=0")
    assert page.locator(".on").all_text_contents() == ["Mary", "herself"]


def test_crossing_mentions_keep_the_text_whole(show):
    entities = [Entity(1, [Mention(0, 3, "a b")]), Entity(2, [Mention(2, 5, "b c")])]
    page = show(page_of(Document("a b c", entities=entities)))
    assert page.text_content("article") == "a b c"
    assert "".join(page.locator('.m[data-e="2"]').all_text_contents()) == "b c"


def test_a_key_marks_missed_and_wrong_links(show, run, tmp_path):
    (tmp_path / "key.conllu").write_text(conllu("Mary lost her/(e1) key/(e1) ."))
    (tmp_path / "a.txt").write_text("Mary lost her key.")
    page = show(
        run("resolve", tmp_path / "a.txt", "--format", "html", "--key", tmp_path / "key.conllu")[1]
    )
    assert page.locator("[data-error]").all_text_contents() == [
        "wrong: Mary ← her",
        "missed: her ← key",
    ]
    page.click("[data-error] >> nth=1")
    assert page.text_content("footer") == "missed: her ← key"


def test_the_notebook_view_is_the_page_in_a_frame(show):
    frame = show(resolver("en")(TEXT)._repr_html_()).frame_locator("iframe")
    frame.locator("nav button").click()
    assert frame.locator(".on").all_text_contents() == ["Mary", "her", "She"]


def test_a_quotation_shows_its_speaker_and_leads_to_the_speakers_chain(show):
    text = '"Go," said <Ida>. "No."'
    entities = [Entity(1, [Mention(11, 16, "<Ida>")], "<Ida>")]
    quotations = [Quotation(0, 5, 1, (), 0.9), Quotation(18, 23)]
    page = show(page_of(Document(text, entities=entities, quotations=quotations)))
    assert page.text_content("article") == text
    assert page.locator(".q").all_text_contents() == ['"Go,"', '"No."']
    assert [flag.get_attribute("data-label") for flag in page.locator(".who").all()] == [
        "<Ida>",
        "?",
    ]
    page.click(".who >> nth=0")
    assert page.text_content("footer") == "Said by “<Ida>”, confidence 0.90"
    assert page.locator(".on").all_text_contents() == ["<Ida>"]
