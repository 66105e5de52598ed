"""A kept trace for people: as a Markdown page, or as plain text for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from ibid_server.markdown import code_span, escaped, fenced
from ibid_server.types import Span
from ibid_server.wire import camel_case

Json = dict[str, Any]
MOST_CANDIDATES = 10
MOST_SIGNALS = 4
WITHHELD = "Only places were kept, and no text: this answer may rest on a remote source or on unsaved text."


def trace_page(trace: Json) -> str:
    """The workspace's and the model's text stays text."""
    return "\n\n".join([f"# How this was found: {_text(trace['question'])}", *_page(trace)]) + "\n"


def _page(trace: Json) -> Iterator[str]:
    yield _list(f"**{name}:** {_text(value)}" for name, value in _facts(trace).items())
    if trace.get("withheld"):
        yield WITHHELD
    if trace.get("passages"):
        yield from ("## Passages read", _list(map(code_span, trace["passages"])))
    if answer := trace.get("answer"):
        claims = filter(None, (_claim(claim, answer) for claim in answer["claims"]))
        yield f"## Answer, {answer['kind']}"
        yield _list([*claims, *(f"**notice** {_text(notice)}" for notice in answer["notices"])])
    else:
        yield "The question was cancelled."
    if trace["steps"]:
        yield from ("## Steps", _list(map(_text, trace["steps"])))
    for search in trace["searches"]:
        yield f"## Search: {_text(search['text'])}"
        yield "Terms: " + (" ".join(map(code_span, search["terms"][:40])) or "none")
        rows = map(_row, search["candidates"][:MOST_CANDIDATES])
        yield "\n".join(["| Score | Passage | Strongest signals |", "|---|---|---|", *rows])
    for message in trace["prompt"]:
        yield from (f"## Prompt: {message['role']}", fenced(message["content"], "text"))


def trace_report(trace: Json) -> Iterator[str]:
    """Its lines, with every candidate and signal."""
    yield from (f"Trace {trace['id']}", f"Question: {trace['question']}")
    yield from (f"{name}: {value}" for name, value in _facts(trace).items())
    if trace.get("passages"):
        yield "Read: " + "; ".join(trace["passages"])
    if trace.get("withheld"):
        yield WITHHELD
    for search in trace["searches"]:
        yield f"\nSearched for: {search['text']}"
        yield from (f"  {kind}: {' '.join(search[kind])}" for kind in ("terms", "names") if search[kind])
        for candidate in search["candidates"]:
            signals = (f"{name} {value:.2f}" for name, value in candidate["signals"].items() if value)
            yield from (f"  {candidate['score']:.2f}  {candidate['place']}", f"        {', '.join(signals)}")
    if trace["steps"]:
        yield from ("\nSteps:", *(f"  {step}" for step in trace["steps"]))
    for message in trace["prompt"]:
        yield from (f"\nPrompt, {message['role']}:", textwrap.indent(message["content"], "  "))
    if not (answer := trace.get("answer")):
        yield "\nThe question was cancelled."
        return
    yield f"\nAnswer, {answer['kind']}:"
    for claim in answer["claims"]:
        yield f"  [{claim['verdict']}] {_shortened(claim['text'])}"
        if details := "  ".join(filter(None, [*_places(claim, answer), claim.get("reason")])):
            yield f"      {details}"
    yield from (f"  Notice: {notice}" for notice in answer["notices"])


def _facts(trace: Json) -> dict[str, str]:
    cached = trace.get("answer", {}).get("cached", False)
    facts = {
        "Asked": f"{trace['askedAt']}, in {trace['mode']} mode",
        "Model": trace.get("model", "none") + ", from the cache" * cached,
        "Filters": " ".join(trace.get("filters", ())),
        "Sources": ", ".join(map(_source, trace.get("sources", ()))),
        "Timings": ", ".join(f"{event} {seconds:.2f} s" for event, seconds in trace["timings"].items()),
    }
    return {name: value for name, value in facts.items() if value}


def _source(source: Json) -> str:
    commit = f" at {source['commit'][:12]}" if source.get("commit") else ""
    return f"{source['name']}{' (remote)' * source['remote']}{commit}"


def _places(claim: Json, answer: Json) -> Iterator[str]:
    citations = {cited["id"]: cited for cited in answer["citations"]}
    for number in claim["citations"]:
        yield Span(**{one.name: citations[number].get(camel_case(one.name)) for one in fields(Span)}).label


def _claim(claim: Json, answer: Json) -> str:
    verdict = f"**{claim['verdict']}**" if claim["verdict"] != "none" else ""
    reason = f"*{_text(claim['reason'])}*" if claim.get("reason") else ""
    return " ".join([verdict, _text(claim["text"]), *map(code_span, _places(claim, answer)), reason]).strip()


def _row(candidate: Json) -> str:
    signals = candidate["signals"]
    strongest = sorted(filter(signals.get, signals), key=lambda name: -abs(signals[name]))[:MOST_SIGNALS]
    shown = ", ".join(f"{name.replace('_', ' ')} {signals[name]:.2f}" for name in strongest)
    return f"| {candidate['score']:.2f} | {_text(candidate['place'])} | {shown} |"


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _text(text: str) -> str:
    return escaped(_shortened(text))


def _shortened(text: str) -> str:
    return textwrap.shorten(text, 300, placeholder=" ...")
