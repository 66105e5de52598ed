from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt, helpers

from ibid_server.notes import file_name, note_text
from ibid_server.notes.format import Prose
from ibid_server.notes.links import find_links
from ibid_server.types import Answer, Citation, Claim

ROOT = Path("/workspace").absolute()
NOTE = ROOT / "docs" / "note.md"
HOSTILE = [
    *["<img src=x>", "![a](http://x/y.png)", "[a](command:x)", "[a]: http://x", "[a]", "<http://x>", "!"],
    *[
        "`",
        "``",
        "```",
        "~~~",
        "```mermaid\n",
        "\\",
        "|",
        ":-:",
        "<!--",
        "\n",
        "\n\n",
        "\r",
        "    ",
        "- ",
        "> ",
        "a",
    ],
]


def note(*claims, path="pay.py", question="Why?"):
    place = {"path": path, "uri": (ROOT / path).as_uri(), "start_line": 3, "end_line": 5}
    citations = [Citation(**place, id=1, quote="", anchor="1.abc")]
    answer = Answer(
        kind="generated",
        text="",
        claims=list(claims),
        citations=citations,
        sources=[],
        notices=[],
        trace_id="",
    )
    return note_text(question, answer, NOTE)


def claim(text, verdict="supported", reason=None):
    return Claim(text=text, citations=[1] if verdict == "supported" else [], verdict=verdict, reason=reason)


def test_a_note_has_links_and_shows_doubtful_verdicts():
    text = note(
        claim("`refund` pays *back*. "),
        claim("It takes a day.\n\n", "unverified"),
        claim("- It tries [3] times.\n", "contradicted", "`limit` is 5."),
    )
    assert text == (
        "<!-- ibid note 1 -->\n\n# Why?\n\n"
        '`refund` pays *back*. [pay.py:3-5](../pay.py#L3-L5 "ibid:1.abc") It takes a day. *(unverified)*\n\n'
        "- It tries \\[3\\] times. **(contradicted: `limit` is 5.)**\n"
    )
    assert Prose(text).text.strip() == "`refund` pays *back*. It takes a day.\n\n- It tries [3] times."


def test_a_link_to_a_rendered_file_asks_for_its_lines():
    text = note(claim("So."), path="my notes (é)/#1.md")
    assert "(../my%20notes%20%28%C3%A9%29/%231.md?plain=1#L3-L5 " in text
    assert [(link.file(NOTE, ROOT), link.lines) for link in find_links(text)] == [
        (ROOT / "my notes (é)/#1.md", (3, 5))
    ]


@given(st.lists(st.lists(st.sampled_from(HOSTILE), max_size=8).map("".join), min_size=3, max_size=5))
def test_the_model_s_text_brings_no_link_image_or_html(texts):
    question, reason, *claims = texts
    doubted = [claim(text, "unverified", reason) for text in claims]
    text = note(*doubted, claim("End."), question=question)
    _header, *blocks = MarkdownIt("commonmark").enable("table").parse(text)
    tokens = [token for block in blocks for token in [block, *(block.children or ())]]
    assert not {token.type for token in tokens} & {"image", "html_inline", "html_block"}
    assert "mermaid" not in [token.info for token in tokens]
    assert [token.attrs["href"] for token in tokens if token.type == "link_open"] == ["../pay.py#L3-L5"]


@pytest.mark.parametrize(
    ("question", "name"),
    [("How does ../refund() work?", "how-does-refund-work.md"), ("??", "answer.md"), ("Nul", "answer.md")],
)
def test_file_names_are_safe(question, name):
    assert file_name(question) == name


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_real_links_to_files_are_found(end):
    text = (
        "[a](a.py#L1) `[no](b.py)` \\[no](c.py) [web](https://example.org) [here](#top)\n\n"
        "- item\n\n  ```\n  [no](d.py)\n  ```\n\n~~~\n[no]: e.py\n~~~\n\n"
        "<!-- [no](f.py) -->\n\n    [no](g.py)\n\n"
        "> [`b`\n> c](<b c.py> 'title')\n\n[d]: d.py#L2-L4 \"ibid:1.x\"\n[^1]: no\n"
    ).replace("\n", end)
    links = find_links(text)
    assert [(link.path, link.lines, link.anchor) for link in links] == [
        ("a.py", (1, 1), None),
        ("b c.py", None, None),
        ("d.py", (2, 4), "1.x"),
    ]
    assert text[links[2].start : links[2].stop] == '[d]: d.py#L2-L4 "ibid:1.x"'


@pytest.mark.parametrize("opening", ["[", "![", "[a", "[[a]"])
def test_a_run_of_brackets_is_passed_over_and_hides_no_link(opening, monkeypatch):
    tried, parse = [], helpers.parseLinkLabel
    monkeypatch.setattr(helpers, "parseLinkLabel", lambda *args: tried.append(1) or parse(*args))
    links = find_links(opening * 5000 + " [a [b] `]`](app/[id].py) " + opening * 5000)
    assert [(link.label, link.path) for link in links] == [("a [b] `]`", "app/[id].py")]
    assert 0 < len(tried) < 500
