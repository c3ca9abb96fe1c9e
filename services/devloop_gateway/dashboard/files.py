"""The dashboard's own files. They are the same for every installation and hold no data, so they need no token."""

import json
import re
import tomllib
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files

from litestar.response.base import ASGIResponse

PAGE = "/"
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_SITE_STYLES = ("base.css", "diagrams.css")


@cache
def _files() -> dict[str, str]:
    """By address. A request only ever picks a key, and so reaches no other file."""
    own = files(__package__)
    found = {PAGE: own / "index.html", "/dashboard/main.js": own / "main.js", "/dashboard/icon.svg": own / "icon.svg"}
    for folder in ("lib", "parts", "views", "vendor"):
        found |= {f"/dashboard/{folder}/{one.name}": one for one in (own / folder).iterdir() if one.name[-3:] == ".js"}
    styles = [files("devloop.site") / "assets" / name for name in _SITE_STYLES]
    styles += sorted((own / "styles").iterdir(), key=lambda one: one.name)
    return {address: one.read_text(encoding="utf-8") for address, one in found.items()} | {
        "/dashboard/style.css": "\n".join(one.read_text(encoding="utf-8") for one in styles),
        "/dashboard/phrases.js": _as_module("words.toml"),
        "/dashboard/messages.js": _as_module("messages.toml"),
    }


def _as_module(name: str) -> str:
    table = tomllib.loads((files(__package__) / name).read_text(encoding="utf-8"))
    return f"export default {json.dumps(table, ensure_ascii=False)};\n"


@cache
def page_headers() -> dict[str, str]:
    (import_map,) = re.findall('<script type="importmap">(.*?)</script>', page(), re.DOTALL)
    digest = b64encode(sha256(import_map.encode()).digest()).decode()
    return {
        "content-security-policy": (
            f"default-src 'none'; script-src 'self' 'sha256-{digest}'; style-src 'self'; img-src 'self'; "
            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
            "require-trusted-types-for 'script'; trusted-types drawing"
        )
    }


def page() -> str:
    return _files()[PAGE]


def problem_page(status: int, detail: str, remedy: str) -> str:
    """The page shows the problem in the reader's language. Until its script has run, it shows the English."""
    told = f'<p id="problem" data-status="{status}"><b>{escape(detail)}</b> <span>{escape(remedy)}</span></p>'
    return page().replace('<div id="app">', f'{told}\n<div id="app">')


def response(address: str, known: str | None) -> ASGIResponse | None:
    """None if the address is not one of the dashboard's. `known` is the version that the browser holds."""
    if (text := _files().get(address)) is None:
        return None
    version = f'"{sha256(text.encode()).hexdigest()[:20]}"'
    headers = {"etag": version, "cache-control": "no-cache", **page_headers()}
    if known == version:
        return ASGIResponse(status_code=304, headers=headers)
    return ASGIResponse(
        body=text, media_type=_MEDIA_TYPES.get(address.rpartition(".")[2], "text/html"), headers=headers
    )
