"""Everything that may add or remove a link."""
