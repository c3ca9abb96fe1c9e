"""How a new requirement stands to earlier ones."""
