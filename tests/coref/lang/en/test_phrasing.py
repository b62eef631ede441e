import pytest
from linked import linked, rewritten_rest, unmarked


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{A nurse} came. |{Her} shoes squeaked.", "The nurse's shoes squeaked."),
        ("{Mary} left. |Tom made {her} bed.", "Tom made Mary's bed."),
        ("{The boys} ran. |I saw {their} dog.", "I saw the boys' dog."),
        ("{Tom} has a dog. |The brown one is {his}.", "The brown one is Tom's."),
        ("{The nurses} are tired. |{They}'ve worked hard.", "The nurses have worked hard."),
        ("{Mary} came. |{She}'s been ill.", "Mary has been ill."),
        ("{Mary} came. |{She}'s tired.", "Mary is tired."),
        ("{Mary} came. |{She}'d seen the film.", "Mary had seen the film."),
        ("{A customer} called. |{They} wanted a refund.", "The customer wanted a refund."),
        ("We got {a loan from the bank}. |{It} runs out.", "The loan runs out."),
        ("{The mayor of Leeds} spoke. |{He} left.", "The mayor of Leeds left."),
        ("{Many farmers} came. |Two of {them} left.", "Two of the farmers left."),
        ("{Thousands} of workers came. |We heard {their} songs.", "We heard workers' songs."),
        ("He called {b:his} {aunt}. |{She} was out.", "The aunt was out."),
        ("{Acme Inc.} grew fast. |We like {it}.", "We like Acme Inc."),
        ("{Marta Olsen}[1] was a chemist. |{She} won.", "Marta Olsen won."),
        ("{The commit-\ntee} met in June. |{It} agreed.", "The committee agreed."),
    ],
)
def test_a_name_is_fitted_to_its_place(marked, expected):
    assert rewritten_rest("en", marked) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "{A customer} called. {They} want a refund.",
        "{A student} must bring {his} or her passport.",
        "{Tom} came. We asked him/{her} to stay.",
        "{A guest} came. Later s / {he} left.",
        "{The cat} came in. {It} chased the cat.",
        "{The boys} came. We saw {them} all.",
        "{Tom} lives alone and works on {his} own.",
        "{The soup} is hot, isn't {it}?",
        "{Mary} was sad. The music gave {her} solace.",
        "{Mary} was tired. We took {her} home.",
        "{Mary} worked hard. The firm made {her} head of sales.",
        "{Mary} was popular. The club elected {her} treasurer.",
        "{The Senate} met. {It} is Congress that will fail.",
        "{Tom} came. {His} name is Tom.",
        "{Every student} came. {They} sang.",
    ],
)
def test_a_pronoun_stays_where_a_name_would_not_fit(marked):
    assert linked("en", marked).resolved_text(0) == unmarked(marked)
