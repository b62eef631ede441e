"""The ways in which a phrase can be read for agreement. A set keeps those its members share."""

MASCULINE = 1
FEMININE = 2
NEUTER = 4
PLURAL = 8
COLLECTIVE = 16  # singular in form and open to a plural pronoun: the firm ... it ... they
NEUTER_PERSON = 32  # neuter in form and open to natural gender: das Mädchen ... es ... sie

SINGULAR = MASCULINE | FEMININE | NEUTER
HUMAN = MASCULINE | FEMININE
ANY = SINGULAR | PLURAL | COLLECTIVE | NEUTER_PERSON
