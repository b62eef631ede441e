"""The configuration of Klenner & Ailloud: their features, window, learner and constraints."""
