"""A Word file's text, with tracked changes accepted and without its table of contents.

python-docx refuses Strict Open XML and any file with a broken link to a picture. mammoth moves footnotes
to the end, and misses styles that are based on a heading. So the parts are read with lxml.
"""

import io
import zipfile

from ibid_indexer.config import IndexConfig
from ibid_indexer.documents.draft import Document, Draft, one_line
from ibid_indexer.documents.word.package import Part, qn
from ibid_indexer.documents.word.writer import Writer
from ibid_indexer.errors import SkippedError
from ibid_indexer.types import Metadata

_OLE_FILE = b"\xd0\xcf\x11\xe0"
_UNPACKED_FACTOR = 4


def read_word(data: bytes, config: IndexConfig) -> Document:
    if data.startswith(_OLE_FILE):
        raise SkippedError(
            "encrypted, or in Word's old format; save it as .docx with no password to index it"
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_unpacked_size(archive, config)
            return _read(Part(archive, ""), Draft(config))
    except SkippedError:
        raise
    except Exception as error:  # zipfile, zlib and lxml each have their own for bad input
        raise SkippedError("corrupt Word file; save it again to index it") from error


def _check_unpacked_size(archive: zipfile.ZipFile, config: IndexConfig) -> None:
    """The listed sizes can be trusted, as zipfile reads no further than they say."""
    limit = config.max_document_bytes
    if sum(member.file_size for member in archive.infolist()) > limit * _UNPACKED_FACTOR:
        raise SkippedError(
            f"unpacks to more than {_UNPACKED_FACTOR} times the limit of {limit:,} bytes; "
            "raise `max_document_bytes` to index it"
        )


def _read(package: Part, draft: Draft) -> Document:
    [main] = package.related("officeDocument")
    Writer(main, draft).write_document()
    if not draft.rows:
        raise SkippedError(_why_no_text(main))
    titles = (part.root.findtext(qn("dc:title"), "") for part in package.related("core-properties"))
    title = one_line(next(titles, ""))
    return draft.finish("docx", Metadata(title="" if title == "Word Document" else title))


def _why_no_text(main: Part) -> str:
    if main.related("aFChunk"):
        return "its text is in an embedded file; save it again in Word to index it"
    return "no text in it, as in a scan; run OCR on it to index it" if main.related("image") else "empty file"
