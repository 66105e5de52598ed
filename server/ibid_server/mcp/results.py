"""The engine's records, cut down to what an agent can use. Every character costs it context."""

from dataclasses import replace
from itertools import accumulate
from typing import Literal, NotRequired, TypeVar, cast

from typing_extensions import TypedDict

from ibid_server.errors import UsageError
from ibid_server.markdown import counted, joined
from ibid_server.types import (
    FROM_THE_INDEX,
    Answer,
    Checked,
    Citation,
    Found,
    Grounds,
    ReferenceRole,
    References,
    Span,
)
from ibid_server.wire import to_wire

MOST_READ_CHARS = 20_000
Shape = TypeVar("Shape")


class Passage(TypedDict):
    path: str
    startLine: int
    endLine: int
    text: str
    symbol: NotRequired[str]
    page: NotRequired[int]
    source: NotRequired[str]
    commit: NotRequired[str]
    author: NotRequired[str]
    date: NotRequired[str]
    uri: NotRequired[str]
    textUri: NotRequired[str]


class Hits(TypedDict):
    hits: list[Passage]
    complete: bool
    notices: NotRequired[list[str]]


class Line(Passage):
    role: ReferenceRole


class Lines(TypedDict):
    references: list[Line]
    total: int
    complete: bool
    notices: NotRequired[list[str]]


class Excerpt(TypedDict):
    text: str
    startLine: int
    endLine: int
    totalLines: int


class Cited(Passage):
    id: int
    retirement: NotRequired[str]


class Verdict(TypedDict):
    text: str
    verdict: Literal["supported", "unverified", "contradicted"]
    citations: list[int]
    reason: NotRequired[str]
    grounds: NotRequired[Grounds]


class Verdicts(TypedDict):
    claims: list[Verdict]
    citations: list[Cited]


class Reply(Verdicts):
    kind: Literal["generated", "quoted", "abstained"]
    text: str
    sources: NotRequired[list[Passage]]
    notices: NotRequired[list[str]]


class Report(TypedDict):
    text: str
    notices: NotRequired[list[str]]


def report(answer: Answer) -> Report:
    """Its text has each line with its place."""
    return _cut(Report, answer, text=answer.text.strip(), notices=_notices(answer.notices))


def hits(found: Found) -> Hits:
    passages = [_cut(Passage, hit, uri=_uri(hit)) for hit in found.hits]
    return _cut(Hits, found, hits=passages, notices=_notices(found.notices))


def lines(found: References) -> Lines:
    listed = [_cut(Line, one, text=one.gist, uri=_uri(one)) for one in found.references]
    return _cut(Lines, replace(found, references=[]), references=listed, notices=_notices(found.notices))


def excerpt(text: str, start: int, end: int) -> Excerpt:
    """It stops early, at the end of a line, where it would be too long."""
    whole = text.removesuffix("\n").split("\n")
    if start > len(whole):
        raise UsageError(f"The text has {counted(len(whole), 'line')}. Start at one of those.")
    sizes = accumulate(len(line) + 1 for line in whole[start - 1 : end])
    kept = whole[start - 1 :][: max(sum(size <= MOST_READ_CHARS for size in sizes), 1)]
    return Excerpt(
        text="\n".join(kept), startLine=start, endLine=start + len(kept) - 1, totalLines=len(whole)
    )


def overview(answer: Answer) -> Report:
    """Each line with its place, and the diagram in words."""
    places, diagram = {one.id: f" ({one.label})" for one in answer.citations}, answer.diagram
    lines = []
    for claim in answer.claims:
        place = "".join(places[cited] for cited in claim.citations[:1])
        lines.append(
            claim.text.replace("\n", f"{place}{' (unverified)' * (claim.verdict == 'unverified')}\n", 1)
        )
    if diagram:
        lines += [
            "## Connections\n\n",
            *(f"- {user} uses {joined(used)}\n" for user, used in diagram.uses.items()),
        ]
    return report(replace(answer, text="".join(lines)))


def verdicts(checked: Checked) -> Verdicts:
    claims = [_cut(Verdict, one, text=one.text.strip()) for one in checked.claims if one.verdict != "none"]
    citations = [_cut(Cited, one, text=one.quote, uri=_uri(one)) for one in checked.citations]
    return Verdicts(claims=claims, citations=citations)


def reply(answer: Answer) -> Reply:
    """Quoted passages stand once, in `citations`, and `sources` has the rest of the evidence."""
    is_worded = answer.kind == "generated" or any(claim.reason == FROM_THE_INDEX for claim in answer.claims)
    is_quoted = answer.kind == "quoted" and not is_worded
    text = (
        "No model wrote an answer. The citations are the evidence, best first." if is_quoted else answer.text
    )
    found = verdicts(answer if is_worded else Checked(claims=[], citations=answer.sources))
    uncited = [one for one in answer.sources if is_worded and not _is_repeated(one, answer.citations)]
    sources = [_cut(Passage, one, text=one.quote, uri=_uri(one)) for one in uncited] or None
    return _cut(Reply, answer, text=text.strip(), sources=sources, notices=_notices(answer.notices), **found)


def _is_repeated(source: Citation, citations: list[Citation]) -> bool:
    return any(
        one.uri == source.uri and one.start_line <= source.start_line and source.end_line <= one.end_line
        for one in citations
    )


def _notices(notices: list[str]) -> list[str] | None:
    """In the tools' words, and not a terminal's."""
    return [
        one.replace("`ibid refs`", "`references`").replace("`--follow`", "`follow`") for one in notices
    ] or None


def _cut(shape: type[Shape], record: object, **changed: object) -> Shape:
    """The fields that the shape names."""
    fields = to_wire(record) | changed
    return cast(Shape, {key: fields[key] for key in shape.__annotations__ if fields.get(key) is not None})


def _uri(span: Span) -> str | None:
    """An agent cannot find an extra source's file by its path alone."""
    return span.uri if span.source and span.uri.startswith("file:") else None
