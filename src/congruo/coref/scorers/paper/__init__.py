"""The configuration of Klenner & Ailloud: their features, window and learner."""
