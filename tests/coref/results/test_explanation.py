from itertools import combinations

import numpy as np
import pytest
from scripted import rules_of, scripted
from support import chains, resolver

import congruo
from congruo import CongruoError

TEXTS = [
    ("en", "The man left. The other man stayed. A man came, and he hurt himself. Tom thanked him."),
    ("en", '"I lost my hat," said Ida. "You are a fool," she told Tom. They saw the art museum.'),
    (
        "en",
        "When she came, Mary Hill, the mayor, who is old, saw Lake Erie and Lake Huron. Hill sat.",
    ),
    ("en", "Tom, can you help me? Ida met John Hill and Peter Hill. They sold their red car."),
    ("de", "Der Mann, der dort steht, wäscht sich. Er ist ein Lehrer. Sie mag die andere Frau."),
    ("de", "„Ich komme“, sagte Ida. Bevor er ging, nahm Paul ihr Buch. Es lag auf seinem Tisch."),
]
RULES = set(rules_of())


def at_random(seed):
    def chances(markable, before):
        draw = np.random.default_rng([seed, markable.index])
        return 0.99 * draw.dirichlet(np.full(len(before) + 1, 1 / (len(before) + 1)))[1:]

    return chances


def ends(link):
    return (link.earlier.start, link.earlier.end), (link.later.start, link.later.end)


@pytest.fixture(
    params=[(*case, seed) for case in TEXTS for seed in (1, 2)],
    ids=lambda case: f"{case[1].split()[1]} {case[2]}",
)
def without(request):
    """A text under random scores, as a function of the rules that are switched off."""
    lang, text, seed = request.param
    results = {}

    def resolve(off):
        if (key := frozenset(off)) not in results:
            results[key] = scripted(lang, at_random(seed), disable=off, singletons=True)(text)
        return results[key]

    return resolve


def test_switching_off_each_named_cause_in_turn_joins_two_mentions_or_leaves_it_to_the_model(
    without,
):
    free = without(RULES)
    linked = set(map(ends, free.links))
    spans = sorted((m.start, m.end) for entity in free.entities for m in entity.mentions)
    for pair in combinations(spans, 2):
        off = []
        while (why := without(off).explain(*pair)).cause in RULES and (pair in linked or not off):
            assert why.cause not in off and why.cause in str(why)
            off.append(why.cause)
        assert why.same == (why.cause is None) and why.cause not in off
        assert why.same or pair not in linked, str(why)


def test_a_rule_is_named_for_each_link_that_it_alone_removes_and_for_no_other(without):
    free = without(RULES)
    for name in RULES:
        alone = without(RULES - {name})
        for why in (alone.explain(*ends(link)) for link in free.links):
            assert why.same or why.cause == name, str(why)
            if why.proposed and not why.constraint:
                assert free.explain(*ends(why.proposed)).same, str(why)


def test_the_rule_that_is_named_among_all_would_remove_the_link_alone(without):
    whole = without(())
    for why in (whole.explain(*ends(link)) for link in without(RULES).links):
        if why.proposed and not why.constraint:
            alone = without(RULES - {why.cause})
            assert ends(why.proposed) not in map(ends, alone.links), str(why)


def test_a_banned_link_is_shown_with_its_rule_and_the_models_confidence():
    text, links = "The man left. The other man stayed.", {("The other man", "The man"): 0.94}
    why = scripted("en", links)(text).explain("The man", "The other man")
    assert (why.cause, why.constraint) == ("other", None)
    assert str(why).endswith(
        "The rule “other” removes the link “The man” (0:7) ← “The other man” (14:27): model, 0.94."
    )
    assert chains(scripted("en", links, disable=["other"])(text)) == [["The man", "The other man"]]


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("en", "The man left. The other man stayed."),
        ("de", "Der Mann ging. Der andere Mann blieb."),
        ("models/de-news", "Der Mann ging. Der andere Mann blieb."),
    ],
)
def test_a_trained_model_is_blamed_only_if_it_does_not_link_without_the_rule(model, text):
    why, free = (resolver(model, disable=off)(text).explain(5, 26) for off in ((), ("other",)))
    assert why.cause == ("other" if free.same else "model")


@pytest.mark.parametrize(
    ("text", "links", "pair", "cause"),
    [
        (
            "Ida is a nurse. The nurse left.",
            {("The nurse", "a nurse"): 0.9},
            ("a nurse", "The nurse"),
            "predicative",
        ),
        (
            "She said that the girl hurt herself.",
            {("herself", "She"): 0.9},
            ("She", "herself"),
            "reflexive",
        ),
        (  # the favourite is refused, and the runner-up banned
            "The tables fell. The dog saw him.",
            {("him", "The dog"): 0.6, ("him", "The tables"): 0.3},
            ("The tables", "him"),
            "likely-agreement",
        ),
    ],
)
def test_every_way_of_losing_a_link_has_its_name(text, links, pair, cause):
    off = ["Agreement"]
    assert scripted("en", links, disable=off)(text).explain(*pair).cause == cause
    assert scripted("en", links, disable=[*off, cause])(text).explain(*pair).same


def test_a_link_that_the_model_never_saw_is_not_blamed_on_it():
    class Hidden(congruo.Rule):
        def withholds(self, analysis):
            yield analysis.markables[1], analysis.markables[0]

    why = scripted("en", {("He", "Tom"): 0.9}, rules=[Hidden()])("Tom came. He left.").explain(
        0, 10
    )
    assert why.cause == "Hidden" and str(why).endswith("“Hidden” allows no link between them.")


def test_the_papers_scorer_is_not_blamed_for_what_is_no_mention():
    document = resolver("tests/stored/0.1.0/paper-model")("Ida is a nurse. She left.")
    assert document.explain("a nurse", "She").cause == "predicative"


def test_the_model_the_least_confidence_and_the_given_mentions_are_causes_too():
    text = "Tom met Paul. Max thanked him. He left."
    links = {("him", "Max"): 0.6, ("him", "Paul"): 0.3}
    assert scripted("en", links)(text).explain("Paul", "him").same
    assert scripted("en", links)(text).explain("Paul", "He").cause == "model"
    strict = scripted("en", links, min_confidence=0.5)(text)
    assert strict.explain("Paul", "him").cause == "min_confidence"
    given = scripted("en", links)(text, mentions=[(0, 3), (26, 29)])
    assert given.explain("Paul", "him").cause == "mentions"


def test_an_explanation_gives_the_chain_of_links():
    document = scripted("en", {("She", "Mary"): 0.8})('"I agree," said Mary. She hurt herself.')
    explanation = document.explain("herself", document.entities[0].mentions[0])
    assert explanation.same
    assert [link.reason for link in explanation.links] == ["reflexive", "model", "speaker"]
    assert explanation.links[1].confidence == pytest.approx(0.8)


def test_an_explanation_names_the_constraint_and_the_mentions_that_break_it():
    document = scripted("en", {("He", "Tom"): 0.9})("Tom came in. He thanked him.")
    why = document.explain((0, 3), 24)
    assert (why.same, why.constraint, why.cause) == (False, "ClauseBound", "ClauseBound")
    assert [mention.text for mention in why.conflict] == ["He", "him"]
    assert "ClauseBound keeps “He” (13:15) apart from “him”" in str(why)


def test_a_place_without_a_mention_is_refused():
    with pytest.raises(CongruoError, match="At 4:7 there is 'met'"):
        scripted("en")("Tom met Paul.").explain((4, 7), "Tom")
