"""Puts an answer together. Passages are quoted where no model wrote anything that is supported."""

from collections.abc import Sequence
from typing import Literal

from ibid_server.anchors.citations import Citations
from ibid_server.answering.generation import Draft
from ibid_server.corpus.passage import Passage
from ibid_server.errors import Notice
from ibid_server.evidence.gathering import Evidence
from ibid_server.markdown import code_span, fenced
from ibid_server.navigation.diagrams import flow_diagram
from ibid_server.types import Answer, Citation, Claim

MOST_QUOTES = 3
MOST_REASONS = 5
MOST_LEADING_QUOTES = 2


def compose(
    evidence: Evidence,
    sources: list[Citation],
    draft: Draft,
    written: Sequence[Claim],
    citations: Citations,
    trace_id: str,
) -> Answer:
    """`written` is the draft with its verdicts, and `citations` holds what those cite."""
    found, lead = evidence.found, _lead(evidence, written, citations)
    kind: Literal["generated", "quoted", "abstained"]
    kind = "abstained" if found.abstention else "generated" if written else "quoted"
    read = sources[: draft.passages_read] if written else []
    notices = list(dict.fromkeys([*_retired([*citations.all(), *read]), *draft.notices, *found.notices]))
    is_drawn = not (found.abstention or found.reasons)
    return Answer(
        kind=kind,
        text="".join(claim.text for claim in [*lead, *written]),
        claims=[*lead, *written],
        citations=citations.all(),
        sources=read or sources,
        notices=[notice.text for notice in notices],
        problems=[notice for notice in notices if notice.code],
        trace_id=trace_id,
        cached=draft.cached,
        leading_claims=len(lead) if written else 0,
        diagram=flow_diagram(found.view.corpus, found.query, evidence.rows) if is_drawn else None,
    )


def _lead(evidence: Evidence, written: Sequence[Claim], citations: Citations) -> list[Claim]:
    """What ibid itself says, ahead of the model."""
    found = evidence.found
    if found.abstention:
        return [_remark(found.abstention)]
    if any(claim.verdict == "supported" for claim in written):
        return []
    # The selected lines are no reason for themselves.
    quotable = (found.reasons and evidence.passages[1:]) or evidence.passages
    if written:
        quotes = _quotes("match the question best", quotable[:MOST_LEADING_QUOTES], citations)
        return [*quotes, _remark("The model's answer follows. None of it could be confirmed.\n\n")]
    if found.reasons:
        return _quotes("may explain the selected lines", quotable[:MOST_REASONS], citations)
    return _quotes("match the question best", quotable[:MOST_QUOTES], citations)


def _quotes(what_they_do: str, passages: Sequence[Passage], citations: Citations) -> list[Claim]:
    return [_remark(f"These passages {what_they_do}.\n\n"), *(_quote(one, citations) for one in passages)]


def _remark(text: str) -> Claim:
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


def _retired(cited: Sequence[Citation]) -> list[Notice]:
    retired = {citation.path: citation.retirement for citation in cited if citation.retirement}
    return [Notice(f"{path} is {why}, so what it says may no longer hold.") for path, why in retired.items()]
