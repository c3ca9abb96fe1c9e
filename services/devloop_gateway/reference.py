"""The OpenAPI document, with the least role of each operation."""

from importlib.metadata import version
from typing import Any

from litestar import Request, Router
from litestar.exceptions import NotFoundException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from devloop_gateway.access import LEAST_ROLE
from devloop_gateway.credentials import COOKIE


class _WithRoles(JsonRenderPlugin):
    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        paths = {
            path: {method: _with_role(operation) for method, operation in methods.items()}
            for path, methods in openapi_schema["paths"].items()
        }
        return super().render(request, openapi_schema | {"paths": paths})


def _with_role(operation: dict[str, Any]) -> dict[str, Any]:
    need = LEAST_ROLE.get(operation["operationId"], "nobody")
    shown: dict[str, Any] = {
        "x-least-role": need,
        "description": f"{operation.get('description', '')}\n\nLeast role: {need}.".lstrip(),
    }
    if need != "anyone":
        shown["security"] = [{"token": []}, {"cookie": []}]
        shown["responses"] = operation["responses"] | {
            "401": {"description": "The token is missing, unknown, expired or revoked."},
            "403": {"description": "The role is too low, or the request names another company or site."},
        }
    return operation | shown


async def _only_the_document(request: Request[Any, Any, Any]) -> None:
    """Litestar answers every unknown path beside the document with a page of its own, which is no problem detail."""
    if request.path_params:
        raise NotFoundException


def openapi_config(path: str) -> OpenAPIConfig:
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
        render_plugins=[_WithRoles()],
        components=Components(
            security_schemes={
                "token": SecurityScheme(type="http", scheme="bearer", description="Optional on loopback."),
                "cookie": SecurityScheme(type="apiKey", name=COOKIE, security_scheme_in="cookie"),
            }
        ),
    )
