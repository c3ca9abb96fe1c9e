"""Approved ADRs as pull requests: opening them, following them, and saying where they are."""
