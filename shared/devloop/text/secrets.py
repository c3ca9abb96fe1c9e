"""Hides credentials in a text. It goes by names and shapes, so it cannot find them all."""

import re

MARK = "[redacted]"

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
    # In a connection string.
    re.compile(r"(?i)((?<=[;\"'])[ ]?(?:password|pwd|accountkey|sharedaccesskey)=)(?![${%])[^;\"'\n]++(?=[;\"'])"),
    re.compile(rf"({_NAME}(?:{_ASSIGNED}|{_FALLBACK}){_QUOTED}"),
    re.compile(rf"((?i:env|environ\.get|setdefault)\([\"'][\w.]{{0,60}}{_NAME}[\"'], ?{_QUOTED}"),
    re.compile(rf"(\bset\w{{0,30}}{_NAME}\({_QUOTED}"),
)
_UNQUOTED = (
    re.compile(rf"({_NAME}[ \t]*+[:=][ \t]*+|<\w{{0,40}}{_NAME}>|\bENV \w{{0,60}}{_NAME} ++)(?![\"'${{<\[])[^\s<]++"),
    # A container's environment, in a file or in a patch.
    re.compile(rf"({_NAME}[\"']?\n[ +-]++value: ++[\"']?+)(?![${{])[^\s\"']++"),
)


def without_secrets(text: str, *, is_program: bool = False) -> str:
    """Every line keeps its number."""
    text = _PRIVATE_KEY.sub(lambda key: key[1] + MARK + "\n" * key[2].count("\n"), text)
    # In a program, an unquoted value is an expression.
    for pattern in _VALUES if is_program else _VALUES + _UNQUOTED:
        text = pattern.sub(rf"\1{MARK}", text)
    return _SHAPES.sub(MARK, text)
