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
    exclamations = frozenset("gott herrgott himmel mensch jesus".split())
