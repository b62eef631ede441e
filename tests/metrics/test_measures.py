from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from congruo.metrics import measures

ENTITIES = st.dictionaries(st.integers(0, 11), st.integers(0, 4)).map(
    lambda owner: [{m for m in owner if owner[m] == e} for e in set(owner.values())]
)


def together(entities):
    return {pair for entity in entities for pair in combinations(sorted(entity), 2)}


def apart(entities):
    return together([set().union(*entities)]) - together(entities)


def best_alignment(key, response, similarity):
    padded = response + [set()] * len(key)
    return max(sum(map(similarity, key, order)) for order in permutations(padded, len(key)))


def parts(entity, others):
    return sum(bool(entity & other) for other in others) + len(entity.difference(*others))


def resolved_share(entity, others):
    if len(entity) == 1:
        return entity in others
    return len(together([entity]) & together(others)) / len(together([entity]))


SLOW_RECALL = {
    measures.muc: lambda key, response: (
        sum(len(k) - parts(k, response) for k in key),
        sum(len(k) - 1 for k in key),
    ),
    measures.b_cubed: lambda key, response: (
        sum(len(k & r) / len(k) for k in key for m in k for r in response if m in r),
        sum(map(len, key)),
    ),
    measures.ceaf_m: lambda key, response: (
        best_alignment(key, response, lambda k, r: len(k & r)),
        sum(map(len, key)),
    ),
    measures.ceaf_e: lambda key, response: (
        best_alignment(key, response, lambda k, r: 2 * len(k & r) / (len(k) + len(r))),
        len(key),
    ),
    measures.lea: lambda key, response: (
        sum(len(k) * resolved_share(k, response) for k in key),
        sum(map(len, key)),
    ),
    measures.coreference_links: lambda key, response: (
        len(together(key) & together(response)),
        len(together(key)),
    ),
    measures.non_coreference_links: lambda key, response: (
        len(apart(key) & apart(response)),
        len(apart(key)),
    ),
}


@pytest.mark.parametrize("measure", SLOW_RECALL)
@given(ENTITIES, ENTITIES)
def test_each_measure_equals_its_definition(measure, key, response):
    slow = SLOW_RECALL[measure]
    expected = (*slow(key, response), *slow(response, key))
    assert measure(measures.Overlap.of(key, response)) == pytest.approx(expected)
