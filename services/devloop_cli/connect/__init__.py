"""`devloop connect`: the files that point an editor at a project."""
