"""Projections of the log: search, the project list, the folder mirror, the event relay."""
