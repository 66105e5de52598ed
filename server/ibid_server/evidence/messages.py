"""The statements that make a message which a question quotes, with its variable parts filled in."""

import re

import numpy as np

from ibid_indexer.terms import words
from ibid_server.corpus import bm25
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import Kind, Statement, statements_in
from ibid_server.query.material import is_trouble
from ibid_server.query.parsing import Query
from ibid_server.query.words import content_terms, own_words
from ibid_server.ranking.search import View

MOST_LINES, ROWS_READ, MOST_PRODUCERS = 12, 12, 3
LEAST_WORDS, LEAST_WORDS_IN_A_SENTENCE, LEAST_CHARS = 2, 4, 12
_VARIABLE = re.compile(
    r"[$#]?\{[^{}]*\}|%(?:\(\w+\)|\[\d\]|\d\$)?[-+#0-9.*]*l*[a-zA-Z]|\$\w+(?:->\w+)*|\\[nrt]|[\\\"'`]"
)
_ASKS = re.compile(r"\?\s*$|^\W*(?:how|what|why|where|when|which|who|is|are|does|do|can)\b", re.IGNORECASE)


def producers(view: View, query: Query) -> list[Statement]:
    """Those of the latest failure first. Other lines of a log count only if there is none."""
    lines = [line for line in f"{query.material}\n{query.text}".split("\n") if line.strip()]
    troubles = [line for line in reversed(lines) if is_trouble(line)]
    for group in (troubles, [line for line in reversed(lines) if line not in troubles]):
        if found := [one for line in group[:MOST_LINES] for one in _making(view, line)]:
            return list(dict.fromkeys(found))[:MOST_PRODUCERS]
    return []


def _making(view: View, line: str) -> list[Statement]:
    """One line may hold several messages, as an error that wraps another does. The innermost is last."""
    corpus = view.corpus
    scores = bm25.chunk_scores(corpus, dict.fromkeys(content_terms(line), 1.0))
    scores = scores * (view.searched & (corpus.roles == Role.CODE))
    best = np.argpartition(-scores, min(ROWS_READ, len(scores)) - 1)[:ROWS_READ]
    statements = (
        one for row in sorted(best[scores[best] > 0].tolist()) for one in statements_in(corpus, row)
    )
    spans = {one: span for one in statements if one.kind is Kind.CODE and (span := _matched(one, line))}
    widest = [one for one, own in spans.items() if not any(own < other for other in spans.values())]
    # Words that many statements share, such as "not found", point at none of them.
    telling = [one for one in widest if sum(spans[other] == spans[one] for other in widest) <= MOST_PRODUCERS]
    return sorted(telling, key=lambda one: -min(spans[one]))


def _matched(statement: Statement, line: str) -> frozenset[int]:
    """The columns that its strings account for, if one of them is more than a question shares by chance."""
    found = [pieces for text in statement.strings if (pieces := _pieces(text, line))]
    for pieces in found:
        is_own = bool(_ASKS.search(line)) and own_words(line)[pieces[0].start] != "\0"
        count = sum(len(line[one.start : one.stop].split()) for one in pieces)
        if (
            count >= (LEAST_WORDS_IN_A_SENTENCE if is_own else LEAST_WORDS)
            and sum(map(len, pieces)) >= LEAST_CHARS
        ):
            return frozenset(column for pieces in found for one in pieces for column in one)
    return frozenset()


def _pieces(template: str, line: str) -> list[range]:
    """Where a line has a string's fixed parts. It is empty unless it has them all, in order."""
    found = [range(0)]
    for piece in filter(words, map(str.strip, _VARIABLE.split(template))):
        if (start := line.find(piece, found[-1].stop)) < 0:
            return []
        found.append(range(start, start + len(piece)))
    return found[1:]
