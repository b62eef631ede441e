"""Quotations, their tags and their forms of address, before any entity is known."""

import pytest
from support import analysed


def turns(lang, text, kind="turns"):
    """Each turn's parts, and its tag's subject."""
    analysis = analysed(lang, text)
    words = analysis.parse.words
    return [
        (
            [text[words[first].start : words[last].end] for first, last in turn.quotes],
            turn.tag and turn.tag.subject.text,
        )
        for turn in getattr(analysis.dialogue, kind)
    ]


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''", "«»"])
def test_english_marks(marks):
    speech = f"{marks[0]}We are late,{marks[1]}"
    assert turns("en", f"It rained. {speech} said Ida.") == [([speech], "Ida")]


@pytest.mark.parametrize("marks", ["„“", "»«", "«»", '""', "‚‘", "›‹"])
def test_german_marks(marks):
    speech = f"{marks[0]}Wir sind spät dran{marks[1]}"
    assert turns("de", f"Es regnete. {speech}, sagte Anna.") == [([speech], "Anna")]


def test_speech_that_a_tag_interrupts_is_one_turn():
    assert turns("en", '"Come," said Ida, "we are late."') == [
        (['"Come,"', '"we are late."'], "Ida")
    ]


@pytest.mark.parametrize("dash", ["—", "–", "--"])
def test_a_dash_opens_speech_up_to_its_tag(dash):
    text = f"{dash} Are you coming? asked Tom.\n\n{dash} No, said Jane, I am tired."
    assert turns("en", text) == [
        ([f"{dash} Are you coming?"], "Tom"),
        ([f"{dash} No,", "I am tired."], "Jane"),
    ]


def test_speech_of_several_paragraphs_is_one_quotation():
    speech = "“I was born in Leeds.\n\n“Later I moved to York,”"
    assert turns("en", f"{speech} said Ida.") == [([speech], "Ida")]


def test_a_scrap_that_answers_is_speech_and_a_title_is_not():
    asked = '"Who wrote it?" asked Tom.\n\n'
    assert turns("en", f'{asked}"The one with the" She broke off.')[1][0] == ['"The one with the"']
    assert len(turns("en", f'{asked}"Bleak House" lay on the table.')) == 1


@pytest.mark.parametrize(
    ("tag", "sure"),
    [("offered Tom", True), ("he pointed out", True), ("and he climbed the stairs", False)],
)
def test_any_verb_tags_speech_whose_sentence_it_goes_on_with(tag, sure):
    (turn,) = analysed("en", f'"We are late," {tag}.').dialogue.turns
    assert turn.tag.sure == sure


def test_a_missing_mark_ends_a_quotation_with_its_paragraph():
    text = 'Ida said, "I am going home.\n\nThe door closed.\n\n"Wait," said Tom.'
    assert turns("en", text) == [(['"I am going home.'], "Ida"), (['"Wait,"'], "Tom")]


def test_an_apostrophe_closes_nothing():
    speech = "'The boys' hats are gone,'"
    assert turns("en", f"{speech} said Tom.") == [([speech], "Tom")]


def test_speech_within_speech_has_its_own_tag():
    text = "“Then Tom said, ‘I am off,’ and left,” said Ida."
    assert turns("en", text)[0][1] == "Ida"
    assert turns("en", text, "nested") == [(["‘I am off,’"], "Tom")]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", 'The so-called "Green Deal" passed.'),
        ("en", "She read “Great Expectations” twice."),
        ("en", "The pipe is 3\" wide and 6' long."),
        ("en", "Bring:\n\n— a tent\n\n— two ropes"),
        ("de", "Vor dem »Schloß« hielten sie an."),
    ],
)
def test_titles_measures_and_lists_are_no_speech(lang, text):
    assert turns(lang, text) == []


@pytest.mark.parametrize(
    ("lang", "text", "subject"),
    [
        ("en", '"Stop," the old man whispered.', "the old man"),
        ("en", 'Captain Bell said--\n\n"We will write now."', "Captain Bell"),
        ("en", '"Who is there?" came Jane\'s voice.', "Jane 's"),
        ("en", 'Jane took the letter, adding, "I will read it."', "Jane"),
        ("de", "»Kommst du?« fragte ihn Anna.", "Anna"),
        ("de", "»Gut«, schmunzelte der Wirt.", "der Wirt"),
        ("de", "Paul lachte, Anna aber sagte: »Ich bleibe hier.«", "Anna"),
        ("en", '"No." Ida said that she would come.', None),
        ("en", '"Why?" She did not answer.', None),
    ],
)
def test_a_tag_names_its_subject(lang, text, subject):
    assert [found for _, found in turns(lang, text)] == [subject]


@pytest.mark.parametrize(
    ("lang", "text", "called"),
    [
        ("en", '"Come, Tom, sit down," said Ida.', ["Tom"]),
        ("en", '"I saw Tom today," said Ida.', []),
        ("en", '"Well, Tuesday, if you like," said Ida.', []),
        ("en", '"Good God! you are hurt," cried Ida.', []),
        ("de", "»Jott, das ist schön, Anna«, sagte Paul.", ["Anna"]),
    ],
)
def test_forms_of_address(lang, text, called):
    (turn,) = analysed(lang, text).dialogue.turns
    assert [markable.head.form for markable in turn.called] == called


@pytest.mark.parametrize(
    ("lang", "text", "speaker"),
    [
        ("de", "„Ich halte das für falsch“, zitiert die Zeitung den Minister.", "den Minister"),
        ("de", "„Ich halte das für falsch“, wird der Minister zitiert.", "der Minister"),
        ("de", "Das Blatt zitierte den Trainer mit den Worten: „Ich bleibe.“", "den Trainer"),
        ("en", '"I think it is wrong," the paper quoted the minister as saying.', "the minister"),
        ("en", 'Ida quoted the poem: "I am not yet born."', "Ida"),
    ],
)
def test_the_one_who_is_quoted_speaks(lang, text, speaker):
    assert [subject for _, subject in turns(lang, text)] == [speaker]
    assert {v.speaker.text for v in analysed(lang, text).voices if v.speaker} <= {speaker}


def test_a_word_that_the_lexicon_lacks_is_called_on_after_o():
    (turn,) = analysed("de", "„Höre mich an, o Scheik!“ rief der Sklave.").dialogue.turns
    assert [markable.text for markable in turn.called] == ["Scheik"]
