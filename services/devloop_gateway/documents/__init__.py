"""From a file's bytes to Markdown that the splitter cuts well.

A reader words its cause without a subject ("is damaged"), and `read_document` puts the file's name before it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from devloop.contracts import limits
from devloop.contracts.commands import SendDocument
from devloop.contracts.fields import TooLong, clean_text
from devloop.project.errors import Invalid, TooLarge
from devloop.tree.openspec.imports import LONE_SPEC, is_import
from devloop_gateway.documents import markdown, specs
from devloop_gateway.documents.formats import SPECS, TEXT, identify
from devloop_gateway.documents.isolation import read_apart
from devloop_gateway.documents.omissions import collecting, described

LARGE_BYTES = 4 * 2**20
"""No text within the limit needs more, and a plain file of empty cells takes many times its size to read."""


def check_size(filename: str, size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        megabytes, limit = size / 2**20, limits.DOCUMENT_BYTES // 2**20
        stated = f"{megabytes:.1f}" if megabytes >= limit + 0.1 else f"just over {limit}"
        raise TooLarge(f"{filename} is {stated} MB; the limit is {limit} MB.", remedy="Remove its images or split it.")


def document_command(filename: str, content: bytes, **call: Any) -> SendDocument:
    """A file's text, and what was left out of it. Blocks as `read_document` does."""
    with collecting() as omissions:
        text = read_document(filename, content)
    return SendDocument(filename=filename, text=text, left_out=described(omissions), **call)


def read_document(filename: str, content: bytes) -> str:
    """Blocks for as long as the reading takes, so call it in a thread."""
    check_size(filename, len(content))
    with _about(filename):
        kind = identify(filename, content)
        apart = kind.isolated or len(content) > LARGE_BYTES
        text = _checked(read_apart(kind, content) if apart else kind.read(content))
        if kind is not SPECS and is_import(text):
            return _checked(specs.rejoined(text))
        if filename.strip().lower() == LONE_SPEC and is_import(spec := specs.alone(text)):
            return _checked(spec)
        return _checked(markdown.shown(text, filename)) if kind is TEXT else text


def read_specs(folder: str, texts: Mapping[str, str]) -> str:
    """`texts` are the main specs of an OpenSpec folder, by capability."""
    with _about(folder):
        return _checked(specs.joined(texts))


@contextmanager
def _about(filename: str) -> Iterator[None]:
    try:
        yield
    except (Invalid, TooLarge) as problem:
        raise type(problem)(f"{filename} {problem.cause}", remedy=problem.remedy) from None


def _checked(text: str) -> str:
    try:
        return clean_text(text, limits.DOCUMENT_CHARACTERS)
    except TooLong as error:
        raise TooLarge(f"{error}.", remedy="Split it.") from None
    except ValueError as error:
        raise Invalid(f"{error}.", remedy="Send a file that holds the brief as text; pictures are not read.") from None
