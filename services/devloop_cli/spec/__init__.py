"""`devloop spec`: OpenSpec folders on disk."""
