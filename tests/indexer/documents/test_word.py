import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from support.documents import read, sample, word_of

from ibid_indexer.errors import SkippedError


def text_of(write):
    return read("a.docx", word_of(write)).text.strip()


def run(text):
    return f"<w:r><w:t xml:space='preserve'>{text}</w:t></w:r>"


def with_body(xml):
    return lambda document: document.element.body.insert(0, parse_xml(f"<w:sdt {nsdecls('w')}>{xml}</w:sdt>"))


@pytest.mark.parametrize("name", ["pandoc.docx", "libreoffice.docx"])
def test_real_writers_give_headings_lists_tables_and_footnotes(name):
    text, chunked = read(name, sample(name))
    assert "before the ramp is raised.\n\nNote: Empty cylinders count too" in text
    assert "- Mooring ropes are doubled." in text
    assert "| Caravan | 45 | 70 |" in text
    assert "Island Ferries" not in text
    assert chunked.chunks[3].scope == ("Harbour handbook", "Loading", "Dangerous goods")
    assert chunked.metadata.extracted


def test_a_style_based_on_a_heading_is_one_and_a_hash_sign_is_not():
    def write(document):
        document.styles.add_style("Kapitel", 1).base_style = document.styles["Heading 2"]
        document.add_heading("Manual", 0)
        document.add_paragraph("Boats", "Kapitel")
        document.add_paragraph("# of boats: 3")

    assert [chunk.scope for chunk in read("a.docx", word_of(write)).chunked.chunks] == [("Manual", "Boats")]


def test_tracked_changes_are_accepted():
    gone = f"<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:moveFrom>{run('old')}</w:moveFrom>"
    added = f"<w:ins>{run('five')}</w:ins><w:hyperlink>{run(' days')}</w:hyperlink>"
    xml = f"<w:p>{run('Wait ')}{gone}{added}</w:p>"
    assert text_of(with_body(xml)) == "Wait five days"


def test_a_text_box_follows_its_paragraph():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:pict></w:r>"
    assert text_of(with_body(f"<w:p>{run('Before ')}{box}{run('after')}</w:p>")) == "Before after\n\nBoxed"


def test_the_table_of_contents_is_left_out():
    def write(document):
        document.add_paragraph("Boats 1", document.styles.add_style("toc 1", 1))
        document.add_paragraph("Text")

    assert text_of(write) == "Text"


def test_merged_cells_keep_the_columns_in_place():
    def write(document):
        table = document.add_table(3, 3)
        table.cell(0, 0).merge(table.cell(0, 1)).text = "Route"
        table.cell(1, 0).merge(table.cell(2, 0)).text = "North"
        for row, column, text in [(0, 2, "Fare"), (1, 1, "day"), (1, 2, "5"), (2, 1, "night"), (2, 2, "8")]:
            table.cell(row, column).text = text

    assert text_of(write) == "| Route |  | Fare |\n| North | day | 5 |\n| North | night | 8 |"


def test_a_long_table_keeps_its_header():
    def write(document):
        table = document.add_table(0, 2)
        for values in [("Port", "Depth"), *[("A harbour with a long name", "12 metres")] * 40]:
            for cell, value in zip(table.add_row().cells, values, strict=True):
                cell.text = value

    contexts = [chunk.context for chunk in read("a.docx", word_of(write)).chunked.chunks]
    assert contexts == ["", "| Port | Depth |", "| Port | Depth |"]


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "encrypted"),
        (lambda: sample("pandoc.docx")[:5000], "corrupt Word file"),
        (lambda: zipped("other.txt", "text"), "corrupt Word file"),
        (lambda: zipped("word/document.xml", " " * 5_000_000), "unpacks to more than 4,000,000 bytes"),
        (lambda: word_of(lambda document: None), "no text"),
        (lambda: sample("pandoc.docx"), "more than 1,000 characters"),
    ],
)
def test_a_word_file_that_cannot_be_read_says_why(make, reason):
    with pytest.raises(SkippedError, match=reason):
        read("a.docx", make(), max_document_bytes=1_000_000, max_file_bytes=1000)
