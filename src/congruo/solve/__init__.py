"""Partitions under constraints: numbers only, no linguistics."""
