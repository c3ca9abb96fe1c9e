"""The files that point an editor at a project."""
