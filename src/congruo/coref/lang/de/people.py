"""People in German."""

from __future__ import annotations

from congruo.coref.lang.base import forms
from congruo.coref.lang.people import People, honorifics, relatives, short_forms
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE
from congruo.coref.lang.syntax import Token

_NICKNAMES = """
    alexander:alex/sascha andreas:andi/andres anna:anni/änne/ännchen/annchen anton:toni
    antonie:toni/tony auguste:guste barbara:bärbel/babette bernhard:bernd charlotte:lotte/lottchen
    christine:stine/tine christiane:christel dorothea:dora/dore/dörte/dortchen eduard:ede
    elisabeth:else/elli/lisbeth/liese/lieschen/lisa/betty eleonore:lore ernestine:stine
    franziska:fränze/franzi friederike:rike/rieke friedrich:fritz georg:jörg/schorsch
    gertrud:trude heinrich:heinz/heiner/hinz helene:lene/leni/lenchen henriette:jette/jettchen
    joachim:achim/jochen johann:hans/hannes johanna:hanna/hanne/hannchen johannes:hans/hannes
    josef:sepp joseph:sepp karoline:line/lina katharina:käthe/kathi/käthchen/kathrin/trine
    konrad:kurt/kunz ludwig:lutz magdalena:lena/lene/leni magdalene:lene/leni/lenchen
    margarete:grete/gretchen/gretel margarethe:grete/grethe/gretchen/gretel maria:mia/mizzi
    marie:mieze/mariechen mathilde:tilde/thilde matthias:matz maximilian:max nikolaus:klaus
    rudolf:rudi/rolf sebastian:basti susanne:suse/susi theodor:theo therese:resi ulrich:uli
    ursula:ursel/uschi valentin:velten veronika:vroni wilhelm:willi/willy
    wilhelmine:minna/mine/minchen wolfgang:wolf
"""
_MEN = {"den", "dem", "des"}


class GermanPeople(People):
    titles = forms(
        {
            "herr herrn graf don": MASCULINE,
            "frau gräfin donna": FEMININE,
            "fräulein dr. dr prof. prof professor doktor": 0,
        }
    )
    honorifics = (  # the nobility have ranks here, since a baron is called Herr too
        honorifics("plain", MASCULINE, "herr/herrn/hr/mister/mr/monsieur/signor don")
        | honorifics("plain", FEMININE, "donna")
        | honorifics("married", FEMININE, "frau/madame/madam/mrs/signora witwe/wittwe")
        | honorifics(
            "unmarried", FEMININE, "fräulein/frl/mamsell/mademoiselle/demoiselle/miss/miß jungfer"
        )
        | honorifics(
            "rank",
            MASCULINE,
            """graf/grafen baron/barons/freiherr/freiherrn fürst/fürsten prinz/prinzen
            herzog/herzogs könig/königs kaiser/kaisers junker ritter marquis lord sir""",
        )
        | honorifics(
            "rank",
            FEMININE,
            """gräfin/gräfinn baronin/freifrau baronesse komtesse/comtesse fürstin prinzessin
            herzogin königin kaiserin marquise lady""",
        )
        | honorifics(
            "rank",
            HUMAN,
            """doktor/dr/doctor/doktors professor/prof/professors hauptmann major oberst/obersten
            leutnant/lieutenant rittmeister general kapitän wachtmeister pastor pfarrer pater
            kantor konsul hofrat geheimrat justizrat landrat assessor amtmann inspektor kommissar
            meister""",
        )
        | honorifics("rank", FEMININE, "professorin pastorin majorin konsulin kommissarin")
        | honorifics(
            "office",
            HUMAN,
            "präsident/präsidenten minister kanzler bürgermeister direktor senator",
        )
        | honorifics("office", FEMININE, "präsidentin ministerin kanzlerin bürgermeisterin")
        | honorifics("kin", MASCULINE, "onkel/oheim/ohm vater papa bruder vetter großvater/opa")
        | honorifics(
            "kin", FEMININE, "tante/muhme mutter mama schwester base/cousine großmutter/oma"
        )
    )
    nominatives = forms(
        {
            "herrn": "Herr",
            "grafen": "Graf",
            "barons": "Baron",
            "freiherrn": "Freiherr",
            "fürsten": "Fürst",
            "prinzen": "Prinz",
            "herzogs": "Herzog",
            "königs": "König",
            "kaisers": "Kaiser",
            "doktors": "Doktor",
            "professors": "Professor",
            "obersten": "Oberst",
        }
    )
    kin = (
        relatives(
            MASCULINE,
            """father:vater/vaters/papa husband:mann/mannes/manne/gatte/gatten/ehemann/gemahl
            son:sohn/sohnes/sohne brother:bruder/bruders uncle:onkel/onkels/oheim
            nephew:neffe/neffen grandfather:großvater/großvaters/opa grandson:enkel
            stepfather:stiefvater cousin:vetter/cousin""",
        )
        | relatives(
            FEMININE,
            """mother:mutter/mama wife:frau/gattin/ehefrau/gemahlin/weib daughter:tochter
            sister:schwester aunt:tante niece:nichte grandmother:großmutter/oma
            granddaughter:enkelin stepmother:stiefmutter cousin:cousine/kusine""",
        )
        | relatives(HUMAN, "parents:eltern")
    )
    nicknames = short_forms(_NICKNAMES)
    pet_endings = ("chen", "lein", "erl", "el", "le", "li")
    neuter_endings = ("chen", "lein")
    case_endings = ("ens", "ns", "en", "s", "n")
    family_ending = "s"
    family_articles = frozenset({"die", "den"})
    ages = forms(
        {"alte alten alter senior sen.": "old", "junge jungen junger junior jun.": "young"}
    )
    households = frozenset("familie ehepaar eheleute geschwister brüder gebrüder firma".split())
    anybody = frozenset(
        """mann frau dame herr mädchen junge knabe kind mensch person kerl weib fräulein alte alter
        kleine freund freundin fremde andere leute leser""".split()
    )
    locatives = frozenset("in im ins nach aus".split())
    wedded = frozenset("heiratete geheiratet heirathete geheirathet".split())
    capital_nouns = True
    narrator = "das erzählende Ich"

    def sex_by_article(self, head: Token) -> int:
        article = head.child("det")
        if article is None:
            return HUMAN
        if article.lower == "der":  # der Schulze kam; er gab es der Schulze
            oblique = head.rel in ("iobj", "poss") or head.child("case") is not None
            return FEMININE if oblique else MASCULINE if head.rel == "subj" else HUMAN
        return FEMININE if article.lower == "die" else MASCULINE if article.lower in _MEN else HUMAN
