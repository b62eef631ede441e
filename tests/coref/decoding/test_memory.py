import functools
import pickle
from dataclasses import astuple, fields

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support import CASES, ROOT, resolver

from congruo import CongruoError, Corrections, Document
from congruo.coref.decoding.deciding import decide
from congruo.coref.decoding.settling import Options
from congruo.coref.results.resolution import Resolution
from congruo.solve.constraints import Constraint

STORY = (CASES / "runs" / "story.txt").read_text()
TEXTS = {"en": STORY * 3, "de": (ROOT / "examples" / "baeckerei.txt").read_text("utf-8") * 2}
CAST = {"Mary": ["Miss Holt"], "Susan": ["Miss Holt", "Susan Holt"]}


@functools.cache
def resolved(lang, **options):
    return resolver(lang, **options)(TEXTS[lang])


def places(document):
    words = document.words
    return [words[m.head.index][:2] for m in document._evidence.analysis.markables]


def corrections(document):
    mention = st.sampled_from(places(document))
    pair = st.tuples(mention, mention)
    items = {"must_link": pair, "cannot_link": pair, "merges": pair, "unlinked": mention}
    items["names"] = st.tuples(mention, st.sampled_from(["Ida", "Tom"]))
    if starts := [quotation.start for quotation in document.quotations]:
        items["speakers"] = st.tuples(st.sampled_from(starts), st.none() | mention)
    single = [st.fixed_dictionaries({key: st.tuples(item)}) for key, item in items.items()]
    return st.one_of(*single, st.just({"entities": CAST}))


def everything(document):
    """Also the fields that == leaves out."""
    mentions = [astuple(m) for entity in document.entities for m in entity.mentions]
    public = [getattr(document, part.name) for part in fields(Document)]
    return [*public, mentions, document.unbound, document.status]


@pytest.mark.filterwarnings("ignore::congruo.errors.CongruoWarning")
@pytest.mark.parametrize(
    ("lang", "options"),
    [("en", {}), ("de", {}), ("en", {"singletons": True, "min_confidence": 0.4})],
)
@settings(max_examples=30)
@given(data=st.data())
def test_each_correction_gives_what_a_full_decoding_gives(lang, options, data):
    document = resolved(lang, **options)
    evidence, so_far = document._evidence, Corrections()
    for added in data.draw(st.lists(corrections(document), min_size=1, max_size=5)):
        so_far += Corrections(**added)
        afresh = Options(corrections=so_far, **options)
        try:
            expected = Resolution(evidence, afresh, decide(evidence, afresh))
        except CongruoError:
            reject()
        document = document._under(so_far)
        assert everything(document) == everything(expected)
    assert everything(document._under(Corrections())) == everything(resolved(lang, **options))


class Counting(Constraint):
    def __init__(self):
        self.asked = set()

    def summarise(self, mention):
        self.asked.add(mention.text)
        return {mention.text}

    def allows(self, first, second):
        return True

    def merge(self, larger, smaller):
        return larger | smaller


def test_rules_are_asked_only_about_what_a_correction_touches():
    rule = Counting()
    text = "Mary hurt herself. Peter hurt himself. The dog barked."
    document = resolver("en", constraints=(rule,))(text).correct(names=[("Mary", "M")])
    assert {"Peter", "himself"} <= rule.asked
    rule.asked.clear()
    document.correct(must_link=[("Mary", "The dog")])
    assert "The dog" in rule.asked and not {"Peter", "himself"} & rule.asked


def test_a_name_that_rests_on_a_pronoun_follows_a_correction():
    document = resolver("en")("Tom met Paul. His aunt hurt herself.")
    for owner in ("Tom", "Paul"):
        corrected = document.correct(names=[("Tom", "Tom")]).correct(
            must_link=[(owner, "His")], cannot_link=[("Tom", "Paul")]
        )
        assert f"{owner}'s aunt" in [entity.name for entity in corrected.entities]


def test_a_corrected_result_is_pickled_without_its_memory():
    document = resolved("en").correct(unlinked=["She#1"])
    again = pickle.loads(pickle.dumps(document))
    assert again._options.memory is None
    assert again.correct(names=[("Peter", "P")]) == document.correct(names=[("Peter", "P")])
