"""From scores, rules and corrections to a problem for `solve`, and on to chains."""
