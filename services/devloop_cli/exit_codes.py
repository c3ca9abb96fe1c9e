"""How a command ends, beside 0 for done and 2 for a wrong command line."""

FAILED, NEEDS_A_PERSON, INTERRUPTED = 1, 3, 130
