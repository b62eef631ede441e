"""The phrases that can refer, and the voices that they are spoken in."""
