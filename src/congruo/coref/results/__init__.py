"""What a resolver returns: entities, their names, explanations and rewritings."""
