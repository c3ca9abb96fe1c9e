"""`devloop code`: knowledge of a checkout, with no server. One module a command."""
