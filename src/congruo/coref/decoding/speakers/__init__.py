"""Who speaks each turn, and to whom: candidates, their costs, and each conversation's labels."""
