"""`devloop draft`, and the commands that go on from it, in a folder or on a server."""
