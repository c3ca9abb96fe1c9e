"""What an id and a terminal's escape look like. Commands that start without pydantic need them too."""

import re

ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")

STANDARD_INPUT = "stdin"
"""The file name of a text that was piped in."""
