"""Keeps credentials out of what is shown or handed on. It goes by names and shapes, so it cannot find them all."""

import re
from posixpath import basename

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.languages import PARSED, language_of

MARK = "[redacted]"

_SECRET_FILE = re.compile(
    r"^\.env|\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|asc|gpg|tfvars|tfstate|kdbx|ovpn)$|^id_(rsa|dsa|ecdsa|ed25519)"
    r"|^\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dev\.vars)$|^kubeconfig",
    re.IGNORECASE,
)
_SECRET_DATA = re.compile(r"secret|credential|service[-_]?account|(^|/)\.(ssh|aws|kube|gnupg|docker)/", re.IGNORECASE)
_NAME = r"(?i:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|(?:api|access|private|secret|signing)[_.-]?key)"
_PRIVATE_KEY = re.compile(
    r"(?s)(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----).)++(?=-----END)|[\w+/=\s\\]{40,}+)"
)
_SHAPES = re.compile(
    r"(?<![\w-])(?:(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|sk-"
    r"|[sr]k_(?:live|test)_)(?=[\w-]*\d)[\w-]{16,}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"
)
_VALUES = (
    re.compile(r"(://[^\s/:@]{0,100}+:)[^\s/@]{1,200}+(?=@)"),
    re.compile(r"((?:Bearer|Basic) )(?=[\w.+/=-]{0,200}\d)[\w.+/=-]{16,}+"),
    re.compile(
        rf"({_NAME}[\"']?\]?(?:: ?[\w\[\]]{{1,20}})?[ \t]*+(?::=|[:=]>?)[ \t]*+[bru]?([\"']))[^\s\"']{{4,}}+(?=\2)"
    ),
)
_UNQUOTED = re.compile(rf"({_NAME}[ \t]*+[:=][ \t]*+|<\w{{0,40}}{_NAME}>)(?![\"'${{<\[])[^\s<]++")


def holds_secrets(path: str) -> bool:
    is_data = language_of(path) not in PARSED | {"markdown"}
    return bool(_SECRET_FILE.search(basename(path)) or (is_data and _SECRET_DATA.search(path)))


def redacted(text: str, path: str = "") -> str:
    """Every line keeps its number."""
    text = _PRIVATE_KEY.sub(lambda key: key[1] + MARK + "\n" * key[2].count("\n"), text)
    # In a program, an unquoted value is an expression.
    for pattern in _VALUES if language_of(path) in PARSED else (*_VALUES, _UNQUOTED):
        text = pattern.sub(rf"\1{MARK}", text)
    return _SHAPES.sub(MARK, text)


def safe_lines(analysis: Analysis, path: str) -> list[str]:
    return [] if holds_secrets(path) else redacted(analysis.text(path), path).removesuffix("\n").split("\n")
