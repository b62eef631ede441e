import pytest
from support import CASES, json_lines, resolver

RESOLVED = [case for case in json_lines(CASES / "texts.jsonl") if "resolved" in case]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        *((case["lang"], case["text"], case["resolved"]) for case in RESOLVED),
        ("en", "A nurse came. Her shoes squeaked.", "A nurse came. The nurse's shoes squeaked."),
        ("en", "The boys ran. I saw their dog.", "The boys ran. I saw the boys' dog."),
        (
            "en",
            "Mary,\twho sang,\r\nhurt herself.  She left.",
            "Mary,\twho sang,\r\nhurt herself.  Mary left.",
        ),
        ("en", '"I agree," said Mary.', '"I agree," said Mary.'),
        ("en", "He came. He left.", "He came. He left."),
        ("en", "Ida met Tom. They left.", "Ida met Tom. Ida and Tom left."),
        ("de", "Anna traf Paul. Sie gingen heim.", "Anna traf Paul. Anna und Paul gingen heim."),
        ("de", "Klaus kam. Seine Frau lachte.", "Klaus kam. Klaus' Frau lachte."),
        ("de", "Herr Weber kam. Man dankte ihm.", "Herr Weber kam. Man dankte Herrn Weber."),
        ("de", "Ein alter Mann kam. Ich sah ihn.", "Ein alter Mann kam. Ich sah den alten Mann."),
        (
            "de",
            "Die Kinder spielen. Ich helfe ihnen.",
            "Die Kinder spielen. Ich helfe den Kindern.",
        ),
        ("de", "Ich helfe dem Studenten. Er lacht.", "Ich helfe dem Studenten. Der Student lacht."),
        (
            "de",
            "Die junge Frau kam. Ich half ihr.",
            "Die junge Frau kam. Ich half der jungen Frau.",
        ),
        ("de", "Wir wohnen im Haus. Es ist alt.", "Wir wohnen im Haus. Das Haus ist alt."),
        ("de", "Mein Vater kam. Ich half ihm.", "Mein Vater kam. Ich half meinem Vater."),
    ],
)
def test_pronouns_become_names(lang, text, expected):
    assert resolver(lang)(text).resolved_text() == expected


def test_new_offsets_map_back():
    text = "Mary Hill lost her key. She left."
    rewriting = resolver("en")(text).rewrite()

    def original(part):
        start = rewriting.text.rindex(part)
        return text[slice(*rewriting.original_span(start, start + len(part)))]

    assert [original(p) for p in ("key", "Hill left.", "'s", "lost Mary")] == [
        "key",
        "She left.",
        "her",
        "lost her",
    ]
    assert rewriting.original_span(0, len(rewriting.text)) == (0, len(text))


def test_a_polite_sie_stays_although_it_stands_for_a_name():
    text = "Herr Walz kam herein. „Sie bleiben hier“, rief Anna."
    resolved = resolver("de")(text).correct(must_link=[("Herr Walz", "Sie")])
    assert [m.text for m in resolved.entities[0].mentions] == ["Herr Walz", "Sie"]
    assert resolved.resolved_text() == text
