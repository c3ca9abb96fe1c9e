"""Prompts, one Markdown file a step."""
