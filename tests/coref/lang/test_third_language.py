"""Dutch, from a code and a parser of Universal Dependencies alone."""

import ast
import re

import pytest
import spacy
from scripted import scripted
from spacy.tokens import Doc
from support import ROOT, chains, conllu

import congruo
from congruo.coref import lang
from congruo.coref.parsing import pipelines

WORDS = {
    word: analysis
    for words, *analysis in [
        ("anna eva marie", "PROPN", "Gender=Fem|Number=Sing"),
        ("jan piet kees", "PROPN", "Gender=Masc|Number=Sing"),
        ("hij hem", "PRON", "Gender=Masc|Number=Sing|Person=3|PronType=Prs"),
        ("zij", "PRON", "Gender=Fem|Number=Sing|Person=3|PronType=Prs"),
        ("zich", "PRON", "Person=3|PronType=Prs|Reflex=Yes"),
        ("kwam lachte wast zag is", "VERB", ""),
        ("arts", "NOUN", "Number=Sing"),
        (".", "PUNCT", ""),
    ]
    for word in words.split()
}


class Dutch(lang.Language):
    code = "nl"
    pipeline = "nl_toy"


@spacy.Language.component("toy_parser")
def toy_parser(doc):
    """Each sentence is a subject, a verb, perhaps an object or a predicate, and a full stop."""
    words, heads, deps = [token.text for token in doc], [], []
    for stop in sorted({*(k + 1 for k, word in enumerate(words) if word == "."), len(words)}):
        first, size = len(heads), stop - len(heads)
        is_copula = "is" in words[first:stop]
        rest = ["cop", "ROOT"] if is_copula else ["ROOT", "obj"][: size - 2]
        deps += ["nsubj", *rest, "punct"] if size > 2 else ["ROOT", "punct"][:size]
        heads += [first + deps[first:].index("ROOT")] * size
    pos, morphs = zip(*(WORDS.get(word.lower(), ("X", "")) for word in words), strict=True)
    spaces = [bool(token.whitespace_) for token in doc]
    return Doc(doc.vocab, words, spaces, tags=pos, pos=pos, morphs=morphs, heads=heads, deps=deps)


@pytest.fixture
def model(run, tmp_path, monkeypatch):
    monkeypatch.setenv("CONGRUO_CACHE", str(tmp_path))
    nlp = spacy.blank("nl")
    nlp.add_pipe("toy_parser")
    nlp.to_disk(tmp_path / f"nl_toy-{pipelines.VERSION}")
    stories = [
        conllu(f"{name}/(e1) kwam .", f"{pronoun}/(e1) lachte .", name=name)
        for name, pronoun in [("Anna", "Zij"), ("Jan", "Hij"), ("Eva", "Zij"), ("Piet", "Hij")]
    ]
    (tmp_path / "train.conllu").write_text("".join(stories))
    lang.register(Dutch())
    arguments = ["--lang", "nl", "--preset", "paper", "-o", tmp_path / "model"]
    assert run("train", tmp_path / "train.conllu", *arguments)[0] == 0
    yield tmp_path / "model"
    del lang.LANGUAGES["nl"]


@pytest.mark.parametrize("change", [str, str.upper, "Hoofdstuk 1.\n\nNoord-\nzee. {}".format])
def test_it_trains_and_resolves(model, change):
    document = congruo.load(model)(change("Marie kwam. Zij lachte."))
    assert document.lang == "nl"
    assert ["marie", "zij"] in [[text.lower() for text in c[-2:]] for c in chains(document)]


def test_rewriting_chunks_and_the_command_serve_it(model, run, tmp_path):
    document = congruo.load(model)(text := "Kees kwam. Hij lachte.")
    assert document.resolved_text(0) == "Kees kwam. Kees lachte."
    assert [chunk.text for chunk in document.chunks()] == [text]
    (tmp_path / "a.txt").write_text(text)
    assert "[Kees]₁ kwam. [Hij]₁" in run("resolve", tmp_path / "a.txt", "--model", model)[1]


def test_the_spacy_component_serves_it(model):
    doc = congruo.spacy_pipeline("nl", model=str(model))("Kees kwam. Hij lachte.")
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Kees", "Hij"]


def test_the_rules_read_its_trees_and_features(model):
    resolver = scripted("nl", {("hem", "Hij"): 0.9, ("Zij", "Hij"): 0.9})
    assert [link.reason for link in resolver("Kees wast zich.").links] == ["reflexive"]
    assert resolver("Hij zag hem.").explain("Hij", "hem").cause == "ClauseBound"
    assert resolver("Hij kwam. Zij lachte.").explain("Hij", "Zij").cause == "Agreement"
    assert resolver("Kees is arts.").explain("Kees", "arts").cause == "predicative"


def test_no_tag_article_or_code_of_a_language_stands_outside_its_folder():
    telltale = re.compile(
        r"en|de|the|der|die|das|den|und|NN[PS]*|NE|VB[DGNPZ]?|PRP\$?|WP\$?|WDT"
        r"|ART|APPR(ART)?|PP(ER|OSAT)|PREL(S|AT)|PRF|[VA]VFIN|nsubjpass|dobj|pobj|sb|oa|nk"
    )
    source = ROOT / "src" / "congruo"
    found = [
        f"{path.relative_to(source)}:{node.lineno}: {node.value}"
        for package in ("coref", "metrics", "integrations")
        for path in (source / package).rglob("*.py")
        if "lang" not in path.relative_to(source).parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and telltale.fullmatch(str(node.value))
    ]
    assert found == []
