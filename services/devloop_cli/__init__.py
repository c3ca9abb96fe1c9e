"""The `devloop` command: the one place that assembles services."""
