"""`ibid trace`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ibid_server.cli.terminal import common_options, counted, print_result
from ibid_server.errors import IbidError

Json = dict[str, Any]


@click.command()
@click.argument("trace_id", metavar="[ID]", required=False)
@click.option("--list", "listing", is_flag=True, help="List this workspace's traces, the newest first.")
@click.option("--clear", is_flag=True, help="Delete the traces of every workspace.")
@common_options
def trace(trace_id: str | None, listing: bool, clear: bool, root: Path, as_json: bool) -> None:
    """Show how an answer came about; without ID, this workspace's last one."""
    from ibid_server.engine import Traces

    traces = Traces()
    result: object
    if clear:
        count = traces.clear()
        result, lines = {"cleared": count}, [f"Deleted {counted(count, 'trace')}."]
    elif listing:
        result = rows = [{key: one[key] for key in ("id", "askedAt", "question")} for one in traces.of(root)]
        lines = ["  ".join(" ".join(value.split()) for value in row.values()) for row in rows] or [
            "No traces."
        ]
    elif found := (traces.get(trace_id) if trace_id else next(iter(traces.of(root)), None)):
        result, lines = found, list(_report(found))
    else:
        raise IbidError(f"There is no trace for {root}. Ask a question there, with the `traces` setting on.")
    print_result(result, as_json, *lines)


def _report(found: Json) -> Iterator[str]:
    from ibid_server.engine import WITHHELD, source_label

    yield f"Trace {found['id']}, {found['askedAt']}, {found['mode']} mode"
    yield f"Question: {found['question']}"
    yield f"Model: {found.get('model', 'none')}"
    if found.get("filters"):
        yield "Filters: " + " ".join(found["filters"])
    if found.get("sources"):
        yield "Sources: " + ", ".join(map(source_label, found["sources"]))
    if found.get("passages"):
        yield "Read: " + "; ".join(found["passages"])
    if found.get("withheld"):
        yield WITHHELD
    yield "Timings: " + ", ".join(f"{event} {seconds:.2f} s" for event, seconds in found["timings"].items())
    for search in found["searches"]:
        yield from _search(search)
    if found["steps"]:
        yield from ["", "Steps:", *(f"  {step}" for step in found["steps"])]
    for message in found["prompt"]:
        yield from ["", f"Prompt, {message['role']}:", textwrap.indent(message["content"], "  ")]
    yield from _answer(found["answer"]) if "answer" in found else ["", "The question was cancelled."]


def _search(search: Json) -> Iterator[str]:
    yield from ["", f"Searched for: {search['text']}"]
    yield from (f"  {kind}: {' '.join(search[kind])}" for kind in ("terms", "names") if search[kind])
    for candidate in search["candidates"]:
        yield f"  {candidate['score']:.2f}  {candidate['place']}"
        yield "        " + ", ".join(
            f"{name} {value:.2f}" for name, value in candidate["signals"].items() if value
        )


def _answer(answer: Json) -> Iterator[str]:
    from ibid_server.engine import cited_places

    places = cited_places(answer)
    yield from ["", f"Answer, {answer['kind']}{', from the cache' if answer.get('cached') else ''}:"]
    for claim in answer["claims"]:
        yield f"  [{claim['verdict']}] {textwrap.shorten(claim['text'], 300, placeholder=' ...')}"
        if details := [
            *(places[number] for number in claim["citations"]),
            *filter(None, [claim.get("reason")]),
        ]:
            yield f"      {'  '.join(details)}"
    yield from (f"  Notice: {notice}" for notice in answer["notices"])
