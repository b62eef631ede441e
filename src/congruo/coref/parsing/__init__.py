"""From a text to words, sentences and trees."""
