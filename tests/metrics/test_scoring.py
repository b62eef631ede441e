import re

import pytest
from formats.samples import RICH
from support import DATA, conllu, json_lines, needs_data, tabbed

from congruo import CongruoError
from congruo.formats.conllu import parse_conllu, read_conllu
from congruo.metrics.scoring import score


def conll(key, response, match="exact", singletons=False):
    documents = parse_conllu(key, "key"), parse_conllu(response, "response")
    return score(*documents, match, singletons)["conll"].f1


@needs_data
def test_every_reference_score_is_reproduced():
    folder = DATA / "scorer"
    rows = json_lines(folder / "expected.jsonl")
    assert rows
    for row in rows:
        key, response = (read_conllu(folder / row[side]) for side in ("key", "response"))
        scores = score(key, response, row["match"], row["singletons"])
        for name in ("muc", "bcub", "ceafm", "ceafe", "lea", "blanc"):
            assert scores[name] == pytest.approx(row[name], abs=1e-5), (row["response"], name)


@pytest.mark.parametrize(
    ("response", "matches"),
    [
        ("the/(e1--3 old man/e1) and he/(e1--1)", {"exact", "partial", "head"}),
        ("the/(e1--1 old man/e1) and he/(e1--1)", {"exact", "partial"}),
        ("the old/(e1--2 man/e1) and he/(e1--1)", {"partial", "head"}),
        ("the old man/(e1--1 and/e1) he/(e1--1)", {"head"}),
        ("the/(e1--2 old/e1) man and he/(e1--1)", set()),
    ],
)
def test_the_three_matches_differ_as_defined(response, matches):
    key = conllu("the/(e1--3 old man/e1) and he/(e1--1)")
    full = {m for m in ("exact", "partial", "head") if conll(key, conllu(response), m) == 1}
    assert full == matches


def test_where_the_key_has_trees_both_sides_take_heads_from_them():
    key = RICH.replace("(e2-place-2", "(e2-place-1")
    response = re.sub(r"\t\d+\t[a-z]+\t", "\t_\t_\t", RICH.replace("-place-2", "-place-1"))
    response = response.replace("\tEntity=(e2-place-1", "\t_").replace("=e2)", "=(e2--1)")
    assert conll(key, response, "head", singletons=True) == 1
    assert conll(key, response, "exact", singletons=True) < 1


def test_a_response_may_lack_the_keys_empty_nodes():
    key = RICH.replace("(e4-event-2", "").replace("Entity=e4)", "_")
    assert conll(key, re.sub(r"7\.1\t.*\n", "", key), singletons=True) == 1


def test_singletons_count_only_on_request():
    key, response = conllu("a/(e1) b/(e1) c/(e2)"), conllu("a/(e1) b/(e1) c")
    assert conll(key, response) == 1
    assert conll(key, response, singletons=True) < 1


def test_documents_pair_up_by_id():
    one, two = conllu("a/(e1) b/(e1)", name="one"), conllu("c d/(e2) e/(e2)", name="two")
    assert conll(one + two, two + one) == 1


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (conllu("a x c"), "response, line 5: has 'x' where the key has 'b'"),
        (conllu("a b"), "has 2 words, the key's has 3"),
        (conllu("a b c") + conllu("d", name="more"), "has 2 documents, the key has 1"),
    ],
)
def test_other_words_are_an_error_not_a_low_score(response, message):
    with pytest.raises(CongruoError, match=message):
        conll(conllu("a b c"), response)


def with_zeros(*zeros):
    """Ana is e1 and Eva e2. Each zero of the second sentence is given as "ID DEPS ENTITY"."""
    rows = [f"{k} {form} _ _ _ _ _ _ _ _" for k, form in enumerate(("vio", "y", "habló"), 1)]
    rows += ["{} _ _ _ _ _ _ _ {} Entity=({}--1)".format(*zero.split()) for zero in zeros]
    rows.sort(key=lambda row: float(row.split()[0]))
    return conllu("Ana/(e1--1) y Eva/(e2--1)") + tabbed("\n".join(rows))


@pytest.mark.parametrize(
    ("zeros", "right"),
    [
        (("1.1 1:obj e2", "1.2 1:nsubj e1"), True),  # the relation outweighs the place
        (("1.1 1:obj e1", "1.2 1:nsubj e2"), False),
        (("0.1 1:obl:arg e2", "3.1 1:nsubj|3:nsubj e1"), True),  # a parent in common will do
        (("0.1 3:nsubj e1", "3.1 3:obj e2"), False),
        (("1.1 _ e1", "1.2 _ e2"), True),  # without dependencies, the place decides
    ],
)
def test_zeros_are_paired_by_their_dependencies(zeros, right):
    key = with_zeros("1.1 1:nsubj e1", "1.2 1:obj e2")
    assert (conll(key, with_zeros(*zeros), "head") == 1) == right


def test_zeros_of_different_sentences_are_never_paired():
    key, response = with_zeros("1.1 1:nsubj e1"), with_zeros()
    response = response.replace(
        "2\ty", "1.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1--1)\n2\ty", 1
    )
    assert conll(key, response) == pytest.approx(1 / 4)
