"""Prompts, one Markdown file a step, and a few parts that steps share."""

from functools import cache
from importlib.resources import files


@cache
def instructions(*names: str) -> str:
    return "\n\n".join(files(__package__).joinpath(f"{name}.md").read_text("utf-8").strip() for name in names)
