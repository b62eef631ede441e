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
    exclamations = frozenset("god lord christ jesus allah heaven".split())
    more_verbs = frozenset(
        """speak rejoin pursue interpose ejaculate query echo assent object muse mumble grumble
        groan moan sob roar bellow shriek exclaim falter venture persist proceed entreat implore
        command order counter chuckle chime pipe blurt breathe hiss snarl sneer drawl stutter
        confess concede acknowledge assure promise remind reflect wonder question correct prompt
        remonstrate expostulate soliloquise soliloquize thunder wail whimper whine pant utter
        address sing read quote report stress emphasise emphasize tweet joke complain quoth
        advise affirm assert vow swear interject reiterate""".split()
    )
    replies = frozenset(
        """answer reply respond retort return rejoin interrupt interpose interject counter agree
        assent object protest echo""".split()
    )
    continuations = frozenset("add continue resume pursue proceed persist go".split())
    utterances = frozenset(
        "voice tone reply answer response remark comment question word cry thought".split()
    )
    citing = frozenset({"quote", "cite"})
    negations = frozenset({"not", "n't", "n’t", "never", "nothing"})
    latter = frozenset({"latter"})
    greetings = r"(?:my )?dear(?:est)?|hi|hello|hey|good (?:morning|afternoon|evening)"
    signed_as = r"(?:ever )?your(?: (?:loving|affectionate|devoted|own))?"
