"""An answer to each line of a review, typed as one text: `1=accept; 2,3=refuse; 4=Loans last 12 days.`"""

import re
from collections.abc import Collection

from devloop.project.errors import Invalid

EXAMPLE = '"1=accept; 2=refuse; 3=The text that it is to have"'
_LINES = re.compile(r"(?i)(?:^|[;；\n])\s*+(rest|\d{1,6}(?:\s?[,，]\s?\d{1,6})*+)\s?=\s*+")
_OPTIONS = {
    "accept": "accept",
    "yes": "accept",
    "replace": "accept",
    "refuse": "refuse",
    "no": "refuse",
    "keep": "refuse",
}
_ONE_WORD = re.compile(r"[A-Za-z0-9-]+")


def line_answers(answer: str, numbers: Collection[int]) -> list[dict[str, object]]:
    """Empty if the answer is not by line. `rest` stands for each of `numbers` that it does not name."""
    opening, *parts = _LINES.split(answer.strip().rstrip(";；"))
    if opening or not parts or not numbers:
        return []
    given = [
        (lines.lower(), _answer(lines, words.strip())) for lines, words in zip(parts[::2], parts[1::2], strict=True)
    ]
    answers = [{"line": int(number)} | said for lines, said in given for number in re.findall(r"\d+", lines)]
    named = {said["line"] for said in answers}
    rest = (said for lines, said in given if lines == "rest")
    return answers + [{"line": number} | said for said in rest for number in numbers if number not in named]


def _answer(lines: str, words: str) -> dict[str, object]:
    """A mistyped option must not be taken for a requirement."""
    if not words:
        raise Invalid(f"Nothing follows {lines}=.", remedy=f"Answer like this: {EXAMPLE}.")
    word = words.rstrip(".。").lower()
    return {"option": _OPTIONS.get(word, word)} if _ONE_WORD.fullmatch(word) else {"text": words}
