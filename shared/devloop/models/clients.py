"""The client of the chosen engine."""

from devloop.models.calls import ModelClient
from devloop.models.observed import Observed
from devloop.runtime.settings import Settings


def open_client(settings: Settings) -> ModelClient | None:
    """None for an engine with no API. A missing key or address is a ModelError from the first call, not here."""
    # Each SDK takes about a second to import.
    match settings.engine:
        case "claude":
            from devloop.models.claude import Claude

            return Observed(Claude(settings), "anthropic", settings.model)
        case "openai":
            from devloop.models.compatible import Compatible

            return Observed(Compatible(settings), "openai", settings.model)
        case "rules" | "agent":
            return None
