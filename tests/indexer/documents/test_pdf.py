import io
import re
from bisect import bisect_right

import pypdfium2
import pytest
from PIL import Image
from support.documents import pdf_of, read, sample

from ibid_indexer.errors import SkippedError

LEFT = [f"The left column goes on with its line number {n}" for n in range(8)]
RIGHT = [f"The right column follows with its line number {n}" for n in range(8)]


def lines_of(data):
    return [line for line in read("a.pdf", data).text.split("\n") if line]


def put(pdf, x, y, lines):
    for number, line in enumerate(lines):
        pdf.text(x, y + 12 * number, line)


def page_with(draw):
    return pdf_of(lambda pdf: (pdf.add_page(), draw(pdf)))


@pytest.mark.parametrize("name", ["libreoffice.pdf", "chromium.pdf"])
def test_two_columns_read_like_their_source_without_header_or_footer(name):
    text, chunked = read(name, sample(name))
    prose = " ".join(text.split())
    paragraphs = [" ".join(each.split()) for each in sample("handbook.md").split("\n\n")]
    places = [
        prose.index(each.removesuffix("[^1]"))
        for each in paragraphs
        if each[0].isalpha() and "October" not in each
    ]
    assert len(places) == 6 and places == sorted(places)
    assert len(chunked.metadata.pages) > 1
    assert "Island Ferries" not in text and "Page" not in text
    assert ("Harbour handbook", "Loading", "Dangerous goods") in [chunk.scope for chunk in chunked.chunks]


@pytest.mark.parametrize("name", ["scripts-libreoffice.pdf", "scripts-chromium.pdf"])
def test_other_scripts_keep_their_letters_and_their_order(name):
    text = " ".join(read(name, sample(name)).text.split())
    assert [line for line in sample("scripts.md").splitlines() if line[:1] != ":" and line not in text] == []


def test_hebrew_and_arabic_keep_their_order_among_numbers_brackets_marks_and_english():
    sentences = re.findall(r"<p.*?>(.*)</p>", sample("leftward.html"))
    table = ["נמל | עומק | מחיר", "חיפה | 12 | 450", "אשדוד | 15 | 380"]
    assert lines_of(sample("leftward.pdf")) == [*sentences, *table]


def handwritten(content, fields=(), font=""):
    """A page whose font is /F. Each field is the inside of an annotation's dictionary."""
    listed = " ".join(f"{number} 0 R" for number in range(10, 10 + len(fields)))
    annotations = "".join(f"{n} 0 obj <</Type/Annot/F 4{one}>> endobj\n" for n, one in enumerate(fields, 10))
    return f"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{listed}]/DR<</Font<</F 5 0 R>>>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Annots[{listed}]/Contents 4 0 R
/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length {len(content)}>> stream
{content}
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica{"/ToUnicode 6 0 R" if font else ""}>> endobj
6 0 obj <</Length {len(font)}>> stream
{font}
endstream endobj
{annotations}trailer <</Root 1 0 R>>
""".encode()


@pytest.mark.parametrize("ligature", ["06440627", "FEFB"])
def test_the_letters_of_one_arabic_glyph_keep_their_order(ligature):
    font = f"begincmap 3 beginbfchar <61> <0645> <62> <{ligature}> <63> <0633> endbfchar endcmap"
    assert lines_of(handwritten("BT /F 10 Tf 50 700 Td (abc) Tj ET", font=font)) == ["سلام"]


@pytest.mark.parametrize("drawing", ["left first", "right first", "row by row"])
def test_columns_are_read_from_the_left_however_they_are_drawn(drawing):
    columns = [
        [(x, 120 + 12 * n, line) for n, line in enumerate(side)] for x, side in ((50, LEFT), (310, RIGHT))
    ]
    parts = {"left first": columns, "right first": columns[::-1], "row by row": zip(*columns, strict=True)}
    title, end = (
        "A title that runs across both of the columns that follow it here below",
        "A last remark " * 7,
    )

    def draw(pdf):
        pdf.text(50, 260, end)
        for part in parts[drawing]:
            for line in part:
                pdf.text(*line)
        pdf.text(150, 90, title)

    assert lines_of(page_with(draw)) == [title, *LEFT, *RIGHT, end.strip()]


def test_a_table_is_read_by_rows_and_keeps_its_header_overleaf():
    def draw(pdf):
        pdf.add_page()
        with pdf.table(repeat_headings=0) as table:
            table.row(["Port", "Depth", "Berths"])
            for number in range(60):
                table.row([f"Harbour {number}", f"{number + 5} m", "two"])

    text, chunked = read("a.pdf", pdf_of(draw))
    assert [line for line in text.split("\n") if "Harbour" in line] == [
        f"Harbour {number} | {number + 5} m | two" for number in range(60)
    ]
    assert len(chunked.metadata.pages) == 2
    assert {chunk.context for chunk in chunked.chunks[1:]} == {"Port | Depth | Berths"}


def test_rows_of_many_centred_cells_are_not_taken_for_columns():
    rows = [
        ["Port", "Passengers (thousands)", "Depth (metres)", "Pilot", "Languages spoken"],
        ["Northhaven", "8.9", "12", "Pilot", "Dutch"],
        ["Southby", "11.5", "7", "Bartholomew", "Dutch, French and German"],
        ["East Sound Quay", "10.7", "9", "Cy", "Danish"],
    ]

    def draw(pdf):
        for number, row in enumerate(rows):
            for middle, cell in zip((70, 190, 310, 395, 510), row, strict=True):
                pdf.text(middle - pdf.get_string_width(cell) / 2, 100 + 12 * number, cell)

    assert lines_of(page_with(draw)) == [" | ".join(row) for row in rows]


@pytest.mark.parametrize("form", [b"/AcroForm", b"/LostInMerging"])
def test_what_is_filled_into_a_form_stands_beside_its_label(form):
    address, remark = "Fourteen Harbour Terrace, Northhaven", "Travels with a folding bicycle and a dog"
    rows = {
        "Full name of the passenger:": (
            "/Subtype/Widget/FT/Tx/V(Marguerite Oyelaran)",
            "Marguerite Oyelaran",
        ),
        "Address for the confirmation:": (f"/Subtype/Widget/FT/Tx/V({address})", address),
        "Needs a cabin for the night:": ("/Subtype/Widget/FT/Btn/V/Yes/AS/Yes", "[x]"),
        "Brings a vehicle on board:": ("/Subtype/Widget/FT/Btn/V/Off/AS/Off", "[ ]"),
        "Anything else we should know:": (f"/Subtype/FreeText/Contents({remark})", remark),
    }
    content = "".join(f"BT /F 10 Tf 50 {700 - 20 * n} Td ({label}) Tj ET\n" for n, label in enumerate(rows))
    fields = [
        f"{field}/T(f{n})/DA(/F 10 Tf)/Rect[250 {696 - 20 * n} 500 {711 - 20 * n}]"
        for n, (field, _) in enumerate(rows.values())
    ]
    data = handwritten(content, fields).replace(b"/AcroForm", form)
    assert lines_of(data) == [f"{label} | {value}" for label, (_, value) in rows.items()]


@pytest.mark.parametrize(
    ("field", "line"),
    [
        ("/FT/Ch/Ff 131072/Opt[[(n)(Northhaven)][(s)(Southby)]]/V(s)", "Port: | Southby"),
        ("/FT/Tx/Ff 8192/V(password)", "Port:"),
    ],
)
def test_a_field_is_read_as_it_is_shown(field, line):
    field = f"/Subtype/Widget/T(port)/DA(/F 10 Tf)/Rect[150 696 300 711]{field}"
    assert lines_of(handwritten("BT /F 10 Tf 50 700 Td (Port:) Tj ET", [field])) == [line]


def test_a_cell_of_several_lines_stays_together():
    def draw(pdf):
        put(pdf, 50, 100, ["Night", "crossing"])
        put(pdf, 200, 100, ["Cabins are", "compulsory"])

    assert lines_of(page_with(draw)) == ["Night crossing | Cabins are compulsory"]


def test_chunks_end_with_their_page_and_empty_pages_count():
    def draw(pdf):
        for line in ("On the first page.", "", "On the third page."):
            pdf.add_page()
            pdf.text(50, 40, line)

    chunked = read("a.pdf", pdf_of(draw)).chunked
    pages = [(bisect_right(chunked.metadata.pages, chunk.start_line), chunk.text) for chunk in chunked.chunks]
    assert pages == [(1, "On the first page."), (3, "On the third page.")]


def test_running_text_goes_and_what_only_resembles_it_stays():
    def draw(pdf):
        for number in range(1, 7):
            pdf.add_page()
            pdf.text(50, 30, "Appendix" if number == 6 else f"Timetable, sheet {number + 10}")
            pdf.set_font_size(16)
            pdf.text(50, 70, f"Route {number}")
            pdf.set_font_size(10)
            put(pdf, 50, 100, LEFT)
            pdf.text(280, 810, f"{number} of 6")

    assert lines_of(pdf_of(draw)) == [line for n in range(1, 7) for line in (f"# Route {n}", *LEFT)]


def test_bold_numbered_headings_nest():
    def draw(pdf):
        for number, heading in enumerate(["1 Boats", "1.1 Engines", "2 Crew"]):
            pdf.set_font(style="B")
            pdf.text(50, 100 + 80 * number, heading)
            pdf.set_font(style="")
            put(pdf, 50, 120 + 80 * number, LEFT[:3])

    scopes = [chunk.scope for chunk in read("a.pdf", page_with(draw)).chunked.chunks]
    assert scopes == [("1 Boats",), ("1 Boats", "1.1 Engines"), ("2 Crew",)]


def test_a_broken_word_is_mended_and_a_compound_keeps_its_hyphen():
    lines = [
        "A well-known rule on depar-",
        "ture times is just as well-",
        "known to the Anglo-",
        "Irish crew.",
    ]
    text = " ".join(lines_of(page_with(lambda pdf: put(pdf, 50, 100, lines))))
    assert text == "A well-known rule on departure times is just as well-known to the Anglo-Irish crew."


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_read_along_its_text(angle):
    def draw(pdf):
        with pdf.rotation(angle, 300, 400):
            put(pdf, 200, 400, LEFT)
        pdf.text(50, 300, "Stamp")

    assert lines_of(page_with(draw)) == [*LEFT, "Stamp"]


def test_a_pdf_that_only_restricts_printing_is_read():
    def draw(pdf):
        pdf.set_encryption(owner_password="owner")
        pdf.text(50, 100, "Open to all.")

    assert lines_of(page_with(draw)) == ["Open to all."]


def without_pages():
    file = io.BytesIO()
    pypdfium2.PdfDocument.new().save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: page_with(lambda pdf: pdf.image(Image.new("L", (50, 50)))), "scanned PDF; run OCR"),
        (lambda: page_with(lambda pdf: pdf.set_encryption("owner", "user")), "encrypted PDF"),
        (lambda: sample("chromium.pdf")[:3000], "corrupt PDF"),
        (lambda: b"<html>Not found</html>", "corrupt PDF"),
        (without_pages, "corrupt PDF"),
        (lambda: page_with(lambda pdf: put(pdf, 50, 100, LEFT * 5)), "more than 1,000 characters"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_why(make, reason):
    with pytest.raises(SkippedError, match=reason):
        read("a.pdf", make(), max_file_bytes=1000)
