"""A card for each miss: what was expected, and what was found instead."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ibid_server.evaluation.measures import Trial, dropped, faults, unfound, unsupported
from ibid_server.evaluation.report.markup import badge, el
from ibid_server.evaluation.result import Result
from ibid_server.types import Citation, Hit

SPANS_SHOWN = 3
EXCERPT_CHARS = 600


def misses(result: Result) -> Element:
    names = [run.configuration.name if len(result.runs) > 1 else "" for run in result.runs]
    by_question = zip(*(run.trials for run in result.runs), strict=True)
    cards = [_card(trials, names) for trials in by_question if any(map(faults, trials))]
    title = el("h2", "Misses ", el("span.count", f"{len(cards):,}"))
    return el("section", title, *(cards or [el("p.note", "No question was missed.")]))


def _card(trials: Sequence[Trial], names: list[str]) -> Element:
    case = trials[0].case
    places = [el("code", place.label) for place in case.gold]
    expected = el(
        "p.expected", el("span", f"Line {case.line} expects{'' if places else ' no answer'}"), *places
    )
    return el("article", el("h3", case.question), expected, el("div.columns", *map(_outcome, trials, names)))


def _outcome(trial: Trial, name: str) -> Element:
    tags = [el("span.tag.worse", fault) for fault in faults(trial)] or [el("span.tag.better", "no miss")]
    return el(
        "div",
        el("p.tags", badge(name) if name else None, *tags),
        *_lost(trial),
        *_found(trial),
        *_sources(trial),
        *_claims(trial),
    )


def _lost(trial: Trial) -> list[Element]:
    """Needless when every place is lost, since the card lists them."""
    lost = unfound(trial)
    places = (el("code", place.label) for place in lost)
    return [el("p.expected", el("span", "Missing"), *places)] if 0 < len(lost) < len(trial.case.gold) else []


def _found(trial: Trial) -> list[Element]:
    if not trial.case.gold:
        return []
    listed = [
        _excerpt(rank, hit, hit.text, relevant)
        for rank, hit in enumerate(trial.hits, 1)
        if (relevant := trial.case.is_relevant(hit)) or rank <= SPANS_SHOWN
    ]
    return [el("h4", "Search found" if listed else "Search found nothing"), *listed]


def _sources(trial: Trial) -> list[Element]:
    if trial.answer.kind == "abstained" or (trial.case.gold and not dropped(trial)):
        return []
    sources = enumerate(trial.answer.sources, 1)
    return [el("h4", "Answered from"), *(_excerpt(n, source, source.quote, False) for n, source in sources)]


def _excerpt(rank: int, span: Hit | Citation, text: str, relevant: bool) -> Element:
    remark = el("span.better", "relevant") if relevant else el("span.symbol", span.symbol)
    title = el("summary", el("span.rank", str(rank)), el("code", span.label), " ", remark, title=span.label)
    return el("details", title, el("pre", text[:EXCERPT_CHARS] + "\u2026" * (len(text) > EXCERPT_CHARS)))


def _claims(trial: Trial) -> list[Element]:
    quotes = []
    for claim in unsupported(trial):
        verdict = ": ".join(filter(None, [claim.verdict, claim.reason]))
        quotes.append(el("blockquote", claim.text.strip(), el("small", verdict)))
    return [el("h4", "Not supported, in the checker's view"), *quotes] if quotes else []
