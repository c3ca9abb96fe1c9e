"""Whether the engine has what it needs. Nothing is sent to a model."""

from devloop.contracts.status import Check, CheckEngine, Checks
from devloop.models.calls import ModelError
from devloop.models.clients import open_client
from devloop.runtime.settings import Settings


async def check_engine(settings: Settings, _: CheckEngine) -> Checks:
    try:
        found = Check(name="engine", status="ok", detail=await _prepared(settings))
    except ModelError as error:
        remedy = "Set it where the PM and the Architect run, and start them again."
        found = Check(name="engine", status="failed", detail=str(error), remedy=remedy)
    return Checks(engine=settings.engine, checks=(found,))


async def _prepared(settings: Settings) -> str:
    if (client := open_client(settings)) is None:
        return f"The {settings.engine} engine needs no key and no network."
    try:
        client.check()
    finally:
        await client.close()
    return f"The {settings.engine} engine has its settings. No model was called, so they may yet be refused."
