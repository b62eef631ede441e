import pytest
from scripted import rules_of, scripted
from support import chains

import congruo
from congruo.coref.rules.schemes import SCHEMES


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_rule_can_be_switched_off_alone(scheme):
    names = [rule.name for rule in scripted("en", scheme=scheme).rules]
    assert len(set(names)) == len(names) > 5
    for name in names:
        left = [rule.name for rule in scripted("en", scheme=scheme, disable=[name]).rules]
        assert left == [other for other in names if other != name]


def test_without_any_rule_the_models_links_stand():
    resolver = scripted("en", {("her", "He"): 0.9}, disable=rules_of())
    assert chains(resolver("He thanked her, and she hurt herself.")) == [["He", "her"]]


def test_one_name_needs_no_list():
    assert chains(scripted("en")("Sue hurt herself.")) == [["Sue", "herself"]]
    assert chains(scripted("en", disable="reflexive")("Sue hurt herself.")) == []


def test_the_rule_of_another_scheme_is_no_error():
    assert scripted("en", scheme="gum", disable=["relative"]).rules == (
        scripted("en", scheme="gum").rules
    )


def test_the_command_switches_a_rule_off(run, tmp_path):
    (tmp_path / "a.txt").write_text("He thanked him.")
    arguments = ["explain", tmp_path / "a.txt", "He", "him", "--lang", "en"]
    assert "ClauseBound keeps" in run(*arguments)[1]
    status, out, _ = run(*arguments, "--disable", "ClauseBound")
    assert (status, "“He” (0:2)" in out, "ClauseBound" in out) == (0, True, False)


class Dear(congruo.Rule):
    cost = 0.9


@pytest.mark.parametrize("model", ["en", "auto"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"disable": ["clausebound"]}, "Unknown rule 'clausebound'. Choose from: .*ClauseBound"),
        ({"rules": [Dear]}, "not an instance of congruo.Rule"),
        ({"rules": [Dear()]}, "Dear needs a cost from 0 to 0.5"),
    ],
)
def test_a_bad_choice_is_refused_on_loading(model, options, message):
    with pytest.raises(congruo.CongruoError, match=message):
        congruo.load(model, **options)
