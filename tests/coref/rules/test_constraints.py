from unittest import mock

import pytest
from scripted import rules_of
from support import analysed

from congruo.coref.lang.syntax import Token
from congruo.solve.sets import Sets

RULES = rules_of()
GRAMMAR = "ClauseBound NpBound Agreement SemanticClass Contrast Names Speaker".split()


def refusal(lang, text, *phrases):
    """Join the phrases one by one, and name the constraint that refuses."""
    analysis = analysed(lang, text)
    index = {markable.text: markable.index for markable in analysis.markables}
    sets = Sets(
        analysis.markables,
        [c for rule in RULES.values() if rule.name in GRAMMAR and (c := rule.constraint(analysis))],
    )
    for phrase in phrases[1:]:
        if not sets.join(index[phrases[0]], index[phrase]):
            return sets.refusal(sets.find(index[phrases[0]]), sets.find(index[phrase]))
    return None


@pytest.mark.parametrize(
    ("lang", "text", "phrases", "expected"),
    [
        ("en", "He admired him.", "He|him", "ClauseBound"),
        ("en", "John came. He admired him.", "John|He|him", "ClauseBound"),
        ("en", "He admired himself and his work.", "He|himself|his", None),
        ("en", "He is the mayor.", "He|the mayor", None),
        ("en", "He took the keys with him.", "He|him", None),
        ("en", "He argued with him.", "He|him", "ClauseBound"),
        ("en", "He tried to help him.", "He|him", "ClauseBound"),
        ("en", "She looked around her.", "She|her", None),
        ("en", "Mrs Roth, the mayor, thanked her.", "Mrs Roth|her", "ClauseBound"),
        ("en", "Mrs Roth, the mayor, thanked her staff.", "Mrs Roth|her", None),
        ("de", "Paul Lenz, der Arzt, dankte ihm.", "Paul Lenz|ihm", "ClauseBound"),
        ("de", "Er spricht mit ihm.", "Er|ihm", "ClauseBound"),
        ("de", "Er hat ihn gesehen.", "Er|ihn", "ClauseBound"),
        ("de", "Der Mann kam und sah ihn.", "Der Mann|ihn", "ClauseBound"),
        ("de", "Dann sah er Tom.", "er|Tom", "ClauseBound"),
        ("de", "Lisa mag sie.", "Lisa|sie", "ClauseBound"),
        ("de", "Paul besuchte Max und dessen Frau.", "Paul|dessen", "ClauseBound"),
        ("de", "Paul besuchte Max und dessen Frau.", "Max|dessen", None),
        ("de", "Ich wasche mich.", "Ich|mich", None),
        ("en", "Anne talks to her manager.", "her|her manager", "NpBound"),
        ("en", "I met the boy and his friend.", "the boy|his friend", "NpBound"),
        ("en", "I met a poet and a nurse.", "a poet|a nurse", "NpBound"),
        ("en", "She is a poet and a nurse.", "a poet|a nurse", None),
        ("en", "I speak as a poet and a nurse.", "a poet|a nurse", None),
        ("en", "I bought the apples, the pears and the plums.", "the pears|the plums", "NpBound"),
        ("en", "Anne talks to her manager.", "Anne|her", None),
        ("de", "Anna und ihr Mann kommen.", "Anna|ihr", None),
        ("de", "Der Mann, der dort steht, lacht.", "Der Mann|der", None),
        ("en", "The doctor came. He left. She slept.", "The doctor|He|She", "Agreement"),
        ("en", "The dogs barked. It left.", "The dogs|It", "Agreement"),
        ("en", "Mrs. Hill came. He left.", "Mrs. Hill|He", "Agreement"),
        ("en", "The firm grew. It hired. They won.", "The firm|It|They", None),
        ("en", "A student came. They left.", "A student|They", None),
        ("de", "Die Frau kam. Die Kinder spielen. Man sah sie.", "sie|Die Frau", None),
        ("de", "Die Frau kam. Die Kinder spielen. Man sah sie.", "sie|Die Kinder", None),
        (
            "de",
            "Die Frau kam. Die Kinder spielen. Man sah sie.",
            "sie|Die Frau|Die Kinder",
            "Agreement",
        ),
        ("de", "Herr Walz kam. „Sie bleiben hier“, rief Anna.", "Herr Walz|Sie", None),
        ("de", "Herr Walz kam. Sie bleiben hier.", "Herr Walz|Sie", "Agreement"),
        ("de", "Herr Walz, ich danke Ihnen. Sie haben mir geholfen.", "Herr Walz|Ihnen|Sie", None),
        ("de", "Herr Walz, das geht Sie nichts an.", "Herr Walz|Sie", None),
        ("de", "Die Kinder kamen. Habt ihr den Hund gesehen?", "Die Kinder|ihr", None),
        ("de", "Die Kinder kamen. Ich habe ihr geholfen.", "Die Kinder|ihr", "Agreement"),
        ("de", "Sie nahm den Knaben auf den Arm. Er weinte.", "den Knaben|Er", None),
        ("de", "Sie half den Kindern. Er weinte.", "den Kindern|Er", "Agreement"),
        ("de", "Das Fräulein kam. Es lachte. Sie ging.", "Das Fräulein|Es|Sie", None),
        ("en", "The senator came. The bicycle fell.", "The senator|The bicycle", "SemanticClass"),
        ("de", "Der Lehrer kam. Das Fahrrad fiel.", "Der Lehrer|Das Fahrrad", "SemanticClass"),
        (
            "en",
            "The upper deck sank. The lower deck held.",
            "The upper deck|The lower deck",
            "Contrast",
        ),
        ("en", "The upper deck sank. The wet deck held.", "The upper deck|The wet deck", None),
        (
            "de",
            "Der linke Arm tut weh. Der rechte Arm ist heil.",
            "Der linke Arm|Der rechte Arm",
            "Contrast",
        ),
        ("en", "Sell the old car. Keep the new car.", "the old car|the new car", "Contrast"),
        (
            "en",
            "The red box fell. The orange box is empty.",
            "The red box|The orange box",
            "Contrast",
        ),
        (
            "de",
            "Das warme Bad half. Das kalte Bad nicht.",
            "Das warme Bad|Das kalte Bad",
            "Contrast",
        ),
        (
            "en",
            "Boeing Chairman Mary Hill resigned.",
            "Boeing|Boeing Chairman Mary Hill",
            "NpBound",
        ),
        ("de", "Er ging Wege, die niemand kannte.", "Wege|die", None),
        ("de", "Angela zog ihre auch weg.", "Angela|ihre", None),
        ("en", "Room 12 is free. Room 14 is taken.", "Room 12|Room 14", "Contrast"),
        ("en", "My aunt called. Your aunt wrote.", "My aunt|Your aunt", "Contrast"),
        ("de", "Autor Roth schrieb. Autor Lenz las.", "Autor Roth|Autor Lenz", "Contrast"),
        (
            "de",
            "Angela Merkel sprach. Die Regierung schwieg.",
            "Angela Merkel|Die Regierung",
            "SemanticClass",
        ),
        ("en", "The ministers spoke. The government fell.", "The ministers|The government", None),
        ("en", "Ida has a brother. He lives in Graz.", "Ida|He", "Agreement"),
        ("de", "Anna: Ich mag Tee.\nBernd: Gut.\nAnna: Wir nicht.", "Anna|Wir", None),
        ("en", '"Can you help me, Tom?" she asked.', "Tom|me", "Speaker"),
        ("en", '"Why?" asked the wolf. "Because," said the girl.', "the wolf|the girl", "Speaker"),
        ("en", "Mr. Hill came. Mrs. Hill left.", "Mr. Hill|Mrs. Hill", "Agreement"),
        ("en", "John Hill came. Peter Hill left.", "John Hill|Peter Hill", "Names"),
        ("en", "Mr. Darcy came. Mr. Bingley left.", "Mr. Darcy|Mr. Bingley", "Names"),
        ("en", "Thomas Hill came. Tom left.", "Thomas Hill|Tom", None),
        (
            "en",
            "We met the Reverend Mr. Kronborg. Peter Kronborg smiled.",
            "the Reverend Mr. Kronborg|Peter Kronborg",
            None,
        ),
        ("en", "Henry James came. James left.", "Henry James|James", None),
        ("en", '"I hope that you stay," said Mary.', "I|you", "Speaker"),
        ("en", '"Will you stay?" asked Mary.', "Mary|you", "Speaker"),
        ("en", '"I saw that he left," said Tom.', "I|he", "Speaker"),
        ("de", "KARL. Ich bleibe. Er setzt sich.\nMARIA. Gut.", "Ich|Er", None),
        ("en", "Mary: I agree.\nJohn: My car is here.", "I|My", "Speaker"),
    ],
)
def test_constraints_refuse_what_grammar_forbids_and_no_more(lang, text, phrases, expected):
    assert refusal(lang, text, *phrases.split("|")) == expected


@pytest.mark.parametrize(
    ("rule", "lang", "text", "expected"),
    [
        ("speaker", "en", 'Mary said, "I lost my hat."', [("I", "Mary"), ("my", "I")]),
        ("speaker", "en", "“Wait,” he cried, “I am coming.”", [("I", "he")]),
        ("speaker", "en", "'I agree,' John replied.", [("I", "John")]),
        ("speaker", "en", 'I saw the "new" house.', []),
        ("speaker", "de", "»Ich warte«, rief der Vater.", [("Ich", "der Vater")]),
        ("speaker", "de", "Maria sagte: „Mein Zug kommt.“", [("Mein", "Maria")]),
        ("speaker", "de", "MARIA. Ich gehe.\nKARL. Ich auch.", [("Ich", "MARIA"), ("Ich", "KARL")]),
        ("speaker", "en", '"We are ready," the soldiers said.', [("We", "the soldiers")]),
        ("speaker", "en", '"We are ready," the captain said.', []),
        ("addressee", "en", "Tom, can you help?", [("you", "Tom")]),
        ("addressee", "de", "Paul, kannst du mir helfen?", [("du", "Paul")]),
        ("addressee", "en", '"You are late," Ida told Tom.', [("You", "Tom")]),
        ("addressee", "de", "„Du bist spät“, sagte Ida zu Paul.", [("Du", "Paul")]),
        ("addressee", "en", "Oh my God, did you see that?", []),
        ("addressee", "en", "Tom says that you can help.", []),
        (
            "acronym",
            "en",
            "The United Nations met. The UN agreed.",
            [("The UN", "The United Nations")],
        ),
        (
            "acronym",
            "de",
            "Die Europäische Union tagt. Die EU spart.",
            [("Die EU", "Die Europäische Union")],
        ),
        ("acronym", "en", "Tom Voss came home. The TV was on.", []),
        ("acronym", "en", "The United Nations met. The EU agreed.", []),
        ("name", "en", "Mary Hill came. Hill left.", [("Hill", "Mary Hill")]),
        ("name", "en", "Mary Hill met John Hill. Hill left.", []),
        ("name", "en", "Italy is warm, and northern Italy is wet.", []),
        ("relative", "en", "I met the man who won.", [("who", "the man")]),
        ("relative", "de", "Da ist der Sohn der Frau, die wir kennen.", [("die", "der Frau")]),
        ("reflexive", "en", "Mary thinks that Sue likes herself.", [("herself", "Sue")]),
        ("reflexive", "de", "Karl glaubt, dass der Gast sich irrt.", [("sich", "der Gast")]),
        ("apposition", "en", "Mary Hill, the mayor, spoke.", [("the mayor", "Mary Hill")]),
        ("apposition", "de", "Karl Weber, der Lehrer, kam.", [("der Lehrer", "Karl Weber")]),
    ],
)
def test_rules_link_what_grammar_decides(rule, lang, text, expected):
    assert [(a.text, b.text) for a, b in RULES[rule].links(analysed(lang, text))] == expected


@pytest.mark.parametrize("name", ["ClauseBound", "NpBound"])
@pytest.mark.parametrize(
    "text", ["he " * 500, "I saw " + "a dog, " * 200 + "and a cat."], ids=["he", "list"]
)
def test_the_work_on_an_endless_list_grows_with_its_length_alone(name, text):
    analysis = analysed("en", text)
    with mock.patch.object(Token, "child", autospec=True, side_effect=Token.child) as looked:
        RULES[name].constraint(analysis)
    assert looked.call_count < 10 * len(analysis.markables) > 1000
