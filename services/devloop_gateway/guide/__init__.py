"""Leads a coding agent through a project: works out the next step, and words it."""
