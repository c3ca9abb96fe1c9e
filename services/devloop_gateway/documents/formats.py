"""Which reader a file goes to, once its content bears out its suffix."""

import re
from importlib import import_module
from io import BytesIO
from pathlib import PurePath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from devloop.project.errors import Invalid, TooLarge
from devloop_gateway.documents.refusals import damaged, encrypted
from devloop_gateway.documents.specs import spec_files
from devloop_gateway.documents.wiki_names import wiki_pages

UNPACKED_BYTES = 50 * 2**20


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...] = ()
    module: str = ""
    isolated: bool = False
    remedy: str = "Save it as Word (.docx), PDF, Excel (.xlsx), CSV, HTML, Markdown or text."

    def read(self, content: bytes) -> str:
        text: str = import_module(f"{__package__}.{self.module}").read(content)
        return text


TEXT = Format("plain text", (".txt", "", ".md", ".markdown", ".mdown", ".text", ".rst"), "text")
CSV = Format("a CSV file", (".csv", ".tsv"), "delimited")
HTML = Format("a web page", (".html", ".htm", ".xhtml"), "html", isolated=True)
WORD = Format("a Word document", (".docx", ".docm"), "word", isolated=True)
PDF = Format("a PDF", (".pdf",), "pdf", isolated=True)
WORKBOOK = Format("a spreadsheet", (".xlsx", ".xlsm", ".xls", ".ods"), "workbook", isolated=True)
JSON = Format("a JSON export", (".json",), "json_files")
WEB_ARCHIVE = Format("a web archive", (".mhtml", ".mht"), "web_archive", isolated=True)
WIKI = Format("an export of Notion or Confluence", (".zip",), "wiki", isolated=True)
OLD_WORD = Format("an old Word document (.doc)", (".doc",), remedy="Open it in Word or WPS and save it as .docx.")
RICH_TEXT = Format("a rich text file (.rtf)", (".rtf",), remedy="Save it as .docx or as plain text.")
PICTURE = Format(
    "a picture",
    (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".tif", ".tiff"),
    remedy="Run text recognition (OCR) on it and send the text.",
)
ARCHIVE = Format(
    "a zip archive",
    (".zip",),
    remedy="Send the brief itself, as .docx, .xlsx, PDF or text; or a zip of openspec/specs or of wiki pages.",
)
SPECS = Format("a zip of OpenSpec specs", (".zip",), "specs")
GHERKIN = Format("a Gherkin file", (".feature",), "feature_files")

_NAMED = (TEXT, CSV, HTML, WORD, PDF, WORKBOOK, JSON, GHERKIN, WEB_ARCHIVE, OLD_WORD, RICH_TEXT, PICTURE, ARCHIVE)
_BY_SUFFIX = {suffix: kind for kind in _NAMED for suffix in kind.suffixes}
_SIGNATURES = (
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*+%PDF-\d"), PDF),
    (re.compile(rb"\{\\rtf"), RICH_TEXT),
    (re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL), PICTURE),
    (re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+<(?:!doctype html|html[\s>])"), HTML),
    (re.compile(rb"(?i)(?:[\w-]++:.*+\n){1,9}?content-type: multipart/related"), WEB_ARCHIVE),
)
_MEDIA = re.compile(r"(?i)/(?:media|embeddings|fonts)/|^Pictures/")


def identify(filename: str, content: bytes) -> Format:
    if not content:
        raise Invalid("is empty.", remedy="Check that it was saved, and send it again.")
    suffix = PurePath(filename.strip()).suffix.lower()
    # "Brief v1.2" has no suffix.
    suffix = suffix if re.fullmatch(r"\.[a-z][a-z0-9]*", suffix) else ""
    named = _BY_SUFFIX.get(suffix) or Format(f"a {suffix} file")
    found = _sniff(content)
    if not suffix or (named, found) in ((ARCHIVE, SPECS), (ARCHIVE, WIKI), (OLD_WORD, WEB_ARCHIVE)):
        named = found or TEXT
    if found and found is not named and (named.module or (named is OLD_WORD and found.module)):
        remedy = f"Rename it to end in {found.suffixes[0]}." if found.module else found.remedy
        raise Invalid(f"is {found.name}, although its name ends in {suffix}.", remedy=remedy)
    if not named.module:
        raise Invalid(f"is {named.name}, which DevLoop cannot read.", remedy=named.remedy)
    if not found and named in (WORD, WORKBOOK, PDF) and not (named is PDF and b"%PDF-" in content[:1024]):
        raise Invalid(
            f"is not {named.name}, although its name ends in {suffix}.",
            remedy="Save it again from the program that made it. If it is text, rename it to end in .txt or .csv.",
        )
    return named


def _sniff(content: bytes) -> Format | None:
    if content.startswith(b"PK\x03\x04"):
        return _zipped(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound(content)
    return next((kind for signature, kind in _SIGNATURES if signature.match(content)), None)


def _compound(content: bytes) -> Format:
    """Old Office files and encrypted new ones share one container, and differ in the names of its streams."""

    def holds(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le").ljust(64, b"\0") in content

    if holds("EncryptedPackage"):
        raise encrypted()
    if holds("WordDocument"):
        return OLD_WORD
    return WORKBOOK if holds("Workbook") or holds("Book") else Format("an old or damaged Office file")


def _zipped(content: bytes) -> Format:
    try:
        parts = ZipFile(BytesIO(content)).infolist()
    except Exception:  # zipfile lets errors of many types through.
        raise damaged() from None
    if any(part.flag_bits & 1 for part in parts):
        raise encrypted()
    names = {part.filename for part in parts}
    if any(name.startswith("word/") for name in names):
        kind = WORD
    elif any(name.startswith("xl/") for name in names) or (
        "content.xml" in names and not re.search(rb"opendocument\.(?:text|presentation)", content[:200])
    ):
        kind = WORKBOOK
    elif spec_files(part.filename for part in parts):
        kind = SPECS
    elif pages := set(wiki_pages(list(names))):
        kind, parts = WIKI, [part for part in parts if part.filename in pages]
    else:
        return ARCHIVE
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        raise damaged()
    if kind is SPECS:
        # Only its specs are unpacked, and no further than the limit of a text.
        return kind
    if (size := sum(part.file_size for part in parts if not _MEDIA.search(part.filename))) > UNPACKED_BYTES:
        raise TooLarge(
            f"unpacks to {size / 2**20:,.0f} MB without its images; the limit is {UNPACKED_BYTES // 2**20} MB.",
            remedy="Split it, or copy only the filled cells or the text into a new file.",
        )
    return kind
