"""A repository's modules: those that exist, and where its imports break a map of those that should."""
