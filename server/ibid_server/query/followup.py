"""Makes a question stand alone: a follow-up, or one part of several. No model is involved."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ibid_server.errors import Notice, UsageError
from ibid_server.query.filters import parse_filters, split_filters
from ibid_server.query.frames import frames_in, is_diff
from ibid_server.query.intent import Intent
from ibid_server.query.material import around, focus_of, lines_of
from ibid_server.query.parsing import Query, parse_query
from ibid_server.query.words import content_terms
from ibid_server.types import Question

EARLIER_WEIGHT = MATERIAL_WEIGHT = 0.7
READ_CHARS, SHOWN_CHARS = 8000, 1200
"""Of a question's material: what is read for frames, and what is searched for and shown to a model."""
MOST_EARLIER_QUESTIONS = 3
EARLIER_CHARS = 2000
_POINTS_BACK = re.compile(
    r"^\W*(and|but|also|so|then|what about|how about|what if)\b"
    r"|\b(it|its|they|them|their|those|these|there(?! (is|are))|the same|above|instead|else)\b"
    r"|\b(this|that)\b(?! (project|repo|repository|codebase|workspace|library|app)\b)",
    re.IGNORECASE,
)
# Short, yet whole: "How are blueprints registered?", "How do I log in?", "What is a signal?"
_HAS_A_SUBJECT = re.compile(
    r"\W*(?:(?:how|where|when|why) (?:is|are|does|do|can) (?:(?:the|an?|i|we|you) )?+\w+ \w"
    r"|what (?:is|are) (?:an? )?+(?!the\b|\w+ed\b)\w+\W*$)",
    re.IGNORECASE,
)
# Each of these is something's, and an earlier question says whose.
_OF_SOMETHING = frozenset(
    content_terms(
        """result value error exception failure input output argument parameter default option test example
        caller function method class code file line list first second last other one more next"""
    )
)
_ASKS = r"(?=(?:how|what|why|where|when|which|who)\b)"
_BOUNDARY = re.compile(rf"\?\s+(?:(?:and|also),? )?|(?:,? and(?: also| then)?|;) {_ASKS}", re.IGNORECASE)
MOST_PARTS = 4
_FEW_TERMS = 2
_SUBJECT_TERMS = 3


def read_question(question: Question, fault_of: Callable[[str], str] = lambda _: "") -> Query:
    """`fault_of` says why a word that looks like a filter is none, as `kind:snapshot` in a log is none."""
    faults = {word: fault_of(word) for word in split_filters(question.text)[1]}
    text, written = split_filters(question.text, [word for word in faults if faults[word]])
    if not text.strip():
        raise UsageError("The question holds only filters. Add what you want to know.")
    if question.why and not question.selection:
        raise UsageError("`why` needs a selection. Select the lines that you wonder about.")
    query = standalone(text, [turn.content for turn in question.history if turn.role == "user"])
    query = replace(
        query,
        intent=query.intent | Intent.HISTORY if question.why else query.intent,
        filters=tuple(parse_filters([*question.filters, *written])),
        notices=tuple(Notice(f"{fault} It was read as text.") for fault in faults.values() if fault),
    )
    return _with_material(query, question.material) if question.material.strip() else query


def _with_material(query: Query, material: str) -> Query:
    lines = lines_of(material.strip())
    is_change = is_diff(whole := "\n".join(lines))
    focus = 0 if is_change else focus_of(lines, query.terms)
    read, shown = (around(lines, range(focus, focus + 1), most) for most in (READ_CHARS, SHOWN_CHARS))
    frames = frames_in(whole if is_change else "\n".join(lines[read.start : read.stop]))
    excerpt = "\n".join(lines[shown.start : shown.stop])
    cut = Notice(f"The input is long, so only its lines {read.start + 1:,} to {read.stop:,} were read.")
    return replace(
        joined(query, parse_query(excerpt), MATERIAL_WEIGHT),
        material=excerpt,
        frames=(*query.frames, *frames),
        notices=(*query.notices, *[cut] * (len(read) < len(lines) and not is_change)),
    )


def standalone(question: str, earlier: Sequence[str]) -> Query:
    """The question with the subject of those before it, where it leans on them."""
    query = parse_query(question)
    if not earlier or not leans_on_context(query):
        return query
    return joined(
        query, standalone(earlier[-1][:EARLIER_CHARS], earlier[-MOST_EARLIER_QUESTIONS:-1]), EARLIER_WEIGHT
    )


def parts_of(query: Query) -> list[Query]:
    """The things that a question asks, so that each can get hits of its own. Empty if it asks one."""
    pieces = [piece for piece in _BOUNDARY.split(query.text) if content_terms(piece)]
    # A part of a follow-up would lose the subject that the whole inherits.
    if query.background or len(query.frames) > 1 or not 1 < len(pieces) <= MOST_PARTS:
        return []
    return [
        standalone(piece, pieces[:place] if points_back(piece) else []) for place, piece in enumerate(pieces)
    ]


def leans_on_context(query: Query) -> bool:
    terse = len(content_terms(query.text)) <= _FEW_TERMS and not any(
        name.certainty == 1 for name in query.names
    )
    return (terse and not _has_own_subject(query.text)) or points_back(query.text)


def _has_own_subject(question: str) -> bool:
    return bool(_HAS_A_SUBJECT.match(question)) and _OF_SOMETHING.isdisjoint(content_terms(question))


def points_back(question: str) -> bool:
    pointer = _POINTS_BACK.search(question)
    # In "how is the cache filled, and who clears it?" the pronoun's subject is at hand.
    return pointer is not None and len(content_terms(question[: pointer.start()])) < _SUBJECT_TERMS


def joined(query: Query, context: Query, weight: float) -> Query:
    own_terms = query.terms if content_terms(query.text) else {}
    own_names = {name.text for name in query.names}
    inherited = [replace(n, certainty=n.certainty * weight) for n in context.names if n.text not in own_names]
    return replace(
        query,
        background=f"{query.background} {context.whole}".strip(),
        terms={term: value * weight for term, value in context.terms.items()} | own_terms,
        names=(*query.names, *inherited),
        paths=query.paths or context.paths,
    )
