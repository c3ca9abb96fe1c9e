"""The engine with no model."""
