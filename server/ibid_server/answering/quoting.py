"""Passages as an answer, for when no model writes one or nothing that it wrote is supported."""

from collections.abc import Sequence

from ibid_server.checking.passage import Citations, Passage
from ibid_server.markdown import code_span, fenced
from ibid_server.types import Citation, Claim

MOST_QUOTES = 3
MOST_REASONS = 5
MOST_LEADING_QUOTES = 2


def quoted(passages: Sequence[Passage], citations: Citations, why: bool = False) -> list[Claim]:
    quotes = [_quote(passage, citations) for passage in passages[: MOST_REASONS if why else MOST_QUOTES]]
    lead = (
        "These passages may explain the selected lines." if why else "These passages match the question best."
    )
    return [remark(lead + "\n\n"), *quotes]


def led_by_quotes(claims: Sequence[Claim], passages: Sequence[Passage], citations: Citations) -> list[Claim]:
    quotes = quoted(passages[:MOST_LEADING_QUOTES], citations)
    return [*quotes, remark("The model's answer follows. None of it could be confirmed.\n\n"), *claims]


def remark(text: str) -> Claim:
    return Claim(text=text, citations=[], verdict="none")


def _quote(passage: Passage, citations: Citations) -> Claim:
    citation = citations.cite(passage)
    heading = code_span(citation.label) + _aside(citation)
    language = "text" if passage.file.metadata.extracted else passage.file.language
    reason = f"Quoted from the {'commit message' if citation.is_commit else 'file'}."
    text = f"{heading}\n{fenced(passage.text, language)}\n\n"
    return Claim(text=text, citations=[citation.id], verdict="supported", reason=reason)


def _aside(citation: Citation) -> str:
    if citation.is_commit:
        return f" ({code_span(citation.author or 'unknown')}, {citation.date})"
    return f" ({code_span(citation.retirement)})" if citation.retirement else ""
