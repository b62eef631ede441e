"""People in English."""

from __future__ import annotations

from congruo.coref.lang.base import forms
from congruo.coref.lang.people import People, honorifics, relatives, short_forms
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE

_NICKNAMES = """
    abigail:abby abraham:abe albert:al/bert/bertie alexander:alec/alex/sandy alfred:alf/fred
    amelia:amy/milly andrew:andy/drew ann:annie/nan/nancy anne:annie/nan/nancy anthony:tony
    archibald:archie arabella:bella augustus:gus barbara:babs benjamin:ben caroline:carrie/caro
    catherine:cathy/kate/katie/kitty charles:charley/charlie charlotte:lottie
    christopher:chris/kit daniel:dan/danny david:dave/davy deborah:debby donald:don
    dorothea:dolly/dora dorothy:dolly/dot edmund:ed/ned edward:ed/eddie/ned/ted/teddy
    eleanor:nell/nelly/nora elizabeth:bess/bessie/beth/betsy/betty/eliza/liz/lizzie/lizzy
    ellen:nell/nelly esther:hetty eugene:gene frances:fanny francis:frank
    frederick:fred/freddy geoffrey:geoff gerald:jerry gertrude:gertie/trudy gregory:greg
    harriet:hattie helen:nell/nelly henrietta:etta/hetty henry:hal/hank/harry herbert:bertie
    isabel:bella/belle isabella:bella/belle jacob:jake james:jamie/jem/jim/jimmy
    jane:janey/jenny jeffrey:jeff jennifer:jen/jenny jeremiah:jerry john:jack/johnny
    jonathan:jon joseph:joe/joey josephine:jo/josie joshua:josh judith:judy
    katharine:kate/kitty katherine:kate/kathy/katie/kitty kenneth:ken laurence:larry/laurie
    lawrence:larry leonard:len louisa:lou margaret:madge/maggie/meg/peg/peggy
    martha:mattie/patty mary:molly/polly matilda:tilly matthew:matt michael:mick/mike
    nathaniel:nat nicholas:nick oliver:noll/ollie patricia:pat/patty patrick:paddy/pat
    peter:pete philip:phil/pip raymond:ray rebecca:becky richard:dick/rick
    robert:bob/bobby/rob/robin ronald:ron samuel:sam/sammy sarah:sal/sally sophia:sophy
    stephen:steve steven:steve susan:sue/susie/susy theodore:ted/teddy/theo thomas:tom/tommy
    timothy:tim tobias:toby victoria:vicky walter:walt/wat william:bill/billy/will/willie/willy
"""


class EnglishPeople(People):
    titles = forms(
        {
            "mr mr. sir lord monsieur uncle king prince": MASCULINE,
            "mrs mrs. ms ms. miss lady madam madame aunt queen princess": FEMININE,
            "dr dr. prof prof. professor captain colonel president senator judge rev.": 0,
            "governor mayor doctor author minister secretary": 0,
        }
    )
    honorifics = (
        honorifics("plain", MASCULINE, "mr/mister/monsieur/herr/signor/señor/senor master")
        | honorifics("plain", FEMININE, "ms")
        | honorifics(
            "married", FEMININE, "mrs/missus/mistress/madam/madame/mme/frau/signora/señora widow"
        )
        | honorifics("unmarried", FEMININE, "miss/mademoiselle/mlle/fräulein/signorina/señorita")
        | honorifics(
            "noble",
            MASCULINE,
            "sir lord king prince duke earl count baron viscount marquis emperor squire",
        )
        | honorifics(
            "noble",
            FEMININE,
            "lady dame queen princess duchess countess baroness viscountess marchioness empress",
        )
        | honorifics(
            "rank",
            HUMAN,
            """doctor/dr professor/prof captain/capt colonel/col major general/gen admiral
            lieutenant/lieut/lt sergeant/sgt corporal commander inspector constable detective
            superintendent judge reverend/rev parson pastor bishop archdeacon cardinal rabbi
            deacon nurse""",
        )
        | honorifics(
            "office",
            HUMAN,
            """president senator/sen governor/gov mayor minister secretary chancellor ambassador
            chairman director officer congressman congresswoman representative/rep premier""",
        )
        | honorifics("kin", MASCULINE, "uncle father brother grandfather/grandpa papa")
        | honorifics(
            "kin", FEMININE, "aunt/auntie/aunty mother sister grandmother/grandma/granny mamma"
        )
        | honorifics("kin", HUMAN, "cousin")
    )
    kin = (
        relatives(
            MASCULINE,
            """father:father/papa/dad/daddy husband:husband son:son brother:brother uncle:uncle
            nephew:nephew grandfather:grandfather/grandpa grandson:grandson
            stepfather:stepfather""",
        )
        | relatives(
            FEMININE,
            """mother:mother/mamma/mama/mum/mom wife:wife daughter:daughter sister:sister aunt:aunt
            niece:niece grandmother:grandmother/grandma granddaughter:granddaughter
            stepmother:stepmother""",
        )
        | relatives(HUMAN, "parents:parents cousin:cousin")
    )
    nicknames = short_forms(_NICKNAMES)
    pet_endings = ("ie", "ey", "y")
    ages = forms({"old elder senior sr sr.": "old", "young younger junior jr jr.": "young"})
    households = frozenset("family brothers sisters misses messrs messrs.".split())
    anybody = frozenset(
        """man woman lady gentleman girl boy child baby person fellow creature lad youth
        friend stranger other one latter former people reader""".split()
    )
    locatives = frozenset("in at into near through across".split())
    wedded = frozenset({"married", "wedded"})
    family_ending = "s"
    article = "the"
