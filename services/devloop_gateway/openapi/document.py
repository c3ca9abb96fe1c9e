"""Puts the document together, on first request."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from litestar import Request, Router
from litestar.exceptions import NotFoundException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, Schema, SecurityScheme
from litestar.plugins import OpenAPISchemaPlugin
from litestar.typing import FieldDefinition
from pydantic import BaseModel

from devloop_gateway.asyncapi.schemas import Json, Schemas
from devloop_gateway.bodies import is_model
from devloop_gateway.credentials import COOKIE
from devloop_gateway.openapi.operations import completed
from devloop_gateway.problems import ProblemDetails


class Document(JsonRenderPlugin, OpenAPISchemaPlugin):
    """Litestar's schemas of models lose patterns and bounds, so it leaves a mark and pydantic writes them."""

    def __init__(self) -> None:
        super().__init__()
        self._models: dict[str, type[BaseModel]] = {}
        self._rendered = b""

    @staticmethod
    def is_plugin_supported_type(value: Any) -> bool:
        return is_model(value)

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: Any) -> Schema:
        self._models[mark := str(id(field_definition.annotation))] = field_definition.annotation
        return Schema(title=mark)

    def render(self, request: Request[Any, Any, Any], openapi_schema: Json) -> bytes:
        self._rendered = self._rendered or super().render(request, self._whole(openapi_schema))
        return self._rendered

    def _whole(self, document: Json) -> Json:
        schemas = Schemas()

        def filled(part: Any, refer: Callable[[type[BaseModel]], Json]) -> Any:
            if isinstance(part, list):
                return [filled(one, refer) for one in part]
            if not isinstance(part, dict):
                return part
            if model := self._models.get(str(part.get("title"))):
                return refer(model)
            return {key: filled(one, schemas.read if key == "requestBody" else refer) for key, one in part.items()}

        problem = schemas.written(ProblemDetails)
        paths = {
            path: {method: completed(path, method, one, problem) for method, one in methods.items()}
            for path, methods in filled(document["paths"], schemas.written).items()
        }
        components = document["components"] | {"schemas": document["components"]["schemas"] | schemas.define()}
        return document | {"paths": paths, "components": components}


async def _only_the_document(request: Request[Any, Any, Any]) -> None:
    """Litestar answers every unknown path beside the document with a page of its own, which is no problem detail."""
    if request.path_params:
        raise NotFoundException


def openapi_config(path: str, document: Document) -> OpenAPIConfig:
    router = Router(
        path,
        route_handlers=[],
        include_in_schema=False,
        opt={"operation": "get_openapi"},
        before_request=_only_the_document,
    )
    return OpenAPIConfig(
        title="DevLoop",
        version=version("devloop"),
        openapi_router=router,
        use_handler_docstrings=True,
        render_plugins=[document],
        components=Components(
            security_schemes={
                "token": SecurityScheme(type="http", scheme="bearer", description="Optional on loopback."),
                "cookie": SecurityScheme(type="apiKey", name=COOKIE, security_scheme_in="cookie"),
            }
        ),
    )
