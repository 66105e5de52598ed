"""What ibid says by itself: an exact answer, or the few lines that decide the question."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ibid_server.anchors.citations import Citations
from ibid_server.corpus.passage import Passage
from ibid_server.evidence.exact.facts import MOST_ITEMS, Fact, Item
from ibid_server.evidence.gathering import Evidence
from ibid_server.evidence.packing import excerpts, pack, with_gaps
from ibid_server.markdown import code_span, fenced, prose
from ibid_server.query.intent import Intent
from ibid_server.types import FROM_THE_INDEX, Citation, Claim

ANSWER_CHARS, LONG_ANSWER_CHARS = 600, 1200
MOST_REASONS = 5
MOST_CITED_BY_A_SENTENCE = 6
ITEM_CHARS = 160
_NEEDING_ROOM = Intent.FLOW | Intent.HOW_TO | Intent.OVERVIEW | Intent.RECENT_CHANGES


def remark(text: str) -> Claim:
    return Claim(text=text, citations=[], verdict="none")


def stated(facts: Sequence[Fact], citations: Citations) -> list[Claim]:
    """Every sentence first, and then the lines behind them."""
    if len(facts) > 1 and facts[0].is_section:
        return [
            claim
            for fact in facts
            for claim in (*stated([fact], citations), *[remark("\n")] * bool(fact.items))
        ]
    sentences = [_sentence(fact, citations) for fact in facts]
    items = [item for fact in facts for item in fact.items]
    lines = [_item(item, citations) for item in items[:MOST_ITEMS]]
    if facts[0].contradicts:
        lines = [
            replace(line, verdict="contradicted", reason=item.remark)
            for line, item in zip(lines, items, strict=False)
        ]
    caveats = list(dict.fromkeys(caveat for fact in facts for caveat in fact.caveats))
    if len(items) > MOST_ITEMS:
        caveats.insert(0, f"The first {MOST_ITEMS} of {len(items):,} are shown; a `path:` narrows them.")
    return [*sentences, *lines, *([remark(f"\n{' '.join(caveats)}\n")] if caveats else [])]


def quoted(evidence: Evidence, citations: Citations) -> list[Claim]:
    found = evidence.found
    if found.selection and found.reasons:
        # Selected lines are no reason for themselves, as a commit's message is.
        subject = found.selection.span
        reasons = evidence.passages[not subject.is_commit :] or evidence.passages
        quotes = (_quote([one], citations) for one in reasons[:MOST_REASONS])
        return [remark(f"These passages may explain {code_span(subject.label)}.\n\n"), *quotes]
    return [_quote(excerpt, citations) for excerpt in _deciding(evidence)]


def _deciding(evidence: Evidence) -> list[list[Passage]]:
    found, given = evidence.found, evidence.passages[: evidence.given]
    read = {(one.file, line) for one in evidence.passages[len(given) :] for line in one.numbers}
    among = {
        one: own
        for one, own in found.likelihoods.items()
        if all((one.file.file, line) in read for line in (one.start, one.end))
    }
    # A signature says nothing by itself, unless it has a default or is all that there is.
    telling = {
        one: own for one, own in among.items() if not (one.definition and one.children) or "=" in one.code
    }
    budget = LONG_ANSWER_CHARS if found.query.intent & _NEEDING_ROOM else ANSWER_CHARS
    chosen = excerpts(pack(found.view.corpus, telling or among, budget, brief=True))
    return [
        *([one] for one in given),
        *(_in_call_order(chosen) if Intent.FLOW in found.query.intent else chosen),
    ]


def _in_call_order(functions: list[list[Passage]]) -> list[list[Passage]]:
    """Each function before those that it calls, and those in the order of their calls."""

    def called_by(caller: int) -> list[int]:
        text = with_gaps(functions[caller])
        names = (
            (other, (excerpt[0].symbol or "?").rpartition(".")[2]) for other, excerpt in enumerate(functions)
        )
        calls = (
            (other, re.search(rf"\b{re.escape(name)}\(", text)) for other, name in names if other != caller
        )
        return [other for _, other in sorted((call.start(), other) for other, call in calls if call)]

    def walk(caller: int) -> Iterator[int]:
        if caller not in seen:
            seen.add(caller)
            yield caller
            yield from (step for callee in called_by(caller) for step in walk(callee))

    seen, places = set[int](), range(len(functions))
    called = {callee for caller in places for callee in called_by(caller)}
    return [functions[step] for start in sorted(places, key=called.__contains__) for step in walk(start)]


def _quote(excerpt: Sequence[Passage], citations: Citations) -> Claim:
    cited, file = [citations.cite(passage) for passage in excerpt], excerpt[0].file
    symbol = "" if cited[0].is_commit else excerpt[0].symbol
    heading = code_span(cited[0].label) + _aside(cited[0]) + (f" in {code_span(symbol)}" if symbol else "")
    code = fenced(textwrap.dedent(with_gaps(excerpt)), "text" if file.metadata.extracted else file.language)
    reason = f"Quoted from the {'commit message' if cited[0].is_commit else 'file'}."
    return Claim(
        text=f"{heading}\n{code}\n\n",
        citations=[one.id for one in cited],
        verdict="supported",
        reason=reason,
        grounds="quotation",
    )


def _sentence(fact: Fact, citations: Citations) -> Claim:
    cited = [citations.cite(item.passage).id for item in fact.items[:MOST_CITED_BY_A_SENTENCE]]
    if not cited:
        return remark(f"{fact.sentence}\n\n")
    return Claim(
        text=f"{fact.sentence}\n\n",
        citations=list(dict.fromkeys(cited)),
        verdict="supported",
        reason=FROM_THE_INDEX,
        grounds="program",
    )


def _item(item: Item, citations: Citations) -> Claim:
    citation, text = citations.cite(item.passage), " ".join(" ".join(item.passage.lines).split())
    if len(text) > ITEM_CHARS:
        text = f"{text[:ITEM_CHARS].rstrip()} ..."
    shown = prose(text.lstrip("-*+ ")) if item.statement.file.is_prose else code_span(text)
    note = f" ({item.remark})" if item.remark else ""
    line = f"- {code_span(citation.label)}{_aside(citation)}: {shown}{note}\n"
    return Claim(
        text=line, citations=[citation.id], verdict="supported", reason=FROM_THE_INDEX, grounds="program"
    )


def _aside(citation: Citation) -> str:
    if citation.is_commit:
        return f" ({code_span(citation.author or 'unknown')}, {citation.date})"
    return f" ({code_span(citation.retirement)})" if citation.retirement else ""
