"""Whether the engine has what it needs. Nothing is sent to a model."""

from devloop.contracts.status import Check, CheckEngine, Checks
from devloop.models.calls import ModelError
from devloop.runtime.settings import Settings


async def check_engine(settings: Settings, _: CheckEngine) -> Checks:
    try:
        found = Check(name="engine", status="ok", detail=await _prepared(settings))
    except ModelError as error:
        remedy = "Set it where the PM and the Architect run, and start them again."
        found = Check(name="engine", status="failed", detail=str(error), remedy=remedy)
    return Checks(engine=settings.engine, checks=(found,))


async def _prepared(settings: Settings) -> str:
    """Makes the SDK's client as a first call would, so the same settings are refused."""
    match settings.engine:
        case "claude":
            from devloop.models.claude import Claude

            claude = Claude(settings)
            try:
                claude._connected()
            finally:
                await claude.close()
        case "openai":
            from devloop.models.compatible import _connect

            await _connect(
                settings.openai_url, settings.openai_key.get_secret_value() if settings.openai_key else None
            ).close()
        case "rules":
            return "The rules engine needs no key and no network."
    return f"The {settings.engine} engine has its settings. No model was called, so they may yet be refused."
