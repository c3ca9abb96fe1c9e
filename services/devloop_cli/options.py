"""What several commands take: the --json flag, repositories, and the settings in the environment."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from devloop.project.errors import NotFound

if TYPE_CHECKING:
    from pydantic import ValidationError

    from devloop.runtime.settings import Settings

Json = Annotated[bool, Parameter(name="--json", negative=())]


def load_settings() -> "Settings":
    from devloop.runtime.logs import configure_logging
    from devloop.runtime.settings import Settings

    settings = Settings()
    configure_logging(settings.log_level, settings.log_format)
    return settings


def faults(error: "ValidationError") -> Iterator[str]:
    for fault in error.errors():
        field = str(fault["loc"][0]) if fault["loc"] else "input"
        name = f"DEVLOOP_{field.upper()}" if error.title == "Settings" else field
        yield f"{name}: {fault['msg'].removeprefix('Value error, ')}."


def repositories(*repos: Path | None) -> tuple[Path, ...]:
    for repo in repos:
        if repo and not repo.is_dir():
            raise NotFound(f"{repo} is not a folder.", remedy="Name the repository's folder with --repo.")
    return tuple(repo.resolve() for repo in repos if repo)
