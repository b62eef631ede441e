import textwrap
import unicodedata
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import scripted
from support import ENCODER_MODELS, ROOT, chains, encoder_resolver, resolver

import congruo
from congruo.coref import resolver as module
from congruo.coref.rules.schemes import SCHEMES
from congruo.coref.scorers.model import load_model

EXAMPLES = {
    lang: (ROOT / "examples" / name).read_text(encoding="utf-8")
    for lang, name in (("en", "lighthouse.txt"), ("de", "baeckerei.txt"))
}
WORDS = "he she it his who and of said I you Ida Mr. the dog sie es sich der ihr und sagte Haus im"
PIECES = [*WORDS.split(), *"\"“„'(),.:-🙂3\n\t\u00ad\ud83d", "IDA", "\n\n"]


def assert_well_formed(document, text):
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    assert document.text == text
    assert all(m.text == text[m.start : m.end] == m.text.strip() != "" for m in mentions)
    assert all(m.head in m.words for m in mentions)
    for a, b in combinations(sorted((m.start, m.end) for m in mentions), 2):
        assert a != b
        assert not a[0] < b[0] < a[1] < b[1]


@settings(max_examples=150)
@given(
    st.sampled_from(["en", "de"]),
    st.sampled_from(["general", "pcc"]),
    st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join) | st.text(max_size=30),
)
def test_any_text_gives_well_formed_entities(lang, scheme, text):
    assert_well_formed(resolver(lang, scheme=scheme, singletons=True)(text), text)


@pytest.mark.parametrize("model", ["en", "de", "models/de-news"])
def test_every_model_serves_every_scheme(model):
    loaded = load_model(ROOT / model if "/" in model else model)
    for scheme in SCHEMES:
        document = congruo.Resolver(loaded, scheme)(EXAMPLES[loaded.lang])
        assert_well_formed(document, EXAMPLES[loaded.lang])
        assert document.entities


@pytest.mark.parametrize("lang", EXAMPLES)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: " \n" + text.replace(" ", " \t "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "\n\n".join(textwrap.fill(part, 50) for part in text.split("\n\n")),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\ufeff" + text.replace("nd", "n\u00add"),
    ],
)
def test_odd_spacing_and_spelling_give_the_clean_result(lang, change):
    def plain(document):
        return [
            [unicodedata.normalize("NFC", " ".join(m.replace("\u00ad", "").split())) for m in chain]
            for chain in chains(document)
        ]

    assert plain(resolver(lang)(change(EXAMPLES[lang]))) == plain(resolver(lang)(EXAMPLES[lang]))


def test_schemes_change_spans_and_links():
    text = "Die Stadt, die sich rasch wandelt, ist alt. In der Stadt leben viele Studenten."
    assert chains(resolver("de")(text)) == [["Die Stadt", "die", "sich", "der Stadt"]]
    ((_, second),) = chains(resolver("de", scheme="pcc")(text))
    assert second == "In der Stadt"
    text = "Mary Hill is a doctor. She works here."
    assert chains(resolver("en")(text)) == [["Mary Hill", "She"]]
    assert chains(resolver("en", scheme="gum")(text)) == [["Mary Hill", "a doctor", "She"]]


def test_singletons_come_on_request():
    assert chains(resolver("en")("A dog crossed the road.")) == []
    found = chains(resolver("en", singletons=True)("A dog crossed the road."))
    assert found == [["A dog"], ["the road"]]


def test_every_link_has_a_reason_and_unbound_pronouns_are_reported():
    document = scripted("en", {("She", "Mary"): 0.9})('"I agree," said Mary. She hurt herself.')
    assert [(link.earlier.text, link.later.text, link.reason) for link in document.links] == [
        ("I", "Mary", "speaker"),
        ("Mary", "She", "model"),
        ("She", "herself", "reflexive"),
    ]
    assert [mention.text for mention in scripted("en")("Their roof leaks.").unbound] == ["Their"]


def test_a_possessive_can_look_forward():
    assert chains(resolver("en")("In her speech, Mary Hill was brief.")) == [["her", "Mary Hill"]]


def test_a_name_is_headed_by_its_first_word_after_the_title():
    document = resolver("en")("Dr. Mary Hill came. She left.")
    assert document.words[document.entities[0].mentions[0].head].form == "Mary"


def test_a_name_is_found_again_across_thousands_of_words():
    filler = "Rain fell on a roof. A bus passed a shop. " * 500
    document = resolver("en")(f"Edith Wharton opened a door. {filler} Edith Wharton slept.")
    assert ["Edith Wharton", "Edith Wharton"] in chains(document)


def test_pipe_equals_single_calls():
    texts = ["Mary lost her key.", "", "John hurt himself.", EXAMPLES["en"]] * 30
    assert list(resolver("en").pipe(iter(texts))) == [resolver("en")(text) for text in texts]


def test_auto_gives_each_text_to_the_model_of_its_language():
    texts = [EXAMPLES["de"], EXAMPLES["en"], EXAMPLES["de"]]
    expected = [resolver(lang)(EXAMPLES[lang]) for lang in ("de", "en", "de")]
    assert list(resolver("auto").pipe(texts)) == list(map(resolver("auto"), texts)) == expected


def test_an_overlong_text_is_refused_at_once():
    with pytest.raises(congruo.CongruoError, match="over the limit"):
        resolver("en")("a " * module.MAX_CHARACTERS)


@pytest.mark.parametrize("model", ENCODER_MODELS)
def test_the_models_with_an_encoder_load_by_name_and_resolve(model):
    accurate = encoder_resolver(model)
    text = EXAMPLES[model[:2]]
    assert_well_formed(accurate(text), text)
    assert len(accurate(text).entities[0].mentions) >= 6
    for odd in ("", ".", "\ud83d er", "a" * 3000 + " he", "he , " * 700):
        assert_well_formed(accurate(odd), odd)
