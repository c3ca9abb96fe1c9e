"""Which server and project a client speaks to, as `DEVLOOP_*` variables.

It does without pydantic, which would add a third to the time of every client command.
"""

import os
import re
from dataclasses import dataclass, field, fields
from typing import Self

from devloop.contracts.patterns import ID_PATTERN
from devloop.project.errors import Invalid


@dataclass(frozen=True)
class ClientSettings:
    url: str = "http://127.0.0.1:3010"
    """The gateway."""
    token: str | None = field(default=None, repr=False)
    """What `devloop token create` printed. A gateway on loopback needs none."""
    company: str | None = None
    """Only a caller with no token needs to say."""
    project: str | None = None
    """By default, the company's only one."""

    def __post_init__(self) -> None:
        # An editor may pass `${env:DEVLOOP_TOKEN}` on as it stands when the variable is not set.
        if self.token and self.token.startswith("${"):
            object.__setattr__(self, "token", None)
        for name, value in (("company", self.company), ("project", self.project)):
            if value is not None and not re.fullmatch(ID_PATTERN, value):
                remedy = f"Check --{name} or DEVLOOP_{name.upper()}: an id has 1 to 64 letters, digits, '-' or '_'."
                raise Invalid(f"The {name} {value[:80]!r} is not an id.", remedy=remedy)

    @classmethod
    def given(cls, **options: str | None) -> Self:
        """The variables, with those of a command's options that were given laid over them."""
        found = {one.name: value for one in fields(cls) if (value := os.environ.get(f"DEVLOOP_{one.name.upper()}"))}
        return cls(**found | {name: value for name, value in options.items() if value is not None})
