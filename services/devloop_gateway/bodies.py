"""JSON bodies are held to the types that the OpenAPI document states: `true` is no number, and "3" is none either."""

from collections.abc import Callable
from typing import Any

import msgspec
from litestar.plugins.pydantic import PydanticInitPlugin
from pydantic import BaseModel, ValidationError

from devloop_gateway.field_errors import refusal_of


def is_model(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _decode(model: type[BaseModel], value: object) -> BaseModel:
    try:
        # Only as JSON does strict mode take a list for a tuple.
        return model.model_validate_json(msgspec.json.encode(value), strict=True)
    except ValidationError as error:
        # Litestar would turn it into one line that names no field.
        raise refusal_of(error) from None


class StrictBodies(PydanticInitPlugin):
    @classmethod
    def decoders(cls, validate_strict: bool = False) -> list[tuple[Callable[[Any], bool], Callable[[Any, Any], Any]]]:
        return [(is_model, _decode)]
