"""An answer as it arrives: steps on standard error, then its words, then a verdict for each claim."""

import re
import shutil
import sys
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from ibid_server.cli.passages import heading, one_line, passage, place
from ibid_server.cli.terminal import complain, plain, print_json
from ibid_server.types import Answer, AnswerProgress, Citation, Claim, Diagram, Question

if TYPE_CHECKING:
    from ibid_server.engine import Engine

VERDICT_WIDTH = len("contradicted ")
LEAST_WAIT_SECONDS = 3
_COLOURS = {"supported": "green", "unverified": "yellow", "contradicted": "red"}
_FENCE = re.compile(r"^\s*(```|~~~).*", re.MULTILINE)
_EDGES = {"call": "calls", "base": "extends", "mention": "mentions"}


def show_answer(engine: "Engine", question: Question, as_json: bool = False) -> Answer:
    import asyncio

    display = _Display()
    answer = asyncio.run(engine.ask(question, (lambda _: None) if as_json else display.progress))
    if as_json:
        print_json(answer)
    else:
        display.ending(answer)
    for notice in answer.notices:
        complain(notice)
    return answer


@dataclass
class _Display:
    mid_line: bool = False

    def progress(self, progress: AnswerProgress) -> None:
        if progress.delta:
            click.echo(plain(progress.delta), nl=False)
            self.mid_line = not progress.delta.endswith("\n")
        elif progress.step:
            seconds = progress.wait_seconds or 0
            self._aside(
                progress.step + (f" (about {seconds:.0f} s)" if seconds >= LEAST_WAIT_SECONDS else "")
            )
        elif progress.sources:
            self._aside("Found " + ", ".join(source.label for source in progress.sources))

    def ending(self, answer: Answer) -> None:
        if answer.kind == "generated":
            click.echo("\n" if self.mid_line else "")
            blocks = _verdicts(answer)
        elif answer.kind == "quoted":
            blocks = list(filter(None, (_quoted(claim, answer) for claim in answer.claims)))
        else:
            nearest = [f"  {heading(source, source.symbol)}" for source in answer.sources]
            blocks = [plain(answer.text.rstrip()), *_section("Nearest passages", nearest)]
        click.echo("\n\n".join([*blocks, *_section("Connections", _edges(answer.diagram))]))

    def _aside(self, text: str) -> None:
        click.secho(("\n" if self.mid_line else "") + one_line(text), dim=True, err=True)
        self.mid_line = False


def _verdicts(answer: Answer) -> list[str]:
    lead, written = answer.claims[: answer.leading_claims], answer.claims[answer.leading_claims :]
    verdicts = "\n".join(
        _verdict(claim, _cited(claim, answer)) for claim in written if claim.verdict != "none"
    )
    # What has streamed cannot be moved down, so here the passages come after it.
    quotes = [_quoted(claim, answer) for claim in lead if claim.citations]
    warning = click.style(
        "None of that could be confirmed. These passages match the question best.", bold=True
    )
    return list(filter(None, [verdicts, warning if quotes else "", *quotes]))


def _verdict(claim: Claim, citations: list[Citation]) -> str:
    verdict = click.style(f"{claim.verdict:<{VERDICT_WIDTH}}", fg=_COLOURS[claim.verdict])
    room = max(shutil.get_terminal_size((100, 0)).columns - VERDICT_WIDTH - 1, 20)
    preview = textwrap.shorten(plain(_FENCE.sub("", claim.text)), room, placeholder=" ...")
    grounds = _grounds(claim, citations, room if sys.stdout.isatty() else sys.maxsize)
    return "\n".join([verdict + preview, *(" " * VERDICT_WIDTH + line for line in grounds)])


def _grounds(claim: Claim, citations: list[Citation], room: int) -> list[str]:
    """The places, and then the reason. A place that the reason names is linked there."""
    reason = "" if claim.verdict == "supported" else one_line(claim.reason or "")
    lines, others = textwrap.wrap(reason, room, break_long_words=False, break_on_hyphens=False), []
    for citation in citations:
        label = re.compile(rf"(?<!\S){re.escape(one_line(citation.label))}(?![\d-])")
        for number, line in enumerate(lines):
            if found := label.search(line):
                lines[number] = line[: found.start()] + _marked(citation) + line[found.end() :]
                break
        else:
            others.append(_marked(citation))
    return list(filter(None, ["  ".join(others), *lines]))


def _marked(citation: Citation) -> str:
    asides = ", ".join(filter(None, [citation.at_commit, citation.retirement]))
    return click.style(place(citation), fg="magenta") + (f" ({one_line(asides)})" if asides else "")


def _quoted(claim: Claim, answer: Answer) -> str:
    passages = [passage(one, one.quote, one.symbol, one.retirement) for one in _cited(claim, answer)]
    return "\n\n".join(passages) or plain(claim.text.strip())


def _cited(claim: Claim, answer: Answer) -> list[Citation]:
    return [citation for citation in answer.citations if citation.id in claim.citations]


def _edges(diagram: Diagram | None) -> list[str]:
    nodes = {node.id: node for node in diagram.nodes} if diagram else {}
    return [
        f"  {one_line(nodes[edge.source].name)} {_EDGES[edge.kind]} {one_line(nodes[edge.target].name)}  "
        + click.style(place(nodes[edge.target]), fg="magenta")
        for edge in (diagram.edges if diagram else ())
    ]


def _section(title: str, lines: list[str]) -> list[str]:
    return ["\n".join([click.style(title, bold=True), *lines])] if lines else []
