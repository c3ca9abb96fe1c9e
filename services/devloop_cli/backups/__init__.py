"""`devloop backup`, `restore` and `rebuild`."""
