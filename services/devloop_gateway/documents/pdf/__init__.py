"""PDFs that have a text layer."""

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from devloop.project.errors import Invalid, TooLarge
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.pdf.layout import drop_running_lines, to_markdown
from devloop_gateway.documents.pdf.pages import Page, read_page
from devloop_gateway.documents.refusals import check_length, damaged, encrypted

PAGES = 5_000
_GARBLED = "Pages whose font does not say which characters it draws"


def read(content: bytes) -> str:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        raise (encrypted() if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else damaged()) from None
    if len(document) > PAGES:
        raise TooLarge(f"has {len(document):,} pages; the limit is {PAGES:,}.", remedy="Split it.")
    pages: list[Page] = []
    characters = 0
    for source in document:
        pages.append(read_page(source))
        source.close()
        characters += pages[-1].characters
        check_length(characters)
    drop_running_lines(pages)
    _drop_illegible(pages)
    return to_markdown(pages)


def _drop_illegible(pages: list[Page]) -> None:
    scans = [number for number, page in enumerate(pages, 1) if _is_scan(page, cover=number == 1 and len(pages) > 1)]
    if scans and not any(page.lines for number, page in enumerate(pages, 1) if number not in scans):
        raise Invalid(
            "is a scan: it has no text layer.",
            remedy="Run text recognition (OCR) on it, or send the original document.",
        )
    garbled = [number for number, page in enumerate(pages, 1) if page.garbled]
    for number, page in enumerate(pages, 1):
        if number in scans or page.garbled:
            omit(_GARBLED if page.garbled else "Pages that are a scan or a picture", f"page {number}")
            page.lines = []
        elif 0.05 < page.pictured < 0.8:
            omit("Pictures", f"page {number}")
    if garbled and not any(page.lines for page in pages):
        raise Invalid(
            f"has text on {_named(garbled)} whose font does not say which characters it draws.",
            remedy="Export the PDF again, or send the original document.",
        )


def _is_scan(page: Page, *, cover: bool) -> bool:
    # Scanning apps stamp their name on the picture, whereas a cover has its title on one.
    stamped = page.pictured > 0.8 and page.characters < 60 and not cover
    return stamped or (not page.lines and (page.pictured > 0.2 or page.outlined))


def _named(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
