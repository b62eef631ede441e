"""Coreference: parse, markables, candidate pairs, costs, clusters."""
