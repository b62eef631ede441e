import json
import re
from itertools import pairwise

import pytest
from support import ROOT

from congruo import CongruoError
from congruo.coref.lang.syntax import Token
from congruo.coref.scorers.neural.encoder.pieces import Pieces

# Each word's pieces as release 0.1.0 found them, from the offsets of tokenizers 0.23.
STORED = json.loads((ROOT / "tests" / "stored" / "pieces.json").read_text(encoding="utf-8"))


def tokens(text):
    """Words end at a space, or at a bar where no space follows."""
    return [
        Token(index, form, form.lower(), form, "X", "", "", {}, 0, space_before=before != "|")
        for index, (before, form) in enumerate(re.findall(r"([ |]?)([^ |]+)", text))
    ]


def by_word(pieces, text):
    ids, starts = pieces.split(tokens(text))
    return [ids[a:b] for a, b in pairwise(starts)]


@pytest.fixture(scope="module", params=["FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"])
def encoder(request):
    hub = pytest.importorskip("huggingface_hub", reason="the extra `accurate` is not installed")
    cached = hub.try_to_load_from_cache(request.param, "tokenizer.json")
    path = cached or hub.hf_hub_download(request.param, "tokenizer.json")
    return Pieces(path), STORED[request.param]


def test_each_word_gets_the_pieces_that_the_models_were_trained_on(encoder):
    pieces, expected = encoder
    assert {text: by_word(pieces, text) for text in expected} == expected


def test_a_character_that_the_tokenizer_drops_leaves_the_next_words_their_pieces(encoder):
    pieces, _ = encoder
    assert by_word(pieces, "\x07 Ida|, (|Tom|)")[1:] == by_word(pieces, "Ida|, (|Tom|)")


def test_every_word_of_a_long_text_gets_between_one_and_twelve_pieces(encoder):
    words = by_word(encoder[0], "\u200b zu|m ?|!|? " * 200 + "x7" * 500)
    assert len(words) == 1201
    assert {min(map(len, words)), max(map(len, words))} == {1, 12}
    assert by_word(encoder[0], "") == []


def test_a_damaged_tokenizer_is_named(tmp_path):
    pytest.importorskip("tokenizers", reason="the extra `accurate` is not installed")
    (tmp_path / "tokenizer.json").write_text('{"version": "1.')
    with pytest.raises(CongruoError, match=r"tokenizer\.json: is damaged"):
        Pieces(tmp_path / "tokenizer.json")
