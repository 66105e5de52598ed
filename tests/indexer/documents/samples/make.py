"""Writes the samples from their three sources. It needs pandoc, LibreOffice, Chromium and a CJK font."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
HEADER = "Island Ferries internal"


def pandoc(source, target, *options):
    subprocess.run(["pandoc", HERE / source, "-o", target, *options], check=True)


def libreoffice(source, target):
    """The source is converted in a folder of its own, since the result takes its name."""
    folder = source.parent / "converted"
    profile = f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    kind = target.suffix[1:]
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, source], check=True
    )
    shutil.move(folder / f"{source.stem}.{kind}", target)


def in_two_columns(file):
    """On small pages, with a header and page numbers."""
    document = docx.Document(file)
    section = document.sections[0]
    section.page_width, section.page_height = Cm(19), Cm(15)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(2.2)
    section.header_distance = section.footer_distance = Cm(1)
    section._sectPr.append(OxmlElement("w:cols", {qn("w:num"): "2", qn("w:space"): "400"}))
    section.header.paragraphs[0].text = HEADER
    section.footer.paragraphs[0].text = "Page "
    section.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    document.save(file)


def chromium(source, target, style=""):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(
            f"<!doctype html><meta charset=utf-8><style>{style}</style>{source.read_text('utf-8')}"
        )
        page.pdf(
            path=target,
            width="19cm",
            height="12cm",
            margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm"),
            display_header_footer=True,
            header_template=f"<div style='font-size:9px;margin:0 auto'>{HEADER}</div>",
            footer_template="<div style='font-size:9px;margin:0 auto'>"
            "Page <span class=pageNumber></span></div>",
        )


def main(scratch):
    pandoc("handbook.md", HERE / "pandoc.html", "--standalone", "--toc", "-V", "pagetitle=Harbour handbook")
    for suffix in ("adoc", "docx", "ipynb", "rst"):
        pandoc("handbook.md", HERE / f"pandoc.{suffix}")
    for name in ("handbook", "scripts"):
        pandoc(f"{name}.md", scratch / f"{name}.docx")
        pandoc(f"{name}.md", scratch / f"{name}.html")
    in_two_columns(scratch / "handbook.docx")
    libreoffice(scratch / "handbook.docx", HERE / "libreoffice.docx")
    libreoffice(scratch / "handbook.docx", HERE / "libreoffice.pdf")
    libreoffice(scratch / "scripts.docx", HERE / "scripts-libreoffice.pdf")
    chromium(scratch / "handbook.html", HERE / "chromium.pdf", "body { columns: 2; text-align: justify }")
    chromium(scratch / "scripts.html", HERE / "scripts-chromium.pdf")
    chromium(HERE / "leftward.html", HERE / "leftward.pdf")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
