"""Checked strings. Ids become parts of subjects and paths, so they are held to a small alphabet."""

import re
import unicodedata
from datetime import datetime
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from devloop.contracts import limits
from devloop.contracts.patterns import ID_PATTERN, TERMINAL_ESCAPE

LABEL_CHARACTERS = 200
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")


class TooLong(ValueError):
    pass


def check_id(value: str) -> str:
    if not re.fullmatch(ID_PATTERN, value):
        raise ValueError(
            f"{value[:80]!r} is not an id: use 1 to 64 letters, digits, '-' or '_', and start with a letter or digit"
        )
    return value


def clean_text(text: str, limit: int) -> str:
    """The same words give the same string, whatever editor saved them."""
    text = _LINE_END.sub("\n", text.replace("\ufeff", "")).rstrip()
    if len(text) > limit:
        raise TooLong(f"has {len(text):,} characters; the limit is {limit:,}")
    if found := _NOT_TEXT.search(text):
        raise ValueError(f"is not plain text: it holds U+{ord(found[0]):04X} at character {found.start() + 1:,}")
    if not text.strip("\u200b\u200c\u200d\u2060 \t\n"):
        raise ValueError("is empty")
    return unicodedata.normalize("NFC", text)


def _feedback(text: str) -> str:
    return clean_text(text, limits.FEEDBACK_CHARACTERS)


def _prose(text: str) -> str:
    return text.strip() and _feedback(text)


def _printed(text: str) -> str:
    """A program's output comes with colours, and its end matters most."""
    return _prose(_NOT_TEXT.sub("", TERMINAL_ESCAPE.sub("", text))[-limits.FEEDBACK_CHARACTERS :].replace("\ufeff", ""))


def _label(text: str) -> str:
    return " ".join(clean_text(text, LABEL_CHARACTERS).split())


def _timestamp(text: str) -> str:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text[:80]!r} is not an ISO 8601 time, such as 2027-01-31T09:30:00Z") from None
    return _label(text)


Id = Annotated[str, AfterValidator(check_id), Field(json_schema_extra={"pattern": ID_PATTERN})]
FeedbackText = Annotated[
    str, AfterValidator(_feedback), Field(json_schema_extra={"minLength": 1, "maxLength": limits.FEEDBACK_CHARACTERS})
]
Prose = Annotated[str, AfterValidator(_prose), Field(json_schema_extra={"maxLength": limits.FEEDBACK_CHARACTERS})]
"""It may be empty."""
Printed = Annotated[str, AfterValidator(_printed)]
Label = Annotated[str, AfterValidator(_label), Field(json_schema_extra={"minLength": 1, "maxLength": LABEL_CHARACTERS})]
Timestamp = Annotated[str, AfterValidator(_timestamp), Field(examples=["2027-01-31T09:30:00Z"])]
Hash = str
"""The SHA-256, in hex, of something in the blob store."""


class ProjectKey(NamedTuple):
    cid: str
    pid: str

    def __str__(self) -> str:
        return f"{self.cid}.{self.pid}"
