from types import SimpleNamespace

import pytest

from congruo import Corrections
from congruo.coref.decoding.offers import Offer
from congruo.integrations.server.doubts import doubts


def decoded(chains, links, offers=()):
    """Each chain's first mention is what makes it its entity."""
    size = sum(map(len, chains))
    head = SimpleNamespace(index=0)
    return SimpleNamespace(
        markables=[
            SimpleNamespace(index=m, names=(), kind="noun", head=head, is_third_person=True)
            for m in range(size)
        ],
        chains=dict(enumerate(chains, 1)),
        entity_of={m: k for k, chain in enumerate(chains, 1) for m in chain},
        links=[Offer(i, j, 0, sure, "model") for i, j, sure in links],
        offers=lambda _: [Offer(i, j, 0, sure, "model") for i, j, sure in offers],
        surest=min,
        find=lambda span: [span[0]],
        quotations={},
        document=SimpleNamespace(words=[]),
    )


def test_a_doubt_weighs_by_the_mentions_that_hang_on_it():
    links = [(0, 1, 0.1), (0, 2, 0.6), (2, 3, 0.99), (3, 4, 0.99), (0, 5, 0.95)]
    found = doubts(decoded([list(range(6))], links), Corrections())
    assert [(d.subject, d.affected) for d in found] == [(2, 3), (1, 1)]


def test_links_with_nearly_the_same_mentions_make_one_question():
    links = [(0, 1, 0.8), (1, 2, 0.4), (2, 3, 1), (3, 4, 1)]
    (found,) = doubts(decoded([list(range(5))], links), Corrections())
    assert (found.subject, found.chance) == (2, pytest.approx(0.6))


def test_a_near_miss_is_a_question_until_it_is_answered():
    now = decoded([[0, 1], [2, 3, 4]], [], [(1, 2, 0.3)])
    assert [tuple(doubt) for doubt in doubts(now, Corrections())] == [("entity", 2, 1, 0.3, 2)]
    assert doubts(now, Corrections(cannot_link=[(0, 4)])) == []
