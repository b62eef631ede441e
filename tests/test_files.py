import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from congruo import CongruoError, files

TEXT = "„Grüße“, sagte Zoë.\nSie ging – für 5 €.\n"


@pytest.mark.parametrize(
    "data",
    [TEXT.encode(name) for name in "utf-8 utf-8-sig utf-16 utf-32 cp1252".split()]
    + [codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")],
)
def test_common_encodings_give_the_same_text(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    assert files.read_text(tmp_path / "a.txt") == TEXT


@pytest.mark.parametrize("text", ["„Ä“", "Das „Ä“ ist lang.", "Müller", "»", "(((*)))|-\x1b[", ""])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_short_texts_and_those_full_of_punctuation_are_read_right(text, encoding):
    assert files.decode(text.encode(encoding), "a.txt") == text


@given(st.text(st.characters(codec="utf-8", min_codepoint=32, exclude_characters="\ufeff")))
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert files.decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "mac-roman"])
def test_any_other_encoding_can_be_named(encoding):
    assert files.decode(TEXT.encode(encoding), "a.txt", encoding) == TEXT


def test_a_folders_digest_goes_by_content(tmp_path):
    (tmp_path / "weights").write_text("1")
    before = files.digest(tmp_path)
    (tmp_path / "weights").write_text("1")
    assert files.digest(tmp_path) == before
    (tmp_path / "weights").write_text("2")
    assert files.digest(tmp_path) != before


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "line 1: this is binary"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81", "binary"),
        (TEXT.encode("utf-16-le"), "needs --encoding utf-16-le"),
        (b"%PDF-1.7\nplain enough", "binary"),
        ("Grüße\n".encode() + b"f\xfcr", "line 2: byte 0xFC is not utf-8"),
    ],
)
def test_binary_and_damaged_files_are_refused_by_name(tmp_path, data, message):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(CongruoError, match=f"a.txt.*{message}"):
        files.read_text(tmp_path / "a.txt")


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "big.txt").open("wb") as stream:
        stream.truncate(files.MAX_BYTES + 1)
    with pytest.raises(CongruoError, match="over the limit"):
        files.read_text(tmp_path / "big.txt")


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    def parts():
        yield "new"
        raise RuntimeError

    (tmp_path / "out").write_text("old")
    with pytest.raises(RuntimeError):
        files.write_text(tmp_path / "out", parts())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}
