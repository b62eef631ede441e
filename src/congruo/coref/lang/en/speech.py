"""Speech in English."""

from __future__ import annotations

from types import MappingProxyType

from congruo.coref.lang.speech import Speech


class EnglishSpeech(Speech):
    quotes = MappingProxyType(
        {'"': '"”', "“": '”"', "``": "''\"", "«": "»", "‘": "’'", "'": "'’", "`": "'"}
    )
    verbs = frozenset(
        """say ask answer reply cry shout whisper tell add continue exclaim murmur mutter
        remark observe call declare explain insist repeat return respond sigh laugh
        think write state note argue warn demand inquire enquire begin protest suggest
        announce admit agree yell scream snap interrupt comment conclude recall claim
        urge beg plead retort resume stammer growl gasp go""".split()
    )
    towards = frozenset({"to"})
    exclamations = frozenset("god lord christ jesus heaven".split())
