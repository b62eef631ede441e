"""What the network sees: symbols for words and markables, and numbers for pairs."""
