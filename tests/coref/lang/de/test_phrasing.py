import pytest
from linked import linked, rewritten_rest, unmarked


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Klaus} kam. |{Seine} Frau lachte.", "Klaus' Frau lachte."),
        ("{Herr Weber} kam. |Man dankte {ihm}.", "Man dankte Herrn Weber."),
        ("{Ein alter Mann} kam. |Ich sah {ihn}.", "Ich sah den alten Mann."),
        ("{Die Kinder} spielen. |Ich helfe {ihnen}.", "Ich helfe den Kindern."),
        ("Ich helfe {den Kindern}. |{Sie} lachen.", "Die Kinder lachen."),
        ("Ich helfe {dem Studenten}. |{Er} lacht.", "Der Student lacht."),
        ("{Die junge Frau} kam. |Ich half {ihr}.", "Ich half der jungen Frau."),
        ("Wir wohnen {im Haus}. |{Es} ist alt.", "Das Haus ist alt."),
        ("{Mein Vater} kam. |Ich half {ihm}.", "Ich half meinem Vater."),
        ("Hier ist {Ihre Ware}. |Wir packen {sie} ein.", "Wir packen Ihre Ware ein."),
        ("{Die Lehrer}:innen streiken. |Wir helfen {ihnen}.", "Wir helfen den Lehrer:innen."),
        ("{Der 1. FC Köln} verlor. |{Er} steigt ab.", "Der 1. FC Köln steigt ab."),
        ("{Der Landkreis Harz} baut. |{Er} spart.", "Der Landkreis Harz spart."),
        ("Er lobt {die Anstalten} ARD und ZDF. |Er dankt {ihnen}.", "Er dankt den Anstalten."),
        ("Er rief {b:seine} {Mutter} an. |Wir halfen {ihr}.", "Wir halfen der Mutter."),
        ("Er zog mit {den Rekruten} fort. |Dann sangen {sie}.", "Dann sangen die Rekruten."),
        ("{Annas Vater} rief an. |Ich half {ihm}.", "Ich half Annas Vater."),
        ("{Die Siemens AG} baut. |{Sie} spart.", "Die Siemens AG spart."),
        ("{Ein Beamter} kam. |{Er} grüßte.", "Der Beamte grüßte."),
        ("{Die Sparkasse Ulm} wächst. |{Sie} baut.", "Die Sparkasse Ulm baut."),
        ("Die Bank gab {den Kredit} im April. |{Er} läuft lange.", "Der Kredit läuft lange."),
        ("{Paul} kam. |Ich mag {seine} neuen Möbel.", "Ich mag Pauls neue Möbel."),
        ("{Der Lehrer} kam. |Ich sah {seinen} Hund.", "Ich sah den Hund des Lehrers."),
        ("{Die Firma} wächst. |{Ihr} neuer Chef lacht.", "Der neue Chef der Firma lacht."),
        ("{Englische Firmen} kamen. |{Sie} zahlten.", "Die englischen Firmen zahlten."),
        ("{Die Stadtverwal-\ntung} schweigt. |{Sie} prüft.", "Die Stadtverwaltung prüft."),
    ],
)
def test_a_name_is_fitted_to_its_place(marked, expected):
    assert rewritten_rest("de", marked) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "Kündigt {ein Kunde}, so muss {er} oder sie zahlen.",
        "{Die Polizei} kam. {Sie} suchten den Dieb.",
        "{Paul} kam. Da sah {ihn} Anna.",
        "{Die Wüste} ist groß. Wenn {ihr} siegt, sind wir frei.",
        "{Das Dach} ist neu. Früher waren {es} Binsen.",
        "{Das Neue} lockt uns. Wir mögen {seinen} Reiz.",
        "{Herr Walz} kam herein. „{Sie} bleiben hier“, rief Anna.",
    ],
)
def test_a_pronoun_stays_where_a_name_would_not_fit(marked):
    assert linked("de", marked).resolved_text(0) == unmarked(marked)
