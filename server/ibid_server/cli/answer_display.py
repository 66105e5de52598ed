"""An answer as it arrives: steps on standard error, then its words, then a verdict for each claim."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from ibid_server.cli.claim_lines import claim_lines
from ibid_server.cli.passages import excerpt, heading, one_line, place
from ibid_server.cli.terminal import complain, plain, print_json
from ibid_server.markdown import code_span, counted, joined, unescaped
from ibid_server.types import Answer, AnswerProgress, Citation, Claim, Diagram, Question

if TYPE_CHECKING:
    from ibid_server.engine import Engine

VERDICT_WIDTH = len("contradicted ")
LEAST_WAIT_SECONDS = 3
MOST_ROWS_A_SENTENCE = 3
# Most true sentences are unverified, so that is no warning.
_COLOURS = {"supported": "green", "contradicted": "red"}
_FENCE = re.compile(r"^\s*(```|~~~).*", re.MULTILINE)
_STRONG = re.compile(r"^## (.+)|\*\*(.+?)\*\*")
_EDGES = {"call": "calls", "base": "extends", "mention": "mentions"}


def show_answer(
    engine: "Engine", question: Question, as_json: bool = False, is_quiet: bool = False
) -> Answer:
    import asyncio

    display = _Display()
    answer = asyncio.run(engine.ask(question, (lambda _: None) if as_json or is_quiet else display.progress))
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
            self._aside("Found " + ", ".join(_files(progress.sources)))

    def ending(self, answer: Answer) -> None:
        if answer.kind == "generated":
            click.echo("\n" if self.mid_line else "")
            blocks = ["\n".join(_verdicts(answer))]
        elif answer.guide:
            blocks = ["".join(_guided(claim, answer) for claim in answer.claims).rstrip()]
        elif answer.kind == "quoted":
            blocks = ["".join(_quoted(claim, answer) for claim in answer.claims).rstrip()]
        else:
            nearest = [f"  {heading(source, source.symbol)}" for source in answer.sources]
            blocks = [plain(unescaped(answer.text.rstrip())), *_section("Nearest passages", nearest)]
        edges = _uses(answer.diagram) if answer.guide else _edges(answer.diagram)
        click.echo("\n\n".join([*blocks, *_section("Connections", edges)]))

    def _aside(self, text: str) -> None:
        click.secho(("\n" if self.mid_line else "") + one_line(text), dim=True, err=True)
        self.mid_line = False


def _verdicts(answer: Answer) -> Iterator[str]:
    """A reason that several unverified sentences share is given once."""
    said = set[str | None]()
    for claim in (claim for claim in answer.claims if claim.verdict != "none"):
        # A judge can be wrong in ways that the other grounds cannot, so its word is named as such.
        is_notable = claim.verdict == "contradicted" or claim.grounds == "judge"
        needs_reason = is_notable or (claim.verdict == "unverified" and claim.reason not in said)
        yield _verdict(claim, _cited(claim, answer), one_line(claim.reason or "") if needs_reason else "")
        said.add(claim.reason)


def _verdict(claim: Claim, citations: list[Citation], reason: str) -> str:
    colour = _COLOURS.get(claim.verdict)
    verdict = click.style(f"{claim.verdict:<{VERDICT_WIDTH}}", fg=colour, dim=None if colour else True)
    room = max(shutil.get_terminal_size((100, 0)).columns - VERDICT_WIDTH - 1, 20)
    words, is_code = " ".join(plain(_FENCE.sub("", claim.text)).split()), _FENCE.search(claim.text)
    rows = textwrap.wrap(words, room, max_lines=1 if is_code else MOST_ROWS_A_SENTENCE, placeholder=" ...")
    rows += _places(reason, citations, room if sys.stdout.isatty() else sys.maxsize)
    # A supported code block is its own evidence.
    if not (is_code and claim.verdict == "supported"):
        rows += claim_lines(claim.text, citations, room)
    return verdict + ("\n" + " " * VERDICT_WIDTH).join(rows)


def _places(reason: str, citations: list[Citation], room: int) -> list[str]:
    """The places, and then the reason. A place that the reason names is linked there."""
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
    """A quotation as numbered lines, and anything else as it is, with a link for the place that it names."""
    cited = _cited(claim, answer)
    if _FENCE.search(claim.text) and cited:
        return excerpt(cited) + "\n\n"
    text = plain(unescaped(claim.text))
    return text.replace(plain(code_span(cited[0].label)), _marked(cited[0]), 1) if cited else text


def _guided(claim: Claim, answer: Answer) -> str:
    """A line of an overview with its place, or a tour's stop with its lines."""
    first, _, rest = claim.text.partition("\n")
    words = _STRONG.sub(lambda found: click.style(found[1] or found[2], bold=True), plain(first), 1)
    cited = next((one for one in answer.citations if [one.id] == claim.citations[:1]), None)
    if cited and answer.guide == "tour":
        return f"{words}\n{excerpt([cited])}\n\n"
    doubt = f" ({claim.verdict}: {claim.reason})" * (claim.verdict == "unverified")
    return f"{words}{doubt}{f'  {_marked(cited)}' if cited else ''}\n{rest}"


def _files(sources: list[Citation]) -> Iterator[str]:
    """Each file once, with its lines."""
    for uri in dict.fromkeys(source.text_uri or source.uri for source in sources):
        first, *others = sorted(
            (one for one in sources if (one.text_uri or one.uri) == uri), key=lambda one: one.start_line
        )
        yield first.label + f" and {counted(len(others), 'more place')}" * bool(others)


def _cited(claim: Claim, answer: Answer) -> list[Citation]:
    return [citation for citation in answer.citations if citation.id in claim.citations]


def _edges(diagram: Diagram | None) -> list[str]:
    nodes = {node.id: node for node in diagram.nodes} if diagram else {}
    return [
        f"  {one_line(nodes[edge.source].name)} {_EDGES[edge.kind]} {one_line(nodes[edge.target].name)}  "
        + click.style(place(nodes[edge.target]), fg="magenta")
        for edge in (diagram.edges if diagram else ())
    ]


def _uses(diagram: Diagram | None) -> list[str]:
    """Those of an overview's parts. A tour's stops show their calls already."""
    return (
        [f"  {one_line(user)} uses {one_line(joined(used))}" for user, used in diagram.uses.items()]
        if diagram
        else []
    )


def _section(title: str, lines: list[str]) -> list[str]:
    return ["\n".join([click.style(title, bold=True), *lines])] if lines else []
