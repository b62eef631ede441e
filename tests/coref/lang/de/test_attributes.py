import pytest
from support import analysed


@pytest.mark.parametrize(
    ("before", "phrase", "after"),
    [
        ("Sie prüfte ", "die Vor- und Nachteile", "."),
        ("Er dankte ", "seinen Schul- und Studienfreunden", "."),
        ("Am Montag öffnete ", "das von der Stadt und mehreren Vereinen initiierte Haus", "."),
        ("Später verkaufte er ", "das vor dem Krieg am Fluss errichtete Haus", "."),
        ("Später verkaufte er ", "das vor dem Krieg am Fluss errichtete große Haus", "."),
        ("Sie fand ", "das unter dem Bett versteckte Geld", "."),
        ("Es handele sich bei ", "dem im Hintergrund im Fenster zu sehenden Blitz", " um Betrug."),
        ("Das war das Los ", "der nur allzu Leichtgläubigen", "."),
    ],
)
def test_a_noun_keeps_its_article_across_its_attributes(before, phrase, after):
    found = [markable.text for markable in analysed("de", before + phrase + after).markables]
    assert phrase in found
    assert "das" not in found


def test_a_relative_pronoun_before_an_attribute_is_no_article():
    text = "Sie leitet ein Amt, das von der Stadt geplante Projekte prüft."
    assert ("das", "relative") in [(m.text, m.kind) for m in analysed("de", text).markables]


@pytest.mark.parametrize(
    "text",
    [
        "Er schwieg, weil das in Bonn großes Aufsehen erregte.",
        "Er weiß, dass das im Winter große Sorgen macht.",
        "Er weiß, dass das im Sommer zu steigenden Preisen führt.",
        "Sie sagte das in dem großen Saal.",
    ],
)
def test_a_pronoun_before_a_preposition_is_no_article(text):
    assert "das" in [markable.text for markable in analysed("de", text).markables]
