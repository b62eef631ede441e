"""All decisions about a scored document."""

from __future__ import annotations

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options, Settlement, settle


def decide(evidence: Evidence, options: Options) -> Settlement:
    """Find its entities."""
    return settle(evidence, options)
