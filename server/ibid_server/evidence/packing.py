"""Fits the best passages into what the model can read in a bearable time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from ibid_indexer.terms import terms
from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.graph import holder
from ibid_server.corpus.passage import Passage
from ibid_server.query.parsing import Query

MOST_PASSAGES = 8
SMALLEST_PASSAGE_CHARS = 200
FIRST_SHARE, LATER_SHARE = 0.45, 0.3
NEIGHBOUR_GAP_LINES = 3
MOST_FUNCTION_LINES = 300


def pack(
    corpus: Corpus, query: Query, candidates: Iterable[Passage], budget: int, after: Sequence[Passage] = ()
) -> list[Passage]:
    """Best first, without duplicates, neighbours joined, and long ones trimmed to the lines that matter.

    The budget is for what is added to the passages in `after`.
    """
    weights = corpus.weights(query.terms)
    packed, most = list(after), size(after) + budget
    for candidate in candidates:
        room = most - size(packed)
        if packed and (room < SMALLEST_PASSAGE_CHARS or len(packed) == len(after) + MOST_PASSAGES):
            break
        if not any(_repeats(candidate, passage) for passage in packed):
            share = budget if after else int(budget * (LATER_SHARE if packed else FIRST_SHARE))
            piece = trimmed(candidate, weights, min(room, max(share, SMALLEST_PASSAGE_CHARS)))
            if not packed or len(piece.text) <= room:
                packed = _with(corpus, packed, piece)
    return packed


def size(passages: Iterable[Passage]) -> int:
    return sum(len(passage.text) for passage in passages)


def focused(corpus: Corpus, query: Query, row: int) -> Passage:
    """A chunk or, in a long function, other lines of it that hold more of the question."""
    passage = Passage.of_row(corpus, row)
    symbol = holder(corpus, row, passage.end_line)
    if symbol is None or symbol.definition.kind not in FUNCTION_KINDS:
        return passage
    start, end = symbol.definition.start_line, symbol.definition.end_line
    if not len(passage.lines) < end - start < MOST_FUNCTION_LINES:
        return passage
    lines = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[row]))[start - 1 : end]
    weights = corpus.weights(query.terms)
    window = trimmed(replace(passage, start_line=start, lines=tuple(lines)), weights, len(passage.text))
    own = terms(f"{passage.symbol or ''} {passage.text}")
    held = [sum(weights[term] for term in weights if term in found) for found in (own, terms(window.text))]
    return window if held[1] > held[0] and len(window.text) <= len(passage.text) else passage


def trimmed(passage: Passage, weights: dict[str, float], most_chars: int) -> Passage:
    """The run of lines within the limit that holds most of the question; the earliest, on a tie."""
    if len(passage.text) <= most_chars:
        return passage
    shared = [weights.keys() & terms(line) for line in passage.lines]
    ends = [0, *accumulate(len(line) + 1 for line in passage.lines)]
    best, stop = (-1.0, 0, 1), 1
    for start in range(len(shared)):
        stop = max(stop, start + 1)
        while stop < len(shared) and ends[stop + 1] - ends[start] <= most_chars + 1:
            stop += 1
        # What follows a matching line explains it more often than what comes before.
        if start == 0 or shared[start]:
            value = sum(weights[term] for term in sorted(set().union(*shared[start:stop])))
            best = max(best, (value, start, stop), key=lambda window: window[0])
    return passage.part(best[1], best[2])


def _repeats(candidate: Passage, packed: Passage) -> bool:
    inside = packed.start_line <= candidate.start_line and candidate.end_line <= packed.end_line
    return (inside and candidate.file == packed.file) or candidate.text.split() == packed.text.split()


def _with(corpus: Corpus, packed: list[Passage], new: Passage) -> list[Passage]:
    """Add a passage, joined to its neighbours in the place of the best of them."""
    neighbours = [passage for passage in packed if _are_neighbours(passage, new)]
    number = corpus.snapshot.find_file(new.file.root, new.file.path)
    if not neighbours or number is None:
        return [*packed, new]
    group, lines = [*neighbours, new], corpus.snapshot.lines(number)
    if any(tuple(lines[passage.start_line - 1 : passage.end_line]) != passage.lines for passage in group):
        return [*packed, new]  # a piece of an overlong line
    first = min(group, key=lambda passage: passage.start_line)
    joined = replace(first, lines=tuple(lines[first.start_line - 1 : max(p.end_line for p in group)]))
    return [
        joined if passage is neighbours[0] else passage for passage in packed if passage not in neighbours[1:]
    ]


def _are_neighbours(one: Passage, other: Passage) -> bool:
    gap = max(one.start_line, other.start_line) - min(one.end_line, other.end_line) - 1
    return one.file == other.file and gap <= NEIGHBOUR_GAP_LINES
