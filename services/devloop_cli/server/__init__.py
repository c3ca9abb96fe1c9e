"""`devloop up`, `serve` and `setup`: the one place that assembles services."""
