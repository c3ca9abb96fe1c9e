"""Rules out, in one pass, the texts that a long pattern cannot match.

`re` tries every alternative at every word. The engine inside pydantic takes the same time however many there are, but
it gives no places and cannot look around, so it only says where `re` need not look.
"""

import re
from collections.abc import Callable

from pydantic_core import SchemaValidator, core_schema

_LOOKAROUND = re.compile(r"\(\?<?[=!]")
_BOUNDED = re.compile(r"\{([1-9]?)[\d,]*\}[+?]?")
_ESCAPE = re.compile(r"\\.|\{")
# Its own classes cover all of Unicode, and are slow to build.
_RESPELT = {r"\d": "[0-9]", r"\w": "[0-9A-Za-z_]", r"\s": "[[:space:]]", r"\S": "[[:^space:]]", r"\b": "", "{": "[{]"}


def sieve(pattern: str) -> Callable[[str], bool]:
    """Passes every text that has a match under `re.ASCII`, and a few more: each change here only loosens."""
    loose = _BOUNDED.sub(lambda least: "+" if least[1] else "*", _LOOKAROUND.sub("(?:|", pattern))
    loose = _ESCAPE.sub(lambda escape: _RESPELT.get(escape[0], escape[0]), loose)
    return SchemaValidator(core_schema.str_schema(pattern=f"(?m){loose}")).isinstance_python
