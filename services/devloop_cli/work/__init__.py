"""`devloop work`: runs a coding agent on the units of a project, in a git repository."""
