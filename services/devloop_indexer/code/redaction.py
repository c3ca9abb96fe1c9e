"""Keeps a repository's credentials out of what is shown or handed on."""

import re
from posixpath import basename

from devloop.text.secrets import without_secrets
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.languages import PARSED, language_of

_SECRET_FILE = re.compile(
    r"^\.env|\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|asc|gpg|tfvars|tfstate|kdbx|ovpn)$|^id_(rsa|dsa|ecdsa|ed25519)"
    r"|^\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dev\.vars)$|^kubeconfig",
    re.IGNORECASE,
)
_SECRET_DATA = re.compile(r"secret|credential|service[-_]?account|(^|/)\.(ssh|aws|kube|gnupg|docker)/", re.IGNORECASE)


def holds_secrets(path: str) -> bool:
    is_data = language_of(path) not in PARSED | {"markdown"}
    return bool(_SECRET_FILE.search(basename(path)) or (is_data and _SECRET_DATA.search(path)))


def redacted(text: str, path: str = "") -> str:
    return without_secrets(text, is_program=language_of(path) in PARSED)


def safe_lines(analysis: Analysis, path: str) -> list[str]:
    return [] if holds_secrets(path) else redacted(analysis.text(path), path).removesuffix("\n").split("\n")


def safe_line(analysis: Analysis, path: str, number: int) -> str:
    """As in `safe_lines`. Only a private key is marked further away than the line before."""
    text = "" if holds_secrets(path) else analysis.text(path)
    start, end = (0, None) if "PRIVATE KEY" in text else (max(0, number - 2), number)
    lines = text.split("\n")[start:end]
    return "".join(redacted("\n".join(lines), path).split("\n")[number - 1 - start : number - start])
