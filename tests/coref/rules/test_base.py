"""A user's own rule of each kind."""

import pytest
from scripted import scripted
from support import ROOT, chains

import congruo
from congruo.coref.rules.base import Group

TEXT = "The mill closed. The plant was sold. The factory fell."
LINKS = {("The plant", "The mill"): 0.8, ("The factory", "The plant"): 0.7}
ALL = [["The mill", "The plant", "The factory"]]


def resolve(rule, links=LINKS, text=TEXT):
    return scripted("en", links, rules=[rule])(text)


class LastIsFirst(congruo.Rule):
    confidence = 0.75

    def links(self, analysis):
        yield analysis.markables[-1], analysis.markables[0]


class OneSentence(congruo.Constraint):
    def summarise(self, mention):
        return mention.head.sentence

    def allows(self, first, second):
        return first == second

    def merge(self, larger, smaller):
        return larger


def test_a_rule_that_says_nothing_changes_nothing():
    assert chains(resolve(congruo.Rule())) == ALL


def test_a_proposed_link_has_the_rules_name_and_confidence():
    (link,) = resolve(LastIsFirst(), {}).links
    assert (link.earlier.text, link.later.text) == ("The mill", "The factory")
    assert (link.reason, link.confidence) == ("LastIsFirst", 0.75)


def test_a_constraint_outranks_a_proposed_link():
    why = resolve(LastIsFirst(), {}, "He thanked him.").explain("He", "him")
    assert (why.cause, why.proposed.reason) == ("ClauseBound", "LastIsFirst")


@pytest.mark.parametrize(
    ("cost", "last_resort", "chance", "antecedent"),
    [
        (0, False, 0.95, "Tom"),
        (0.2, False, 0.5, "Tom"),
        (0.2, False, 0.95, "Paul"),
        (0, True, 0.5, "Paul"),
        (0, True, 0.05, "Tom"),
    ],
)
def test_its_cost_decides_whether_the_model_overrules_it(cost, last_resort, chance, antecedent):
    rule = LastIsFirst()
    rule.cost, rule.last_resort = cost, last_resort
    document = resolve(rule, {("He", "Paul"): chance}, "Tom met Paul. He left.")
    assert chains(document) == [[antecedent, "He"]]


def test_a_ban_removes_one_link_but_its_ends_can_meet_through_others():
    class NoPlant(congruo.Rule):
        name = "no-plant"

        def forbids(self, mention, antecedent):
            return (mention.text, antecedent.text) == ("The factory", "The plant")

    document = resolve(NoPlant())
    assert chains(document) == [["The mill", "The plant"]]
    assert document.explain("The plant", "The factory").cause == "no-plant"
    assert chains(resolve(NoPlant(), LINKS | {("The factory", "The mill"): 0.25})) == ALL


def test_an_excluded_markable_is_no_mention():
    class NoMills(congruo.Rule):
        def excludes(self, markable):
            return markable.head.lemma == "mill"

    document = scripted("en", LINKS, rules=[NoMills()], singletons=True)(TEXT)
    assert chains(document) == [["The plant", "The factory"]]
    assert document.explain("The mill", "The plant").cause == "NoMills"


def test_a_constraint_on_entities_is_explained_by_its_rule():
    class Local(congruo.Rule):
        def constraint(self, analysis):
            return OneSentence()

    why = resolve(Local()).explain("The mill", "The plant")
    assert (why.cause, why.constraint) == ("Local", "OneSentence")


@pytest.mark.parametrize("option", ["constraints", "rules"])
def test_a_bare_constraint_is_a_rule(option):
    links = {("her", "Mary"): 0.5, ("her", "She"): 0.4, ("She", "her"): 0.9}
    text = "Mary lost her key. She found her hat."
    assert chains(scripted("en", links)(text)) == [["Mary", "her", "She", "her"]]
    limited = scripted("en", links, **{option: [OneSentence()]})
    assert chains(limited(text)) == [["Mary", "her"], ["She", "her"]]


def test_a_bound_markable_takes_an_unlikely_antecedent_or_is_reported():
    class Definite(congruo.Rule):
        def binds(self, markable):
            return markable.determiner == "definite"

    document = resolve(Definite(), {("The plant", "The mill"): 0.05})
    assert chains(document) == [["The mill", "The plant"]]
    assert "The factory" in [mention.text for mention in document.unbound]


def test_an_urged_markable_needs_less_evidence():
    class Eager(congruo.Rule):
        def urges(self, analysis):
            return analysis.markables

    links = {("The plant", "The mill"): 0.3, ("The factory", "The plant"): 0.1}
    assert chains(resolve(congruo.Rule(), links)) == []
    assert chains(resolve(Eager(), links)) == [["The mill", "The plant"]]


def test_a_rule_can_make_a_pronoun_stand_for_several_things():
    class Both(congruo.Rule):
        def groups(self, analysis, clusters, admitted):
            yield Group(2, [0, 1])

    mill, barn, they = resolve(Both(), {}, "The mill faced the barn. They burned.").entities
    assert they.parts == (mill.id, barn.id)


def test_it_serves_the_papers_scorer_too():
    resolver = congruo.load(ROOT / "tests/stored/0.1.0/paper-model", rules=[LastIsFirst()])
    assert "LastIsFirst" in [link.reason for link in resolver(TEXT).links]
