"""Amounts in a text, in units that make them comparable: "2 seconds" equals "2000 ms", and 三十天 equals "30 days"."""

import re
import tomllib
from importlib.resources import files
from typing import NamedTuple

_DATA = tomllib.loads(files("devloop.text").joinpath("lexicon/units.toml").read_text("utf-8"))
_NUMBERS: dict[str, float] = _DATA["numbers"]
_SCALES: dict[str, int] = _DATA["scales"]
_PERIODS = {word: seconds for words, seconds in _DATA["periods"].items() for word in words.split(", ")}
_UNITS = {
    name: (dimension, size)
    for dimension, units in _DATA["units"].items()
    for names, size in units.items()
    for name in names.split(", ")
}
_MONTH, _YEAR = _UNITS["month"][1], _UNITS["year"][1]
_FOLD = {code: code + 32 for code in range(0x41, 0x5B)} | {0x3000: 0x20, 0x2019: 0x27, 0x2212: 0x2D, 0xFFE5: 0xA5}
_FOLD |= {code + 0xFEE0: _FOLD.get(code, code) for code in range(0x21, 0x7F)}


def _any_of(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_WORD = _any_of([word for word in _NUMBERS if word.isascii()])
_SCALE = "hundred|thousand|million|billion"
_UNIT = rf"(?:{_any_of(list(_UNITS))})(?:(?<![a-z])|(?![a-z]))"
_OPENINGS = {word[:3] for word in (*_NUMBERS, *_PERIODS, "every", "each", "per", "once", "half", "a ", "an ")}
"""Of the words that an amount begins with. Any other is passed over at a glance."""
_QUANTITY = re.compile(
    rf"(?=[-$¥€£\d每实按零一二两三四五六七八九十百半]|\b(?:{_any_of(sorted(filter(str.isascii, _OPENINGS)))}))(?:"
    r"(?P<clock>(?<![\d.:])(?P<hour>[012]?\d|零|(?<=[上午晨晚])[一二两三四五六七八九十]{1,2})"
    r"(?=:\d\d|[ ]?[ap]\.?m\b|[ ]?点)(?::(?P<minute>\d\d))?"
    r"(?:[ ]?(?P<half>[ap])\.?m\b|[ ]?点(?P<past>半)?)?)"
    rf"|(?P<period>(?:{_any_of(list(_PERIODS))})(?:(?<![a-z])|(?![a-z])))"
    r"|百分之(?P<percent>[零一二两三四五六七八九十百]{1,5}+|\d{1,3}+)"
    r"|(?P<every>(?:every|each|per|once an?|once every|once per)[ ]|每隔?[ ]?)?(?P<sign>[$¥€£])?"
    r"(?:(?P<number>(?<![a-z\d_.])(?:(?<![^ (:=<>])-)?\d{1,15}+(?:,\d{3}(?!\d)){0,5}+(?:\.\d{1,9}+)?+(?!\.?\d)"
    rf"(?:[ ]?(?:{_SCALE}|[kw](?![a-z])|[百千]?万|亿|千(?![米克瓦])))?"
    rf"|(?:{_WORD})(?:[ -](?:{_WORD}|{_SCALE})){{0,5}}\b"
    rf"|(?:half an?|half|an?)(?=[ ](?:minute|hour|day|week|month|year)\b)"
    rf"|(?<![第周期唯统同之])[零一二两三四五六七八九十半][零一二两三四五六七八九十百千万亿]{{0,11}}+(?:(?={_UNIT})|(?<=.[十百千万])(?<!千万)))"
    rf"(?:[ -]?(?P<unit>{_UNIT})|(?![a-z]))|(?(every)(?P<bare>{_UNIT})|(?!))))"
)
_PART = re.compile(r"-?[\d.]+|[a-z]+|[^ -]")
_AFTERNOON = ("下午", "晚上", "傍晚", "每晚")


class Quantity(NamedTuple):
    value: float
    dimension: str
    """`time`, `period` (how often), `clock`, `size`, `money` and so on; `count`; or `number`, which has no unit."""
    variant: str
    """What no factor converts: a currency, working days, or what may be bits."""
    start: int
    end: int


def fold(text: str) -> str:
    """Lower case and half width, with every character left in its place."""
    return text.lower() if text.isascii() else text.translate(_FOLD)


def find_quantities(text: str) -> list[Quantity]:
    return [found for match in _QUANTITY.finditer(fold(text)) if (found := _quantity(match, text))]


def _quantity(match: re.Match[str], text: str) -> Quantity | None:
    if match["clock"]:
        hour = int(_number(match["hour"])) % (12 if match["half"] else 100)
        before = match.string[max(match.start() - 3, 0) : match.start()].rstrip()
        hour += 12 * (hour < 12 and (match["half"] == "p" or before.endswith(_AFTERNOON)))
        return Quantity(60 * hour + int(match["minute"] or 0) + 30 * bool(match["past"]), "clock", "", *match.span())
    if match["period"]:
        return Quantity(_PERIODS[match["period"]], "period", "", *match.span())
    if match["percent"]:
        return Quantity(_number(match["percent"]), "share", "", *match.span())
    unit = "mb" if match["unit"] == "m" and text[match.end() - 1] == "M" else match["unit"]
    kind, size = _UNITS.get(match["sign"] or unit or match["bare"], ("number", 1))
    dimension, _, variant = kind.partition(" ")
    if dimension == "size" and text[match.end() - 2 : match.end()] in ("Kb", "Mb", "Gb"):
        variant = "bits"
    if match["bare"] and dimension != "time":
        return None
    value = _number(match["number"] or "1")
    if size == _MONTH and value % 12 == 0:
        value, size = value / 12, _YEAR
    if match["every"] and dimension == "time":
        dimension = "period"
    return Quantity(float(f"{value * size:.15g}"), dimension, variant, *match.span())


def _number(written: str) -> float:
    if written.startswith("half"):
        return 0.5
    total = group = digit = 0.0
    scale = 1
    for part in _PART.findall(written.replace(",", "")):
        if part not in _SCALES:
            digit += _NUMBERS.get(part, 1) if part.isalpha() else float(part)
            scale = 1 if part == "零" else scale
        elif (scale := _SCALES[part]) >= (1000 if part.isascii() else 10_000):
            total, group, digit = total + ((group + digit) or 1) * scale, 0, 0
        else:
            group, digit = group + (digit or 1) * scale, 0
    # Spoken Chinese leaves out the last scale: 一百五 is 150.
    return total + group + digit * (scale / 10 if scale > 10 and not written.isascii() else 1)


def without_amounts(text: str) -> str:
    for one in reversed(find_quantities(text)):
        text = f"{text[: one.start]}#{text[one.end :]}"
    return text
