import json
from dataclasses import replace

import pytest

from congruo import CongruoError, Document, Entity, Mention, read_json
from congruo.document import Link, Quotation
from congruo.formats.results import to_json
from congruo.formats.terminal import to_terminal

VERSION_1 = (
    '{"version": 1, "id": "a", "lang": "en", "text": "Zoë\\u2028met her aunt. She", "entities": ['
    '{"id": 1, "name": "Zoë", "category": "person", "parts": [], "mentions": '
    '[{"start": 0, "end": 3, "text": "Zoë"}, {"start": 8, "end": 11, "text": "her"}]}, '
    '{"id": 2, "name": null, "category": null, "parts": [1], "mentions": '
    '[{"start": 8, "end": 16, "text": "her aunt"}, {"start": 18, "end": 21, "text": "She"}]}], '
    '"links": [{"earlier": [0, 3], "later": [8, 11], "reason": "model", "confidence": 0.9}]}\n'
)
ZOE = [Mention(0, 3, "Zoë"), Mention(8, 11, "her")]
DOCUMENT = Document(
    "Zoë\u2028met her aunt. She",
    "en",
    "a",
    [
        Entity(1, ZOE, "Zoë", "person"),
        Entity(2, [Mention(8, 16, "her aunt"), Mention(18, 21, "She")], parts=(1,)),
    ],
    links=[Link(*ZOE, "model", 0.9)],
)


def test_version_1_is_written_and_opens_whole(tmp_path):
    assert to_json(DOCUMENT) == VERSION_1
    (tmp_path / "a.jsonl").write_text(VERSION_1 * 2, encoding="utf-8")
    assert read_json(tmp_path / "a.jsonl") == [DOCUMENT, DOCUMENT]
    assert read_json(tmp_path / "a.jsonl")[0].links == DOCUMENT.links


def test_quotations_are_written_and_read_back(tmp_path):
    quotations = [Quotation(4, 16, 1, (2,), 0.75), Quotation(18, 21)]
    (tmp_path / "a.json").write_text(to_json(replace(DOCUMENT, quotations=quotations)), "utf-8")
    assert read_json(tmp_path / "a.json")[0].quotations == quotations


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"end": 99}, "4:99 is not in the text"),
        ({"speaker": 7}, "unknown entity 7"),
        ({"addressees": [8]}, "unknown entity 8"),
        ({"confidence": 2}, "between 0 and 1"),
        ({"start": "4"}, "integer"),
    ],
)
def test_a_bad_quotation_is_reported(tmp_path, fault, message):
    record = json.loads(VERSION_1) | {"quotations": [{"start": 4, "end": 9, "speaker": 1} | fault]}
    (tmp_path / "a.json").write_text(json.dumps(record))
    with pytest.raises(CongruoError, match=f"line 1: .*{message}"):
        read_json(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (VERSION_1.replace('"version": 1', '"version": 9'), "upgrade congruo"),
        (VERSION_1.replace('"end": 3', '"end": 2'), "'Zoë' is not at 0:2"),
        ('{"version": 1}', "lacks 'text'"),
        (VERSION_1[:40], "is not JSON"),
    ],
)
def test_a_bad_result_is_reported_with_its_line(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_text(VERSION_1 + line, encoding="utf-8")
    with pytest.raises(CongruoError, match=f"a.jsonl, line 2: .*{message}"):
        read_json(tmp_path / "a.jsonl")


def test_the_terminal_view_nests_brackets_and_lists_entities():
    assert to_terminal(DOCUMENT, colour=False) == (
        "[Zoë]₁\u2028met [[her]₁ aunt]₂. [She]₂\n\n  1  Zoë · her\n  2  her aunt · She\n"
    )
    assert "\x1b[36mher\x1b[0m" in to_terminal(DOCUMENT, colour=True)


def test_a_text_cannot_steer_the_terminal():
    assert "\x1b" not in to_terminal(Document("a \x1b[2J b"), colour=False)
