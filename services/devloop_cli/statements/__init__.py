"""`devloop statements`, on a server or in a folder."""
