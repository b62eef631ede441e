import json

import pytest
from support import CASES, conllu

FORMATS = CASES / "formats"


def test_scores_come_as_a_table_or_as_json(run, tmp_path):
    (key := tmp_path / "key").write_text(conllu("a/(e1) b/(e1) c/(e1) d"))
    (response := tmp_path / "response").write_text(conllu("a/(e1) b/(e1) c d"))
    scores = json.loads(run("score", key, response, "--json")[1])
    assert scores["muc"] == pytest.approx([1 / 2, 1, 2 / 3])
    assert scores["conll"] == pytest.approx((2 / 3 + 8 / 13 + 4 / 5) / 3)
    assert run("score", key, response)[1].split()[-2:] == ["CoNLL", "69.40"]
    assert "Choose from: head" in run("score", key, response, "--match", "fuzzy")[2]


def conll(run, key, response, *options):
    status, printed, errors = run("score", key, response, "--json", *options)
    assert status == 0, errors
    return json.loads(printed)["conll"]


def test_a_file_of_two_columns_scores_against_itself_and_against_one_with_words(run, tmp_path):
    narrow = FORMATS / "two_columns.conll"
    wide = (FORMATS / "part0.conll").read_text().replace("d 0 3 key -\n", "")
    (tmp_path / "wide.conll").write_text(wide)
    assert conll(run, narrow, narrow, "--errors") == 1
    assert conll(run, tmp_path / "wide.conll", narrow) == 1
    assert conll(run, narrow, tmp_path / "wide.conll") == 1


def test_one_jsonlines_file_is_key_by_its_clusters_and_response_by_its_predictions(run):
    both = FORMATS / "pred.jsonlines"
    assert conll(run, both, both) == pytest.approx((0 + 1 / 4 + 1 / 2) / 3)
    assert conll(run, both, FORMATS / "part0.conll") == 1


def test_gold_clusters_never_stand_in_for_predictions_nor_these_for_them(run, tmp_path):
    record = json.loads((FORMATS / "pred.jsonlines").read_text())
    for field in ("clusters", "predicted_clusters"):
        partial = {name: value for name, value in record.items() if name != field}
        (path := tmp_path / "a.jsonl").write_text(f"{json.dumps(record)}\n{json.dumps(partial)}\n")
        status, _, errors = run("score", path, path)
        assert (status, f"line 2: has no '{field}'" in errors) == (2, True), errors


@pytest.mark.parametrize("match", ["head", "partial", "exact"])
def test_a_zero_mention_may_stand_elsewhere_in_its_sentence(run, match):
    key, response = FORMATS / "zero_key.conllu", FORMATS / "zero_response.conllu"
    assert conll(run, key, response, "--match", match) == 1


def test_matching_by_heads_that_a_file_lacks_gets_a_warning(run, tmp_path):
    (key := tmp_path / "key").write_text(conllu("the/(e1--2 cat/e1) and it/(e1--1)"))
    assert run("convert", key, "-o", headless := tmp_path / "a.conll")[0] == 0
    assert "a.conll seems to have no heads" in run("score", key, headless)[2]
    assert "a.conll seems to have no heads" in run("score", headless, key, "--match", "partial")[2]
    assert run("score", key, headless, "--match", "partial")[2] == ""
    assert run("score", headless, headless, "--match", "exact")[2] == ""
