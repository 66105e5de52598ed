"""Puts an answer together."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from ibid_server.anchors.citations import Citations
from ibid_server.answering.generation import Draft
from ibid_server.answering.guiding import guided
from ibid_server.answering.quoting import quoted, remark, stated
from ibid_server.errors import Notice
from ibid_server.evidence.gathering import Evidence, Shortlist
from ibid_server.evidence.topics import topics_of
from ibid_server.navigation.diagrams import flow_diagram
from ibid_server.types import Answer, Citation, Claim, Diagram


def compose(
    evidence: Evidence,
    sources: list[Citation],
    draft: Draft,
    written: Sequence[Claim],
    citations: Citations,
    trace_id: str,
) -> Answer:
    """`written` is the draft with its verdicts, and `citations` holds what those cite."""
    dropped = _false_start(written)
    found, claims = evidence.found, list(written[len(dropped) :]) or _own_claims(evidence, citations)
    kind: Literal["generated", "quoted", "abstained"]
    kind = "abstained" if found.abstention else "generated" if written else "quoted"
    read = sources[: draft.passages_read] if written else []
    notices = list(dict.fromkeys([*_retired([*citations.all(), *read]), *draft.notices, *found.notices]))
    notices += [
        Notice(f'The model began with "{one.text.strip()}", which is left out: {one.reason}')
        for one in dropped
        if one.reason
    ]
    notices += _unattached(found)
    return Answer(
        kind=kind,
        text="".join(claim.text for claim in claims),
        claims=claims,
        citations=citations.all(),
        sources=read or sources,
        notices=[notice.text for notice in notices],
        problems=[notice for notice in notices if notice.code],
        trace_id=trace_id,
        cached=draft.cached,
        diagram=_diagram(evidence),
        guide=found.guide.kind if found.guide else None,
    )


def _diagram(evidence: Evidence) -> Diagram | None:
    found = evidence.found
    if found.guide:
        return found.guide.diagram
    is_drawn = not (found.abstention or found.reasons)
    return flow_diagram(found.view.corpus, found.query, evidence.rows) if is_drawn else None


def _unattached(found: Shortlist) -> Sequence[Notice]:
    """A folder that was left out may hold what the question asks for, and no indexed file mentions."""
    linked = found.view.unattached()
    is_lacking = linked and not all(topic.rows for topic in topics_of(found.view.corpus, found.query))
    return linked if found.abstention or is_lacking else []


def _false_start(written: Sequence[Claim]) -> list[Claim]:
    """An answer is read from its first sentence, so that may not be one that the code rules out."""
    start = list(takewhile(lambda claim: claim.verdict in ("contradicted", "none"), written))
    return start if any(claim.verdict == "contradicted" for claim in start) else []


def _own_claims(evidence: Evidence, citations: Citations) -> list[Claim]:
    found = evidence.found
    if found.abstention:
        return [remark(found.abstention)]
    if found.guide:
        return list(guided(found.guide, citations))
    return stated(found.facts, citations) if found.facts else quoted(evidence, citations)


def _retired(cited: Sequence[Citation]) -> list[Notice]:
    retired = {citation.path: citation.retirement for citation in cited if citation.retirement}
    return [Notice(f"{path} is {why}, so what it says may no longer hold.") for path, why in retired.items()]
