"""Reads everyday remarks as exact edits of what the PRD has."""
