"""A PDF's text, page by page and in reading order, without running headers and footers.

PDFium gives the letters, and the layout is worked out here, since neither library for it passes the tests.
pdftext keeps the order of drawing, and pdfminer.six reverses Hebrew and Arabic and reads a table by
columns. Both scramble a turned page, and take over twice as long.
"""

import re
from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]

from ibid_indexer.chunking import limits
from ibid_indexer.config import IndexConfig
from ibid_indexer.documents.draft import Document, Draft, one_line, too_much_text
from ibid_indexer.documents.pdf.forms import with_entries
from ibid_indexer.documents.pdf.fragments import Page, is_legible, read_page
from ibid_indexer.documents.pdf.margins import without_running_text
from ibid_indexer.documents.pdf.order import in_reading_order
from ibid_indexer.documents.pdf.paragraphs import write_pages
from ibid_indexer.errors import SkippedError
from ibid_indexer.types import Metadata

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# What programs fill in unasked.
_NO_TITLE = re.compile(r"^untitled|^\w+:\S|\.[a-z]{3,4}$", re.IGNORECASE)
_ENCRYPTED = "encrypted PDF; remove its password to index it"
_CORRUPT = "corrupt PDF; export it again to index it"


def read_pdf(data: bytes, config: IndexConfig) -> Document:
    try:
        with pypdfium2.PdfDocument(data) as file:
            pages, title = _pages(file, config.max_file_bytes), _title(file)
    except pypdfium2.PdfiumError as error:
        raise SkippedError(_ENCRYPTED if error.err_code in _LOCKED else _CORRUPT) from error
    _check_text(pages)
    draft = Draft(config)
    write_pages([in_reading_order(page) for page in without_running_text(pages)], draft)
    return draft.finish("pdf", Metadata(title=title))


def _pages(file: pypdfium2.PdfDocument, limit: int) -> list[Page]:
    file.init_forms()
    pages, size = [], 0
    for number in range(len(file)):
        with closing(file[number]) as page:
            pages.append(with_entries(read_page(page), page))
        size += sum(len(fragment.text) for fragment in pages[-1].fragments)
        if size > limit:
            raise SkippedError(too_much_text(limit))
    return pages


def _title(file: pypdfium2.PdfDocument) -> str:
    try:
        title = one_line(file.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""
    return "" if _NO_TITLE.search(title) else title[: limits.MAX_NAME]


def _check_text(pages: list[Page]) -> None:
    text = "".join(fragment.text for page in pages for fragment in page.fragments)
    if not text:
        raise SkippedError("no text in it, as in a scanned PDF; run OCR on it to index it")
    if not is_legible(text):
        raise SkippedError("its fonts do not say which letters they draw; run OCR on it to index it")
