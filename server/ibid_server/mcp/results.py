"""The engine's records, cut down to what an agent can use. Every character costs it context."""

from typing import Literal, NotRequired, TypeVar, cast

from typing_extensions import TypedDict

from ibid_server.types import FROM_THE_INDEX, Answer, Checked, Found, Span
from ibid_server.wire import to_wire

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
    uri: NotRequired[str]


class Hits(TypedDict):
    hits: list[Passage]
    complete: bool
    notices: NotRequired[list[str]]


class Cited(Passage):
    id: int
    retirement: NotRequired[str]


class Verdict(TypedDict):
    text: str
    verdict: Literal["supported", "unverified", "contradicted"]
    citations: list[int]
    reason: NotRequired[str]


class Verdicts(TypedDict):
    claims: list[Verdict]
    citations: list[Cited]


class Reply(Verdicts):
    kind: Literal["generated", "quoted", "abstained"]
    text: str
    notices: NotRequired[list[str]]


def hits(found: Found) -> Hits:
    passages = [_cut(Passage, hit, uri=_uri(hit)) for hit in found.hits]
    return _cut(Hits, found, hits=passages, notices=found.notices or None)


def verdicts(checked: Checked) -> Verdicts:
    claims = [_cut(Verdict, one, text=one.text.strip()) for one in checked.claims if one.verdict != "none"]
    citations = [_cut(Cited, one, text=one.quote, uri=_uri(one)) for one in checked.citations]
    return Verdicts(claims=claims, citations=citations)


def reply(answer: Answer) -> Reply:
    """Quoted passages stand once, in `citations`, and never in the text as well."""
    is_worded = answer.kind == "generated" or any(claim.reason == FROM_THE_INDEX for claim in answer.claims)
    is_quoted = answer.kind == "quoted" and not is_worded
    text = (
        "No model wrote an answer. The citations are the evidence, best first." if is_quoted else answer.text
    )
    found = verdicts(answer if is_worded else Checked(claims=[], citations=answer.sources))
    return _cut(Reply, answer, text=text.strip(), notices=answer.notices or None, **found)


def _cut(shape: type[Shape], record: object, **changed: object) -> Shape:
    """The fields that the shape names."""
    fields = to_wire(record) | changed
    return cast(Shape, {key: fields[key] for key in shape.__annotations__ if fields.get(key) is not None})


def _uri(span: Span) -> str | None:
    """An agent cannot find an extra source's file by its path alone."""
    return span.uri if span.source and span.uri.startswith("file:") else None
