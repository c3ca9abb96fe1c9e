"""`devloop init` and `devloop stop`: a repository with a project and a server of its own."""
