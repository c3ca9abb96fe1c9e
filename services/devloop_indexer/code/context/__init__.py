"""What a coding agent should read for a requirement or a diff, within a budget of tokens."""
