import json

import pytest
from support import conllu


def test_scores_come_as_a_table_or_as_json(run, tmp_path):
    (key := tmp_path / "key").write_text(conllu("a/(e1) b/(e1) c/(e1) d"))
    (response := tmp_path / "response").write_text(conllu("a/(e1) b/(e1) c d"))
    scores = json.loads(run("score", key, response, "--json")[1])
    assert scores["muc"] == pytest.approx([1 / 2, 1, 2 / 3])
    assert scores["conll"] == pytest.approx((2 / 3 + 8 / 13 + 4 / 5) / 3)
    assert run("score", key, response)[1].split()[-2:] == ["CoNLL", "69.40"]
    assert "Choose from: head" in run("score", key, response, "--match", "fuzzy")[2]
