"""What each part of a result may rely on."""

from __future__ import annotations

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options, Settlement
from congruo.coref.results.naming import Namer
from congruo.document import Document, Mention


class Presented(Document):
    """A document with the decoding that its entities came from."""

    _evidence: Evidence
    _options: Options
    _settlement: Settlement
    _chains: list[list[int]]  # each entity's markables
    _mentions: dict[int, Mention]  # by markable
    _namer: Namer
