"""A number as a spreadsheet's format code shows it."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*+"|\\.|[_*].|\[[^\]]*+\]|(?i:general)|[#0?.,]*[#0?][#0?.,]*+(?:[Ee][+-]0++)?|.')
_DIGITS = re.compile(r"[#0?.,]*[#0?].*|(?i:general)")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def plain_number(value: float) -> str:
    # Excel shows 15 digits, which hides the noise of binary fractions.
    return f"{Decimal(f'{value:.15g}'):f}"


def formatted(value: float, code: str) -> str:
    """A code with a condition, a fraction or several runs of digits gives the plain number."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    place = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = sections[place]
    runs = sum(bool(_DIGITS.fullmatch(token)) for token in tokens)
    if runs > 1 or "@" in tokens or re.search(r"\[[<>=]", code):
        return plain_number(value)
    number = Decimal(plain_number(abs(value))).scaleb(2 * tokens.count("%"))
    text = "".join(_digits(number, token) if _DIGITS.fullmatch(token) else _literal(token) for token in tokens).strip()
    # Accountants' formats show nought as a dash, and some show a loss only by its colour.
    if not any(map(str.isalnum, text)):
        return plain_number(value)
    return f"-{text}" if value < 0 and not re.search(r"[-(]", text) else text


def _digits(number: Decimal, pattern: str) -> str:
    if pattern.lower() == "general" or "e" in pattern.lower():
        return f"{number.normalize():f}"
    scaled = pattern.rstrip(",")
    whole, _, fraction = scaled.partition(".")
    number = number.scaleb(3 * (len(scaled) - len(pattern)))
    before, _, after = f"{number.quantize(Decimal(1).scaleb(-len(fraction[:30])), context=_EXACT):f}".partition(".")
    before = f"{int(before):,}" if "," in whole else before.zfill(whole.count("0"))
    return f"{before}.{after.rstrip('0').ljust(fraction.count('0'), '0')}".rstrip(".")


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    return "" if token[0] in "_*" else token.removeprefix("\\").strip('"')
