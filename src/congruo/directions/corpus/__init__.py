"""Derive meanings and labels from directions that people wrote. They are model-labelled."""
