"""Models that score markables and their pairs, and know no rule."""
