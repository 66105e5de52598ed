"""Documents in a workspace, through the worker and the engine."""

import subprocess
import sys

import pytest
from support.disk import write
from support.documents import read, sample

from ibid_indexer.config import IndexConfig
from ibid_indexer.documents import is_slow, parser_process, text_of
from ibid_indexer.errors import SkippedError
from ibid_indexer.sync.worker import Job, extract

HANDBOOKS = [
    *("handbook.md", "pandoc.html", "pandoc.docx", "pandoc.rst", "pandoc.adoc", "pandoc.ipynb"),
    *("libreoffice.docx", "libreoffice.pdf", "chromium.pdf"),
]
ANSWERS = {
    "Why does a refund go back to the card?": "accounting mistakes",
    "Which vehicles board first?": "along the centre line",
    "How far from the funnel are gas cylinders kept?": "six metres",
    "When is a crossing cancelled?": "forty knots",
    "What is the winter fare for a caravan?": "45",
}


def test_the_same_content_answers_the_same_questions_in_every_format(workspace):
    ws = workspace({name: sample(name) for name in HANDBOOKS})
    missed = [
        (name, question)
        for name in HANDBOOKS
        for question, answer in ANSWERS.items()
        if answer not in " ".join(ws.search(f"path:{name} {question}")[0].text.split())
    ]
    assert missed == []


def test_hits_have_their_page_and_other_scripts_are_found(workspace):
    ws = workspace({"a.pdf": sample("libreoffice.pdf"), "b.pdf": sample("scripts-chromium.pdf")})
    assert [ws.search(query)[0].page for query in ("season tickets", "lighthouse")] == [1, 2]
    for query, word in {"вернуть билеты": "парома", "气瓶": "烟囱", "التذكرة": "المغادرة"}.items():
        assert word in ws.search(query)[0].text


def test_status_lists_unreadable_documents_with_their_reasons(workspace):
    files = {
        "broken.pdf": b"%PDF-1.7 and no more",
        "empty.docx": b"",
        "large.pdf": bytes(40_000),
        "pointer.pdf": b"version https://git-lfs.github.com/spec/v1\n",
        "~$open.docx": b"owner",
        "fine.pdf": sample("libreoffice.pdf"),
    }
    ws = workspace(files, max_document_bytes=30_000, max_file_bytes=5_000)
    assert ws.paths("lighthouse") == ["fine.pdf"]
    assert {each.path: each.reason.split(";")[0] for each in ws.engine.status().skipped} == {
        "broken.pdf": "corrupt PDF",
        "empty.docx": "empty file",
        "large.pdf": "larger than 30,000 bytes",
        "pointer.pdf": "a Git LFS pointer",
        "~$open.docx": "lock file",
    }


def test_after_a_crash_no_parser_runs_in_the_callers_process(tmp_path):
    names = ["libreoffice.pdf", "pandoc.docx", "pandoc.ipynb", "pandoc.html"]
    write(tmp_path, {name: sample(name) for name in names})
    program = f"""
import sys, pathlib
from ibid_indexer.sync.worker import IndexConfig, Job, extract
print([extract(pathlib.Path(), IndexConfig(), Job(name), parse=False).skipped[:7] for name in {names}])
print({{"pypdfium2", "docx", "lxml", "yaml", "html.parser", "markdown_it"}} & set(sys.modules))
"""
    printed = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert printed.splitlines() == ["['crashes', 'crashes', 'crashes', '']", "set()"]


def test_an_unchanged_document_is_not_parsed_again(tmp_path):
    write(tmp_path, {"a.pdf": sample("libreoffice.pdf")})
    digest = extract(tmp_path, IndexConfig(), Job("a.pdf")).digest
    again = extract(tmp_path, IndexConfig(), Job("a.pdf", digest), parse=False)
    assert (again.digest, again.rows, again.skipped) == (digest, None, "")


def test_unsaved_text_is_read_like_the_file(tmp_path):
    page = extract(tmp_path, IndexConfig(), Job("a.html", unsaved="<p>A sentence that is long enough.</p>"))
    assert [row.text for row in page.rows] == ["A sentence that is long enough."]
    key = f"-----BEGIN PRIVATE KEY-----\n{'A' * 64}\n"
    assert "secrets" in extract(tmp_path, IndexConfig(), Job("a.txt", unsaved=key)).skipped


@pytest.mark.parametrize("name", ["libreoffice.pdf", "pandoc.html", "pandoc.ipynb", "handbook.md"])
def test_text_of_gives_the_text_that_lines_count_in(tmp_path, name):
    write(tmp_path, {name: sample(name)})
    assert text_of(tmp_path, name, IndexConfig()) == read(name, sample(name)).text


def test_text_of_survives_a_parser_that_dies(tmp_path, monkeypatch):
    monkeypatch.setattr(parser_process, "COMMAND", [sys.executable, "-c", "import os; os._exit(139)"])
    write(tmp_path, {"dies.pdf": b"%PDF"})
    with pytest.raises(SkippedError, match="crashes its parser"):
        text_of(tmp_path, "dies.pdf", IndexConfig())


def test_documents_wait_for_the_code_and_templates_do_not():
    paths = ["a.PDF", "a.docx", "a.ipynb", "site/a.html", "shop/templates/a.html", "a.md", "a.py"]
    assert list(filter(is_slow, paths)) == paths[:4]
