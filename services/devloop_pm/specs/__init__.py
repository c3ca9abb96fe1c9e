"""Reads the structure that a document spells out: stories, their criteria, priorities and ids. No engine is asked."""
