"""I and you in stories, letters and chats, with a model that links nothing unless told to."""

import pytest
from scripted import scripted


def heads(document):
    words = document.words
    return [[words[m.head].form for m in entity.mentions] for entity in document.entities]


def same(document, a, b):
    """Whether two words, each at its first place, head or end mentions of one entity."""
    owners = [
        next(
            (
                entity.id
                for entity in document.entities
                for m in entity.mentions
                if m.start <= document.text.index(word) < m.end <= document.text.index(word) + 12
            ),
            word,
        )
        for word in (a, b)
    ]
    return owners[0] == owners[1]


STORY = (
    '"Well, Walter, what do you see?" asked Mary.\n\n"Nothing," I said.\n\n'
    '"You are blind."\n\nI sighed and took my hat.'
)


def test_a_narrator_has_the_name_that_others_call():
    assert ["Walter", "you", "I", "You", "I", "my"] in heads(scripted("en")(STORY))
    assert not scripted("en", disable=["narrator"])(STORY).explain("Walter", "my").same


def test_a_name_that_the_narrator_uses_is_someone_elses():
    assert not scripted("en")(f"{STORY} Walter laughed.").explain("Walter", "my").same


@pytest.mark.parametrize(
    ("lang", "text", "you", "addressee", "me", "writer"),
    [
        (
            "en",
            "Dear Ms Hill,\n\nI got your note.\n\nSincerely,\nPeter Lind",
            "your",
            "Hill",
            "I got",
            "Lind",
        ),
        ("en", "Hello team, I am off. Can you cover?\n\nCheers, Bob", "you", "team", "I am", "Bob"),
        ("en", "Hi Ada,\nI sent you the file.\nPeter", "you", "Ada", "I sent", "Peter"),
        ("en", "> Hi Ada,\n> I sent you the file.\n> Peter", "you", "Ada", "I sent", "Peter"),
        (
            "en",
            "Dear Tom,\n\nI miss you.\n\nYour loving niece,\nAmy",
            "you",
            "Tom",
            "I miss",
            "Amy",
        ),
        ("de", "Liebe Anna,\n\nich danke dir sehr.\n\nDein Paul", "dir", "Anna", "ich", "Paul"),
        (
            "de",
            "Sehr geehrter Herr Lang,\n\nich danke Ihnen.\n\nViele Grüße\nEva Brandt",
            "Ihnen",
            "Lang",
            "ich",
            "Brandt",
        ),
    ],
)
def test_a_letter_is_from_its_signer_to_whom_it_greets(lang, text, you, addressee, me, writer):
    document = scripted(lang)(text)
    assert same(document, you, addressee)
    assert same(document, me, writer)
    assert not same(document, you, me)
    assert not same(scripted(lang, disable=["letter"])(text), me, writer)


def test_each_mail_of_a_thread_has_its_own_writer():
    text = "Hi Ada,\nI sent it.\nBest,\nPeter\n\nHi Peter,\nI got it.\nThanks,\nAda"
    document = scripted("en", {("I", "I"): 0.9})(text)
    assert same(document, "I sent", "Peter")
    assert not same(document, "I sent", "I got")


def test_an_unsigned_letters_writer_is_not_its_addressee():
    text = "Dear Tom,\n\nI am well. The weather is fine. The dog is old. Are you well?"
    assert not same(scripted("en", {("you", "I"): 0.9})(text), "I am", "you")


def test_the_we_of_a_letter_is_not_its_addressee():
    text = "Dear Customer,\n\nWe thank you.\n\nRegards,\nFenwick Ltd"
    assert not same(scripted("en", {("We", "Customer"): 0.9})(text), "We", "you")


def test_a_signers_name_is_without_the_closing():
    document = scripted("de")("Lieber Jonas,\n\nich komme bald.\n\nDeine Marie")
    assert document.entities[-1].name == "Marie"


def test_an_addressees_name_is_without_the_greeting():
    assert scripted("en")("Hi Priya,\nI sent you the file.\nMark").entities[0].name == "Priya"


def test_thanks_to_someone_are_no_signature():
    assert scripted("en")("I found the keys.\nThanks, Tom!").links == []


def test_you_in_a_chat_is_whom_a_turn_calls_answers_or_asks():
    text = (
        "Mary: I lost my keys.\nPeter: You left them here.\n"
        "John: Mary, shall I bring your keys?\nMary: Yes."
    )
    document = scripted("en")(text)
    assert same(document, "You", "Mary")
    assert same(document, "your", "Mary")
    assert not same(scripted("en", disable=["chat"])(text), "You", "Mary")
    assert same(scripted("en")("Mary: Can you call?\nPeter: Yes."), "you", "Peter")


def test_a_chats_turns_are_quotations():
    document = scripted("de")("Anna: Kommst du?\nPaul: Ja.")
    names = {entity.id: entity.name for entity in document.entities}
    assert [
        (document.text[q.start : q.end], names[q.speaker], names[q.addressees[0]])
        for q in document.quotations
    ] == [("Kommst du?", "Anna", "Paul"), ("Ja.", "Paul", "Anna")]


@pytest.mark.parametrize(
    ("sentence", "polite"),
    [
        ("Sie können dort Ihre Adresse ändern.", True),
        ("Sie erreichen uns auch telefonisch.", True),
        ("Sie helfen Ihnen weiter.", False),
        ("Sie stehen oben rechts.", False),
    ],
)
def test_an_opening_sie_is_polite_where_its_sentence_shows_it(sentence, polite):
    resolver = scripted("de", {("Sie", "die Hinweise"): 0.9})
    document = resolver(f"Lesen Sie die Hinweise. {sentence}")
    assert document.explain("die Hinweise", "Sie#2").same != polite


def test_room_for_a_signature_keeps_the_name_apart_from_the_office():
    text = "Dear Tom,\n\nI agree.\n\nYours sincerely,\n\nHelen Marsh\nDirector"
    assert "Helen Marsh" in [entity.name for entity in scripted("en", {})(text).entities]
