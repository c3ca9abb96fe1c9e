"""Whether the engine has what it needs. Nothing is sent to a model."""

from typing import Any

from devloop.contracts.base import EngineName
from devloop.contracts.status import Check, CheckEngine, Checks
from devloop.models.calls import ModelError


async def check_engine(engine: EngineName, client: Any, _: CheckEngine) -> Checks:
    """`client` is that of `open_client`."""
    found = Check(name="engine", status="ok", detail="The rules engine needs no key and no network.")
    if client:
        try:
            client._connected()
            found = Check(name="engine", status="ok", detail=f"The {engine} engine has its settings. No call was made.")
        except ModelError as error:
            remedy = "Set it where the PM and the Architect run, and start them again."
            found = Check(name="engine", status="failed", detail=str(error), remedy=remedy)
    return Checks(engine=engine, checks=(found,))
