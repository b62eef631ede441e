from itertools import combinations
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from congruo.coref.results.spans import untangle


def untangled(phrases):
    markables = [SimpleNamespace(head=SimpleNamespace(index=head)) for _, head, _ in phrases]
    return untangle(markables, [(first, last) for first, _, last in phrases])


@given(st.lists(st.tuples(*[st.integers(0, 12)] * 3).map(sorted), max_size=10))
def test_spans_end_up_nested_or_apart_and_keep_their_heads(phrases):
    found = untangled(phrases)
    assert all(s is None or s[0] <= p[1] <= s[1] for s, p in zip(found, phrases, strict=True))
    words = [set(range(first, last + 1)) for first, last in filter(None, found)]
    assert all(a < b or b < a or not a & b for a, b in combinations(words, 2))


def test_the_longer_span_retreats_unless_its_head_lies_in_the_other():
    assert untangled([(0, 0, 3), (3, 4, 4), (0, 2, 9)]) == [(0, 2), (3, 4), (0, 9)]
    assert untangled([(0, 3, 3), (3, 4, 4)]) == [(0, 4), (3, 4)]
