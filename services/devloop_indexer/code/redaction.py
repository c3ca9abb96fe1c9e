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
_NAME = (
    r"(?i:pass(?:word|wd|phrase)|_pass|pwd|secret|token|credentials?"
    r"|(?:api|access|private|secret|signing|jwt|encryption)[_.-]?key)"
)
# What may stand between a name and the quote that opens its value.
_ASSIGNED = r"[\"']?\]?(?:(?:: ?| )[\w\[\]]{1,20})?[ \t]*+(?::=|[:=]>?)[ \t]*+(?:\[\]byte\()?"
_FALLBACK = r"[\"']?[\])]?[ \t]*+(?:\|\||\?\?|or\b)[ \t]*+"
_QUOTED = r"[bru]?([\"']))(?:(?!\2)\S){4,}+(?=\2)"
_PRIVATE_KEY = re.compile(
    r"(?s)(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----).)++(?=-----END)|[\w+/=\s\\]{40,}+)"
)
_SHAPES = re.compile(
    r"(?<![\w-])(?:(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|sk-"
    r"|[sr]k_(?:live|test)_)(?=[\w-]*\d)[\w-]{16,}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"
)
_VALUES = (
    re.compile(r"(://[^\s/:@]{0,100}+:)[^\s/\"']{1,200}(?=@)"),
    re.compile(r"([\"'=\s]\w{1,100}+:)[^\s\"']{1,200}(?=@(?:tcp|unix)\()"),
    re.compile(r"((?:Bearer|Basic) )(?=[\w.+/=-]{0,200}\d)[\w.+/=-]{16,}+"),
    re.compile(rf"({_NAME}(?:{_ASSIGNED}|{_FALLBACK}){_QUOTED}"),
    re.compile(rf"((?i:env|environ\.get|setdefault)\([\"'][\w.]{{0,60}}{_NAME}[\"'], ?{_QUOTED}"),
    re.compile(rf"(\bset\w{{0,30}}{_NAME}\({_QUOTED}"),
)
_UNQUOTED = (
    re.compile(rf"({_NAME}[ \t]*+[:=][ \t]*+|<\w{{0,40}}{_NAME}>|\bENV \w{{0,60}}{_NAME} ++)(?![\"'${{<\[])[^\s<]++"),
    # A container's environment, in a file or in a patch.
    re.compile(rf"({_NAME}[\"']?\n[ +-]++value: ++[\"']?+)(?![${{])[^\s\"']++"),
)


def holds_secrets(path: str) -> bool:
    is_data = language_of(path) not in PARSED | {"markdown"}
    return bool(_SECRET_FILE.search(basename(path)) or (is_data and _SECRET_DATA.search(path)))


def redacted(text: str, path: str = "") -> str:
    """Every line keeps its number."""
    text = _PRIVATE_KEY.sub(lambda key: key[1] + MARK + "\n" * key[2].count("\n"), text)
    # In a program, an unquoted value is an expression.
    for pattern in _VALUES if language_of(path) in PARSED else _VALUES + _UNQUOTED:
        text = pattern.sub(rf"\1{MARK}", text)
    return _SHAPES.sub(MARK, text)


def safe_lines(analysis: Analysis, path: str) -> list[str]:
    return [] if holds_secrets(path) else redacted(analysis.text(path), path).removesuffix("\n").split("\n")


def safe_line(analysis: Analysis, path: str, number: int) -> str:
    """As in `safe_lines`. Only a private key is marked further away than the line before."""
    text = "" if holds_secrets(path) else analysis.text(path)
    start, end = (0, None) if "PRIVATE KEY" in text else (max(0, number - 2), number)
    lines = text.split("\n")[start:end]
    return "".join(redacted("\n".join(lines), path).split("\n")[number - 1 - start : number - start])
