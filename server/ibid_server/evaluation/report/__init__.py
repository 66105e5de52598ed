"""The HTML report: one file, with no script and no outside request."""

from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from ibid_server.evaluation.leaks import FORMAT
from ibid_server.evaluation.report import cards, plots, tables
from ibid_server.evaluation.report.markup import badge, el
from ibid_server.evaluation.result import Result

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(result: Result) -> str:
    body = el(
        "main",
        _header(result),
        el("ul.notices", *(el("li", notice) for notice in result.notices)) if result.notices else None,
        tables.measures(result),
        el("section.columns", plots.recall_plot(result), plots.time_plot(result)),
        tables.changes(result),
        cards.misses(result),
    )
    page = el("html", _head(result), el("body", body), lang="en")
    return f"<!doctype html>\n<!-- {FORMAT} -->\n{tostring(page, 'unicode', method='html')}\n"


def _head(result: Result) -> Element:
    return el(
        "head",
        el("meta", charset="utf-8"),
        el("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("title", f"ibid eval: {result.file}"),
        el("style", files("ibid_server.evaluation.report").joinpath("style.css").read_text("utf-8")),
    )


def _header(result: Result) -> Element:
    compared = len(result.runs) > 1
    keys = [
        el("p.tags", badge(run.configuration.name) if compared else None, el("code", run.configuration.label))
        for run in result.runs
    ]
    return el("header", el("small", "ibid eval"), el("h1", result.file), el("p.note", result.counts), *keys)
