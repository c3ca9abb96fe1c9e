"""Whether people asked for a study, and what they said that they do not want. It is rules, on every engine."""
