"""Benchmarks and quality figures. They drive real DevLoop processes, as the tests do."""
