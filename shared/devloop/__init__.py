"""Code that more than one DevLoop service needs."""
