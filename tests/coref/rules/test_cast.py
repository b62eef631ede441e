"""The model here gives only the links that a test names, so all others are the cast's."""

import re

import pytest
from scripted import scripted

MARK = re.compile(r"\[([a-z]):([^\]]*)\]")


@pytest.fixture
def as_a_book(monkeypatch):
    monkeypatch.setattr("congruo.coref.rules.name_clusters.LONG_TEXT", 0)


def assert_holds(lang, marked, links=None):
    """The marks with one letter are one entity, and no others are."""
    document = scripted(lang, links, singletons=True)(MARK.sub(r"\2", marked))
    mentions = [(m, entity.id) for entity in document.entities for m in entity.mentions]
    letters, found = {}, []
    for mark in MARK.finditer(marked):
        start = len(MARK.sub(r"\2", marked[: mark.start()]))
        end = start + len(mark[2])
        _, entity = min(
            (abs(m.start - start) + abs(m.end - end), entity)
            for m, entity in mentions
            if m.start < end and start < m.end
        )
        found.append(letters.setdefault(entity, chr(ord("a") + len(letters))))
    assert found == [mark[1] for mark in MARK.finditer(marked)]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "[a:Margaret Dale] came home. [a:Meg] was tired. Nobody asked [a:Miss Dale] why."),
        ("en", "[a:Sir Hugh Vane] rode up. [b:Lady Vane] waved. [a:Sir Hugh] was cross."),
        ("en", "[a:Hugh Vane] left. [b:Mrs Hugh Vane] stayed. [a:Hugh] wrote to [b:Mrs Hugh]."),
        ("de", "[a:Ashraf Ghani] kam. Als [a:der Paschtune Ghani] den Großteil bekam, ging Ali."),
        ("de", "[a:Karim Haddad] kam. Dann jubelte [b:der Peter Haddad]."),
        ("de", "[a:Helene Brandt] kam spät. [a:Lene] war müde. Niemand sah [a:Lenes] Tränen."),
        ("de", "[a:Herr Kowalski] kam. [b:Frau Kowalski] ging. Man dankte [a:Herrn Kowalski]."),
        ("de", "[a:Liese] kam spät. »Ach, [a:Lieschen]«, sagte [b:Martin]."),
        ("de", "[a:Marie] kam spät. Martin erzählte [b:Märchen]."),
        ("de", "[a:Der alte Brandt] kam. [b:Die Brandt] kochte. [a:Brandt] schwieg."),
        ("en", "[a:Hugh Vane] married [b:Ruth] in May. [b:Mrs Hugh Vane] was happy."),
        ("en", "[a:Hugh Vane] never married [b:Ruth]. [c:Mrs Hugh Vane] was happy."),
        ("en", "[a:Mrs Dale] called [b:her husband]. [b:Mr Dale] came at once."),
    ],
)
def test_the_forms_of_a_name_are_one_person(lang, marked):
    assert_holds(lang, marked)


@pytest.mark.parametrize(
    ("lang", "marked", "link"),
    [
        ("en", "[a:Mrs Dale] poured the tea. [b:Miss Dale] sang.", ("Miss Dale", "Mrs Dale")),
        ("en", "[a:Lady Dale] was ill. [b:Miss Dale] sang.", ("Miss Dale", "Lady Dale")),
        ("de", "[a:Der Brandt] kam heim. [b:Die Brandt] schlief.", ("Die Brandt", "Der Brandt")),
        ("de", "[a:Der Baron] kam heim. [b:Die Baronin] schlief.", ("Die Baronin", "Der Baron")),
        (
            "en",
            "[a:Mary's father] was a baker. [b:John's father] was a smith.",
            ("John's father", "Mary's father"),
        ),
    ],
)
def test_the_model_cannot_join_two_people(lang, marked, link):
    assert_holds(lang, marked, {link: 0.95})


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("Falk", "[a:Jo Falk] kam. [a:Falk] lachte, denn [a:er] gewann. Dann ging [b:sie] heim."),
        ("Falk", "[a:Jo Falk] kam. [a:Falk] nahm [a:seinen] Hut. Dann fiel [b:ihr] Korb um."),
        ("Lieschen", "[a:Lieschen] nahm [a:seinen] Korb. Dann ging [a:sie] heim."),
        ("Kassel", "[a:Kassel] hat [a:seinen] Markt. Die Stadt verlor [a:ihr] Recht."),
    ],
)
def test_one_with_a_name_has_pronouns_of_one_sex_unless_it_is_neuter(name, marked):
    chances = {"er": 0.9, "seinen": 0.9, "sie": 0.7, "ihr": 0.7}
    assert_holds("de", marked, {(pronoun, name): share for pronoun, share in chances.items()})


def test_the_mr_of_a_family_is_not_the_son():
    assert_holds(
        "en",
        "[a:Peter Dale] was ill. Peter's parents sat up. [b:Mrs Dale] wept. [c:Mr Dale] prayed.",
    )


def test_a_persons_father_stays_one_man():
    assert_holds(
        "en", "Mary loved [a:her father]. John feared [b:his father]. Mary met [a:her father]."
    )


def test_in_a_book_one_wrong_link_cannot_fuse_two_characters(as_a_book):
    marked = "[a:Orde] came. [b:Vane] left. [a:Orde] slept. [b:Vane] wrote. Mr Orde met Mr Vane."
    assert_holds("en", marked, {("Vane", "Orde"): 0.95, ("Orde", "Vane"): 0.95})


def test_in_a_book_the_narrators_miss_is_the_eldest_sister(as_a_book):
    filler = 'Emma sewed. Jane read. "Come, Miss Emma," said Tom. ' * 10
    assert_holds(
        "en",
        f"[a:Jane Dale] came. [b:Emma Dale] left. {filler}[b:Emma] sang. [a:Miss Dale] listened.",
    )


def test_in_a_long_contract_a_defined_term_is_no_second_person(as_a_book):
    assert_holds(
        "en",
        "We lend to [a:Mary Cole] (hereinafter the Borrower)."
        + " [a:The Borrower] repays the loan in May." * 8,
    )


def test_in_a_book_a_title_alone_is_its_bearer(as_a_book):
    assert_holds(
        "en",
        "[a:Admiral Orde] came home. [b:Mrs Orde] was out. [a:The Admiral] waited for an hour.",
    )


def test_in_a_book_a_fixed_description_is_one_figure(as_a_book):
    assert_holds(
        "de",
        "[a:Der Lehrer] kam. [b:Martin] schwieg. [a:Der Lehrer] sah Martin an. "
        "Martin fürchtete [a:den Lehrer]. [a:Der Lehrer] ging.",
        {("Der Lehrer", "Martin"): 0.95},
    )
