"""Settings, logs, traces and metrics."""
