import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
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


def test_a_comment_follows_its_paragraph():
    def write(document):
        document.add_comment(document.add_paragraph("Sail at six.").runs, "Is that summer time?", "Ada")
        document.add_paragraph("Return at nine.")

    assert text_of(write) == "Sail at six.\n\nComment by Ada: Is that summer time?\n\nReturn at nine."


def test_headers_and_footers_come_once_under_no_heading_and_page_numbers_never():
    last = read("a.docx", sample("libreoffice.docx")).chunked.chunks[-1]
    assert (last.text, last.scope) == ("Header: Island Ferries internal", ())

    def write(document):
        document.sections[0].footer.paragraphs[0].text = "Contract 7"
        document.add_paragraph("Text")

    assert text_of(write) == "Text\n\nFooter: Contract 7"


def test_a_drop_cap_stays_in_its_word():
    cap = f"<w:p><w:pPr><w:framePr w:dropCap='drop' w:lines='3'/></w:pPr>{run('F')}</w:p>"
    assert text_of(with_body(f"{cap}<w:p>{run('erries sail.')}</w:p>")) == "Ferries sail."


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "base", ["http://purl.oclc.org/ooxml/{}", "http://schemas.openxmlformats.org/{}/2006"]
)
def test_smart_art_is_read_in_strict_and_usual_files_despite_a_missing_picture(base):
    word, office, drawing = map(base.format, ("wordprocessingml", "officeDocument", "drawingml"))
    names = f"xmlns:w='{word}/main' xmlns:r='{office}/relationships' "
    names += f"xmlns:a='{drawing}/main' xmlns:dgm='{drawing}/diagram'"

    def relations(**targets):
        listed = "".join(
            f"<Relationship Id='{kind}' Type='{office}/relationships/{kind}' Target='{target}'/>"
            for kind, target in targets.items()
        )
        return f"<Relationships>{listed}</Relationships>"

    paragraph = f"<w:p>{run('Steps')}<w:r><w:drawing><dgm:relIds r:dm='diagramData'/></w:drawing></w:r></w:p>"
    shape = "<dgm:pt><dgm:t><a:p><a:r><a:t>{}</a:t></a:r></a:p></dgm:t></dgm:pt>"
    shapes = "".join(map(shape.format, ["Load", "", "Sail"]))
    members = {
        "_rels/.rels": relations(officeDocument="/word/main.xml"),
        "word/main.xml": f"<w:document {names}><w:body>{paragraph}</w:body></w:document>",
        "word/_rels/main.xml.rels": relations(diagramData="steps.xml", image="../NULL"),
        "word/steps.xml": f"<dgm:dataModel {names}>{shapes}</dgm:dataModel>",
    }
    assert read("a.docx", zipped(members)).text == "Steps\n\n- Load\n- Sail\n"


def with_a_scan(document):
    Image.new("L", (50, 50)).save(scan := io.BytesIO(), "png")
    document.add_picture(scan)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "encrypted"),
        (lambda: sample("pandoc.docx")[:5000], "corrupt Word file"),
        (lambda: zipped({"other.txt": "text"}), "corrupt Word file"),
        (lambda: zipped({"word/document.xml": " " * 5_000_000}), "unpacks to more than 4 times"),
        (lambda: word_of(lambda document: None), "^empty file$"),
        (lambda: word_of(with_a_scan), "run OCR"),
        (lambda: sample("pandoc.docx"), "more than 1,000 characters"),
    ],
)
def test_a_word_file_that_cannot_be_read_says_why(make, reason):
    with pytest.raises(SkippedError, match=reason):
        read("a.docx", make(), max_document_bytes=1_000_000, max_file_bytes=1000)
