"""Speech in German."""

from __future__ import annotations

from types import MappingProxyType

from congruo.coref.lang.speech import Speech


class GermanSpeech(Speech):
    quotes = MappingProxyType(
        {'"': '"“”', "„": '“”"', "“": '”"', "»": "«", "«": "»", "‚": "‘’'", "›": "‹", "``": "''"}
    )
    verbs = frozenset(
        """sagen fragen antworten rufen flüstern erwidern entgegnen meinen sprechen schreien murmeln
    erklären betonen erzählen denken schreiben versetzen bemerken fahren fügen seufzen lachen
    wiederholen bitten berichten warnen fordern klagen brummen stammeln beginnen unterbrechen
    ergänzen behaupten versichern kritisieren erinnern so""".split()
    )
    towards = frozenset({"zu"})
    exclamations = frozenset("gott herrgott himmel mensch jesus christus allah".split())
    more_verbs = frozenset(
        """erwiedern fortfahren hinzufügen hinzusetzen setzen anheben ausrufen zurufen einwerfen
        einwenden bestätigen beteuern betheuern befehlen gebieten forschen erkundigen äußern
        mahnen ermahnen trösten flehen jammern stöhnen schluchzen hauchen lispeln raunen zischen
        knurren murren schelten brüllen kreischen jubeln spotten scherzen höhnen stottern
        gestehen vorschlagen schließen singen lesen vorlesen reden anreden mitteilen erläutern
        kommentieren twittern zitieren drohen versprechen""".split()
    )
    replies = frozenset(
        """antworten erwidern erwiedern entgegnen versetzen unterbrechen einwerfen einwenden
        bestätigen""".split()
    )
    continuations = frozenset(
        "fahren fortfahren fügen hinzufügen setzen hinzusetzen ergänzen schließen".split()
    )
    utterances = frozenset("stimme ton antwort frage wort ruf bemerkung gedanke".split())
    citing = frozenset({"zitieren"})
    negations = frozenset({"nicht", "nie", "nichts"})
    latter = frozenset("dieser diese letzterer letztere".split())
    inverts = True
    greetings = (
        r"(?:meine? )?lieb(?:st)?e[rs]?|(?:sehr )?(?:geehrte|verehrte|werte)[rs]?"
        r"|hallo|hi|hey|moin|servus|guten (?:tag|morgen|abend)|grüß gott"
    )
    signed_as = r"deine?|ihre?|euer|eure"
