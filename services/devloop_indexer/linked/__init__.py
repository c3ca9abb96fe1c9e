"""Code knowledge for projects that are linked to a repository."""
