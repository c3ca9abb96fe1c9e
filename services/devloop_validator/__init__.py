"""The only gate to publication."""
