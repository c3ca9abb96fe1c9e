"""How wide a label is, in pixels. The reader's font is not known, so widths err on the wide side.

An estimate covers the usual interface fonts. `widths.json` lists the characters that DejaVu or Noto Sans CJK draws
wider than the estimate, by their width. `python -m tests.site.fonts` writes it from a browser's measurements.
"""

import json
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

Face = Literal["regular", "bold", "mono"]
SIZE = 13


def measure(text: str, face: Face = "regular") -> float:
    return sum(_width(character, face) for character in text)


def face_of(look: str) -> Face:
    """The face that diagrams.css gives to text with these classes."""
    classes = set(look.split())
    return "mono" if "mono" in classes else "bold" if classes & {"strong", "on-solid"} else "regular"


def estimate(character: str, face: Face) -> float:
    if not character.isascii():
        ems = 1.3 if character >= "\U0001f000" else 1.02 if character >= "\u0900" else 0.75
    elif face == "mono":
        ems = 0.58
    elif character in "mwMW@%":
        ems = 0.98
    elif character in "frt-()":
        ems = 0.47
    else:
        ems = 0.34 if character in " iljI.,:;'!|" else 0.73 if character.isupper() else 0.62
    return SIZE * ems * (1.08 if face == "bold" and character < "\u0900" else 1)


@lru_cache(maxsize=8192)
def _width(character: str, face: Face) -> float:
    return _measured()[face].get(character) or estimate(character, face)


@cache
def _measured() -> dict[str, dict[str, float]]:
    table = json.loads(files("devloop.site.diagrams").joinpath("widths.json").read_text("utf-8"))
    return {
        face: {character: float(width) for width, characters in groups.items() for character in characters}
        for face, groups in table.items()
    }
