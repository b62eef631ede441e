from congruo.coref.lang import LANGUAGES
from congruo.coref.parsing.reading import read
from congruo.document import Document, Entity, Mention
from congruo.formats.rendered import spelled_out, without_markup

PAGE = "<h1> A </h1><p><b>Nora</b>\n Quinn&#44; of <code>x</code></p>She<br>left."


def test_a_mention_moves_to_its_place_in_the_prose():
    spans = [(PAGE.index("Nora"), PAGE.index("&")), (PAGE.index("She"), PAGE.index("<br>"))]
    entity = Entity(1, [Mention(start, end, PAGE[start:end]) for start, end in spans])
    shown = without_markup(Document(PAGE, entities=[entity], markup="html"))
    assert shown.text == "A\n\nNora Quinn, of x\n\nShe\nleft."
    assert shown.entities[0].mentions == [Mention(3, 13, "Nora Quinn"), Mention(21, 24, "She")]


def test_words_are_spelled_out_clean_and_spaced_as_they_were():
    document = Document("The commit-\ntee[1], *it* said.")
    document.words = read(document, LANGUAGES["en"]).words
    assert spelled_out(document).text == "The committee, it said."
