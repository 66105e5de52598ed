"""The lines that stand under each sentence of an answer in a terminal."""

from types import SimpleNamespace

import click
import pytest

from ibid_server.cli.answer_display import show_answer
from ibid_server.types import Answer, Citation, Claim, Question


def citation(number, quote, start=8, path="pay.py", **more):
    lines = {"start_line": start, "end_line": start + quote.count("\n")}
    return Citation(id=number, path=path, uri=f"file:///w/{path}", quote=quote, anchor="", **lines, **more)


def unverified(text, *citations, reason="No line says so."):
    return Claim(text=text, citations=list(citations), verdict="unverified", reason=reason)


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(claims, citations):
        async def ask(*_):
            rest = {"text": "", "sources": [], "notices": [], "trace_id": ""}
            return Answer(kind="generated", claims=claims, citations=citations, **rest)

        monkeypatch.setenv("COLUMNS", "64")
        with click.Context(click.Command("ask"), color=True):
            show_answer(SimpleNamespace(ask=ask), Question("How?"))
        return capsys.readouterr().out.strip("\n")

    return show


def test_unverified_sentences_are_whole_have_their_lines_and_look_like_no_warning(shown):
    claims = [
        unverified("Goods that arrive broken are paid back in full, with no fee at all. ", 1),
        unverified("Others lose five.", 2, 3),
    ]
    cited = [
        citation(1, "\tif order.damaged:\n\t\treturn order.total"),
        citation(2, "FEE = 5", 3),
        citation(3, "    return order.total - FEE", 10),
    ]
    text = shown(claims, cited)
    assert click.unstyle(text).split("\n") == [
        "unverified   Goods that arrive broken are paid back in full,",
        "             with no fee at all.",
        "             pay.py:8-9",
        "             No line says so.",
        "             8| if order.damaged:",
        "             9|     return order.total",
        "unverified   Others lose five.",
        "             pay.py:3  pay.py:10",
        "              3| FEE = 5",
        "             10| return order.total - FEE",
    ]
    assert text.startswith("\x1b[2munverified")


@pytest.mark.parametrize(("grounds", "row"), [("judge", "Found in pay.py:8."), ("program", "pay.py:8")])
def test_only_a_judges_support_comes_with_its_reason(shown, grounds, row):
    claim = Claim(
        text="It is.", citations=[1], verdict="supported", reason="Found in pay.py:8.", grounds=grounds
    )
    rows = click.unstyle(shown([claim], [citation(1, "FEE = 5")])).split("\n")
    assert [one.strip() for one in rows[1:]] == [row, "8| FEE = 5"]


def test_a_long_passage_or_paragraph_shows_the_part_that_the_sentence_is_about(shown):
    code = citation(1, "\n".join([*["pass"] * 30, "charge(card)", *["pass"] * 30]), 1)
    paragraph = citation(2, "It rains. " * 40 + "Parcels leave on Friday.", path="a.pdf", page=2)
    text = click.unstyle(shown([unverified("We charge for parcels.", 1, 2)], [code, paragraph]))
    rows = [row.strip() for row in text.split("\n") if "|" in row]
    assert rows == ["30| pass", "31| charge(card)", "| It rains.", "| Parcels leave on Friday."]


@pytest.mark.parametrize("quote", ["", "\x1b[2J\x07\u202e", "x" * 5000, "字" * 300])
def test_odd_lines_stay_few_and_plain(shown, quote):
    rows = click.unstyle(shown([unverified("It is.", 1)], [citation(1, quote)])).split("\n")
    assert len(rows) <= 5 and all(row.isprintable() and len(row) < 64 for row in rows)
    assert ("2J" in rows[-1]) == ("2J" in quote)
