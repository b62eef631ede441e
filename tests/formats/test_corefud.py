from formats.samples import RICH
from support import assert_valid_corefud

from congruo import Entity, Mention
from congruo.formats.conllu import parse_conllu, read_conllu
from congruo.formats.corefud import from_document, key_entities, to_document, with_entities


def mention(document, first, last, head=None):
    start, end = document.words[first].start, document.words[last].end
    return Mention(start, end, document.text[start:end], range(first, last + 1), head)


def test_the_text_is_that_of_the_tokens_and_the_words_stay():
    document = to_document(parse_conllu(RICH)[0])
    assert document.text.startswith("Anna geht zum Markt und Paul auch. Sie haben")
    assert [(w.form, document.text[w.start : w.end]) for w in document.words[2:5]] == [
        ("zu", "zum"),
        ("dem", "zum"),
        ("Markt", "Markt"),
    ]
    assert [len(sentence.words) for sentence in document.sentences] == [9, 10]


def test_new_entities_replace_the_old_with_heads_from_the_tree(tmp_path):
    (source,) = parse_conllu(RICH)
    document = to_document(source)
    document.entities = [Entity(1, [mention(document, 3, 4, head=3), mention(document, 11, 12)])]
    written = str(with_entities(source, document))
    assert written.count("Entity=(e1--2\n") == 2
    assert "Entity=e1)|Note=kept" in written
    assert "Bridge" not in written
    assert "SplitAnte" not in written
    assert [line.split("\t")[:9] for line in written.split("\n")] == [
        line.split("\t")[:9] for line in RICH.split("\n")
    ]
    assert str(source) == RICH
    (tmp_path / "out.conllu").write_text(written, encoding="utf-8")
    assert_valid_corefud(tmp_path / "out.conllu", "de")


def test_a_name_with_the_attributes_own_signs_is_valid_and_reads_back(tmp_path):
    (source,) = parse_conllu(RICH)
    document, name = to_document(source), "Anna-Lena Dörr (d. Ä.), a|b=c_d: 5%20"
    document.entities = [Entity(1, [mention(document, 0, 0), mention(document, 9, 9)], name)]
    (tmp_path / "out.conllu").write_text(str(with_entities(source, document)), encoding="utf-8")
    assert_valid_corefud(tmp_path / "out.conllu", "de")
    assert [e.name for e in key_entities(read_conllu(tmp_path / "out.conllu")[0])] == [name]


def test_a_document_laid_out_as_conllu_reads_back_to_its_text():
    document = to_document(parse_conllu(RICH.split("\n\n")[1])[0])
    (again,) = parse_conllu(str(from_document(document)))
    assert to_document(again).text == "Sie haben einen Stand gesucht, der ihnen gefällt."
