import json
import os
import random

import pytest
from serving import STORY, opened
from support import resolver

from congruo import CongruoError, Corrections
from congruo.integrations.server.edits import Give, KeepApart, Merge, Rename, Split, Unlink
from congruo.integrations.server.journal import Stale
from congruo.integrations.server.review import Conflict

PAIRS = "Mary hurt herself. Susan cut herself. Peter washed himself."


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.txt").write_text(PAIRS)
    return tmp_path / "a.txt"


def mention(review, words):
    return review.now.find(words)[0]


def entity(review, words):
    return review.now.entity_of[mention(review, words)]


def give(review, words, to):
    return Give(kind="give", mentions=[mention(review, words)], entity=entity(review, to))


def merge(review, a, b):
    return Merge(kind="merge", entity=entity(review, a), other=entity(review, b))


def named(review):
    return {e.name: [m.start for m in e.mentions] for e in review.now.document.entities}


def test_a_mention_that_is_given_away_takes_along_what_hangs_on_it(path):
    path.write_text("Mary Holt met Susan Lang. Susan Lang left. Mary Holt sat. She hurt herself.")
    review = opened(path)
    review.apply(give(review, "She", "Mary Holt"))
    move = give(review, "She", "Susan Lang")
    with pytest.raises(Conflict) as conflict:
        review.apply(move)
    assert "“She”" in conflict.value.steps[0] and "'She' at 58" in str(conflict.value)
    (change,) = review.apply(move, withdraw=[0])["changes"]
    assert (change["what"], change["from"], change["to"]) == (
        "“herself”",
        "Mary Holt",
        "Susan Lang",
    )
    assert named(review) == {"Mary Holt": [0, 43], "Susan Lang": [14, 26, 58, 67]}


@pytest.mark.parametrize("words", ["She", "her", "herself", "Mary Holt#2"])
def test_a_mention_that_a_rule_keeps_out_of_an_entity_joins_all_of_it(path, words):
    path.write_text(
        "Mary Holt met Peter Lang. Mary Holt sat. She hurt herself, and she lost her key. "
        "Peter Lang left. He cut himself. Peter Lang slept. Peter Lang woke."
    )
    review = opened(path)
    names = review.now.find("Peter Lang")
    review.apply(move := give(review, words, "Peter Lang"))
    assert len({review.now.entity_of[m] for m in (*names, *move.mentions)}) == 1


def test_a_merged_entity_has_the_name_of_the_one_that_it_went_into(path):
    review = opened(path)
    review.apply(merge(review, "Mary", "Susan"))
    assert named(review) == {"Susan": [0, 10, 19, 29], "Peter": [38, 51]}


def test_a_merge_says_which_step_kept_the_two_apart(path):
    review = opened(path)
    review.apply(Rename(kind="rename", entity=entity(review, "Peter"), name="Pete"))
    review.apply(KeepApart(kind="apart", entity=1, other=2))
    with pytest.raises(Conflict) as conflict:
        review.apply(merge(review, "Mary", "Susan"))
    assert conflict.value.steps == {1: "Kept Mary apart from Susan"}


def test_a_given_name_stays_behind_when_its_mention_goes_elsewhere(path):
    review = opened(path)
    review.apply(Rename(kind="rename", entity=entity(review, "Susan"), name="Sue"))
    review.apply(give(review, "Susan", "Mary"))
    assert review.now.names[entity(review, "Susan")] == "Mary"


def test_a_pronoun_that_is_split_off_is_listed_but_is_no_name(path):
    review = opened(path)
    review.apply(Split(kind="split", mentions=[mention(review, "himself")]))
    assert named(review)[None] == [51]


def random_edit(review, rng):
    now = review.now
    mentions, (a, b) = rng.sample(sorted(now.entity_of), 2), rng.sample(list(now.chains), 2)
    return rng.choice(
        [
            Give(kind="give", mentions=mentions[:1], entity=a),
            Split(kind="split", mentions=mentions),
            Unlink(kind="unlink", mentions=mentions[:1]),
            Merge(kind="merge", entity=a, other=b),
            Rename(kind="rename", entity=a, name="Ida"),
        ]
    )


def holds(edit, before, now):
    of = now.entity_of
    match edit:
        case Give():
            others = [m for m in before.chains[edit.entity] if m not in edit.mentions]
            return of[edit.mentions[0]] == of[before.surest(others or edit.mentions)]
        case Split():
            return of[edit.mentions[0]] == of[edit.mentions[1]]
        case Unlink():
            return edit.mentions[0] not in of
        case Merge():
            return (
                len({of[before.surest(before.chains[e])] for e in (edit.entity, edit.other)}) == 1
            )
    return now.names[of[before.surest(before.chains[edit.entity])]] == "Ida"


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_hold_patch_the_page_are_saved_and_can_be_undone(path, seed):
    path.write_text(STORY * 2)
    review, rng = opened(path), random.Random(seed)
    page = [review.now.view.block_html(k) for k in range(len(review.now.view.blocks))]
    states = [review.now.document]
    for _ in range(10):
        before, edit = review.now, random_edit(review, rng)
        try:
            answer = review.apply(edit)
        except Conflict as conflict:
            assert review.now is before
            answer = review.apply(edit, list(conflict.steps))
        assert holds(edit, before, review.now), answer["note"]
        page = [answer["blocks"].get(k, html) for k, html in enumerate(page)]
        assert page == [review.now.view.block_html(k) for k in range(len(page))]
        states.append(review.now.document)
    saved = resolver("en")(STORY * 2, corrections=Corrections.read(review.journal.path))
    assert saved.entities == opened(path).now.document.entities == states[-1].entities
    for state in reversed(states[:-1]):
        review.undo()
        assert review.now.document == state
    review.redo()
    assert review.now.document == states[1]


def test_a_correction_that_cannot_be_saved_is_not_made(path, monkeypatch):
    review = opened(path)
    review.apply(merge(review, "Mary", "Susan"))
    before, content = review.now, review.journal.path.read_bytes()

    def full(_):
        raise OSError(28, "")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CongruoError, match="No space left"):
        review.apply(merge(review, "Peter", "Susan"))
    assert review.now is before and review.journal.path.read_bytes() == content
    assert len(list(path.parent.iterdir())) == 2


def test_another_programs_corrections_are_not_overwritten(path):
    first, second = opened(path), opened(path)
    first.apply(merge(first, "Mary", "Susan"))
    with pytest.raises(Stale, match="changed by another program"):
        second.apply(merge(second, "Peter", "Susan"))


def test_a_changed_text_is_noticed_and_keeps_what_still_fits(path):
    path.write_text(text := PAIRS.replace("Peter", "Much later Peter"))
    review = opened(path)
    review.apply(Rename(kind="rename", entity=entity(review, "Peter"), name="Pete"))
    review.apply(Rename(kind="rename", entity=entity(review, "Mary"), name="May"))
    path.write_text(changed := "It rained.\r\n" + text.replace("Peter", "John"))
    with pytest.raises(CongruoError, match="the text has changed"):
        resolver("en")(changed, corrections=Corrections.read(review.journal.path))
    review = opened(path)
    assert "The text has changed" in review.notices[0] and "Peter to Pete" in review.notices[1]
    assert list(named(review)) == ["May", "Susan", "John"]
    path.write_text(text)
    assert list(named(opened(path))) == ["May", "Susan", "Pete"]


def test_a_file_of_the_first_version_opens_whole(path):
    old = {"must_link": [["Mary", "Susan"]], "entities": {"Pete": ["Peter"]}}
    path.with_name("a.txt.corrections.json").write_text(json.dumps(old))
    review = opened(path)
    review.apply(Rename(kind="rename", entity=1, name="May"))
    assert named(opened(path)) == {"May": [0, 10, 19, 29], "Pete": [38, 51]}


def test_a_damaged_file_is_refused_and_left_as_it_is(path):
    (journal := path.with_name("a.txt.corrections.json")).write_text('{"steps": [')
    with pytest.raises(CongruoError, match=r"corrections\.json, line 1: is not JSON"):
        opened(path)
    assert journal.read_text() == '{"steps": ['


def test_a_cast_list_is_the_first_step_and_follows_its_file(path):
    (cast := path.with_name("cast.txt")).write_text("Pete: Peter")
    review = opened(path, cast)
    review.apply(merge(review, "Mary", "Susan"))
    cast.write_text("Piet: Peter")
    review = opened(path, cast)
    assert list(named(review)) == ["Susan", "Piet"] and len(review.journal.steps) == 2
