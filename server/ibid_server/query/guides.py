"""Whether a question asks for an overview or for a tour."""

import re
from dataclasses import replace

from ibid_indexer.terms import terms
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query, parse_query

LONGEST = 300
_WHOLE = r"(?:(?:this|the|our|my) (?:project|repo|repository|code ?base|code|workspace|notes|vault)|this|it)"
_SUBJECT = rf"(?:{_WHOLE}|(?:the )?(?P<folder>`[^`]+`|\S+?)(?: folder| directory)?)"
_OVERVIEWS = [
    re.compile(rf"(?:{wording})[?.!]*", re.IGNORECASE)
    for wording in (
        rf"where (?:do|should|can) (?:i|we) (?:start|begin)(?: reading| here| (?:in|with|reading) {_WHOLE})?",
        rf"how (?:is|are) {_SUBJECT} (?:laid out|organi[sz]ed|structured)",
        rf"(?:(?:give|show) me )?(?:an? |the )?(?:overview|map) of {_SUBJECT}",
        rf"(?:what is|what's|explain|describe) the (?:layout|structure|architecture) of {_SUBJECT}",
        rf"(?:walk me through|give me a tour of) (?!this\W*$|it\b){_WHOLE}",
        r"what does (?P<folder>\S+/`?) do",
    )
]
_BRIEFLY = re.compile(r"\b(?:briefly|in short|in (?:a|one) sentence)\b", re.IGNORECASE)
_TOUR = re.compile(
    r"\W*(?:(?:please|can you|could you) )*(?:walk (?:me |us )?through|(?:give me )?a tour of) "
)


def overview_folder(query: Query) -> str | None:
    """The word that may be a folder's path. It is empty if the whole is meant."""
    text = " ".join(query.text[:LONGEST].split())
    if found := next(filter(None, (wording.fullmatch(text) for wording in _OVERVIEWS)), None):
        is_pronoun = re.search(r"\b(?:it|this)(?: laid out| organi.ed| structured)?\W*$", text)
        return (
            None if is_pronoun and query.background else (found.groupdict().get("folder") or "").strip("`@")
        )
    return "" if Intent.OVERVIEW in query.intent else None


def is_brief(query: Query) -> bool:
    return bool(_BRIEFLY.search(query.text[:LONGEST]))


def tour_query(query: Query) -> Query | None:
    """Without the words that ask for the tour, which would find functions that walk trees."""
    if not (found := _TOUR.match(query.text[:LONGEST].lower())) or Intent.HOW_TO in query.intent:
        return None
    rest = parse_query(query.text[found.end() :])
    spent = set(terms(found[0])) - rest.terms.keys()
    kept = {term: weight for term, weight in query.terms.items() if term.partition("_")[0] not in spent}
    names = tuple(name for name in query.names if name.text.lower() not in found[0].split())
    return replace(query, terms=kept, names=names, intent=query.intent | Intent.FLOW) if kept else None
