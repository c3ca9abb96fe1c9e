"""The PRD as one file, for people who do not use DevLoop."""
