"""`devloop token`."""
