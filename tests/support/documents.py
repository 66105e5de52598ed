"""Documents as their formats' own libraries write them, and what must hold for any file's chunks."""

import io
from itertools import groupby
from pathlib import Path

import docx
from fpdf import FPDF

from ibid_indexer.chunking import limits
from ibid_indexer.config import IndexConfig
from ibid_indexer.documents import extract
from ibid_indexer.text import split_lines

SAMPLES = Path(__file__).parents[1] / "indexer" / "documents" / "samples"
PARSED = ("py", "js", "tsx", "java", "go", "rs", "c", "cpp", "cs", "rb", "php", "kt", "sh", "md", "rst")


def sample(name):
    data = (SAMPLES / name).read_bytes()
    return data if name.endswith((".pdf", ".docx")) else data.decode()


def read(path, content, **settings):
    """The file's text and chunks, which are held against each other first."""
    document = extract(path, content, IndexConfig(**settings))
    assert_exact_cover(*document)
    return document


def pdf_of(draw):
    pdf = FPDF(unit="pt")
    pdf.set_font("helvetica", size=10)
    draw(pdf)
    return bytes(pdf.output())


def word_of(write):
    document, file = docx.Document(), io.BytesIO()
    write(document)
    document.save(file)
    return file.getvalue()


def assert_exact_cover(text, chunked):
    lines = split_lines(text)
    covered = []
    for (start, end), group in groupby(chunked.chunks, lambda chunk: (chunk.start_line, chunk.end_line)):
        pieces = [chunk.text for chunk in group]
        assert "".join(pieces) == "\n".join(lines[start - 1 : end])
        assert lines[start - 1].strip() and lines[end - 1].strip()
        assert len(pieces) == 1 or (start == end and len(lines[start - 1]) > limits.MAX_LINE)
        assert all(len(piece) <= limits.MAX_LINE for piece in pieces)
        covered += range(start, end + 1)
    assert covered == sorted(set(covered))
    assert {number for number, line in enumerate(lines, 1) if line.strip()} <= set(covered)
    for each in chunked.definitions:
        assert each.name and 1 <= each.start_line <= each.line <= each.end_line <= len(lines)
    assert all(each.name and 1 <= each.line <= len(lines) for each in chunked.references)
