"""Text that nobody wrote by hand, or that must not reach an index, a page or a prompt."""

import re
from posixpath import basename

from devloop_indexer.code.languages import language_of

_LOCK = re.compile(r"\.lock$|[-.]lock\.(json|yaml)$|^(go(\.work)?\.sum|npm-shrinkwrap\.json)$")
_SECRET = re.compile(r"^\.env(\.(.+\.)?local)?$|\.(pem|key)$|^id_(rsa|dsa|ecdsa|ed25519)$|^\.(netrc|npmrc|pypirc)$")
_COMMENTS = re.compile(r"(?:\s+|//.*|#.*|/\*[\s\S]*?\*/|<[!?][\s\S]*?>|.use strict.;?)*+")
_GENERATED = re.compile(
    r"^[ \t]*(?://|#|/?\*+|<!--)[ \t]*(?:@generated\b"
    r"|(?:this (?:file|code) (?:is|was|has been) )?auto(?:-?|matically )generated (?:by|from|file)\b"
    r"|(?:code |this (?:file|code) (?:is|was|has been) )?(?:auto-?)?generated\b.*do not (?:edit|modify))",
    re.IGNORECASE | re.MULTILINE,
)


def why_unwanted(path: str, text: str) -> str | None:
    name, language = basename(path), language_of(path)
    if _SECRET.search(name):
        return "may hold secrets"
    if _LOCK.search(name):
        return "lock file"
    if name.endswith((".js.map", ".css.map", ".mjs.map", ".ts.map")):
        return "generated"
    if language != "markdown" and _GENERATED.search(_opening_comments(text)):
        return "generated"
    if language in ("javascript", "typescript", "css") and (".min." in name or _is_packed(text)):
        return "minified"
    return None


def _opening_comments(text: str) -> str:
    """A generator's own source holds the same marks further down, in its templates."""
    return found[0] if (found := _COMMENTS.match(text[:3000])) else ""


def _is_packed(text: str) -> bool:
    """Most of it is in very long lines of code. One long string, such as an inline image, does not count."""
    if len(text) < 2000 or len(text) < 150 * text.count("\n"):
        return False
    packed = "".join(line for line in text.split("\n") if len(line) > 1000)
    return len(packed) * 2 > len(text) and sum(map(packed.count, ";{(")) * 100 > len(packed)
