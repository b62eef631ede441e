import pickle

import pytest
from linked import linked

MARKED = "{Mary Hill} lost {her} key. {She} left."


def test_new_offsets_map_back():
    document = linked("en", MARKED)
    text, rewriting = document.text, document.rewrite()

    def original(part):
        start = rewriting.text.rindex(part)
        return text[slice(*rewriting.original_span(start, start + len(part)))]

    parts = ("key", "Hill left.", "'s", "lost Mary")
    assert [original(part) for part in parts] == ["key", "She left.", "her", "lost her"]
    assert rewriting.original_span(0, len(rewriting.text)) == (0, len(text))


@pytest.mark.parametrize("copy", [lambda same: same, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_replacement_has_its_entity_and_confidence_and_unpacks_as_four_offsets(copy):
    replacement = copy(linked("en", MARKED).rewrite().replacements[0])
    assert tuple(replacement) == (15, 26, 15, 18)
    assert (replacement.entity, replacement.confidence) == (1, 1)
