"""From a file's bytes to its text."""

from pathlib import PurePath

from charset_normalizer import from_bytes

from devloop.contracts import limits
from devloop.contracts.fields import TooLong, clean_text
from devloop.project.errors import Invalid, TooLarge

TEXT_SUFFIXES = ("", ".md", ".markdown", ".mdown", ".txt", ".text", ".rst")
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "big5", "cp1252"]


def check_size(filename: str, size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise TooLarge(
            f"{filename} is {size / 2**20:.1f} MB; the limit is {limits.DOCUMENT_BYTES // 2**20} MB.",
            remedy="Split it.",
        )


def read_document(filename: str, content: bytes) -> str:
    check_size(filename, len(content))
    if (suffix := PurePath(filename).suffix.lower()) not in TEXT_SUFFIXES:
        raise Invalid(
            f"{filename} is a {suffix} file, which DevLoop cannot read.", remedy="Save it as Markdown or text."
        )
    decoded = from_bytes(content, cp_isolation=ENCODINGS).best()
    if decoded is None:
        raise Invalid(f"{filename} is not text, or is in an unknown encoding.", remedy="Save it as UTF-8 text.")
    try:
        return clean_text(str(decoded), limits.DOCUMENT_CHARACTERS)
    except TooLong as error:
        raise TooLarge(f"{filename} {error}.", remedy="Split it.") from None
    except ValueError as error:
        raise Invalid(f"{filename} {error}.", remedy="Send a file that holds the brief as text.") from None
