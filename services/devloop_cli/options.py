"""What several commands take: the --json flag, and the settings in the environment."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

if TYPE_CHECKING:
    from devloop.runtime.settings import Settings

Json = Annotated[bool, Parameter(name="--json", negative=())]


def load_settings() -> "Settings":
    from devloop.runtime.logs import configure_logging
    from devloop.runtime.settings import Settings

    settings = Settings()
    configure_logging(settings.log_level)
    return settings
