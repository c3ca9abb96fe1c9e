"""The rules of a project, pure: decide, evolve, pending work."""
