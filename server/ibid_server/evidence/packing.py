"""Fits the likeliest statements into a budget, each with what it takes to read it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, product, takewhile

from ibid_indexer.history import is_commit
from ibid_indexer.terms import terms
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.decisions import retirement
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.statements import FileStatements, Kind, Statement

Lines = dict[FileStatements, set[int]]
# Below this share of the best one's likelihood, a statement is not worth its room.
LEAST_SHARE, LEAST_SHARE_IF_BRIEF = 0.008, 0.12
LONGEST_CLOSED_GAP = 3
SHORT_CHARS = 40
"""A line this short costs the reader as much as a gap in its place."""
SMALL_BLOCK_CHARS, SMALL_BLOCK_STATEMENTS = 160, 20
LONG_SIGNATURE_LINES = 3
SMALLEST_PASSAGE_CHARS = 200


def pack(
    corpus: Corpus, likelihoods: Mapping[Statement, float], budget: int, brief: bool = False
) -> list[Passage]:
    """The passages of one function stand together and in order. The likeliest function comes first.

    A `brief` choice is for a person: fewer statements, each with only its nearest condition.
    """
    lines: Lines = defaultdict(set)
    chosen, room, seen = dict[Statement, set[int]](), budget, set[tuple[str | None, str]]()
    least = max(likelihoods.values(), default=0) * (LEAST_SHARE_IF_BRIEF if brief else LEAST_SHARE)
    worthy = (one for one, own in likelihoods.items() if own >= least)
    for one in sorted(worthy, key=lambda one: -likelihoods[one] / max(len(one.text), SHORT_CHARS) ** 0.3):
        is_a_copy = not lines[one.file] and (one.symbol, one.text) in seen
        needed = {line for part in _with_context(one, brief) for line in part}
        new = needed - lines[one.file]
        cost = sum(len(one.file.lines[line - 1]) + 1 for line in new)
        if not is_a_copy and (cost <= room or not chosen):
            chosen[one] = needed
            seen.add((one.symbol, one.text))
            room -= cost + _close_gaps(one.file, lines[one.file], new, room - cost)
    return _passages(corpus, dict(sorted(chosen.items(), key=lambda pair: -likelihoods[pair[0]])), lines)


def excerpts(passages: Iterable[Passage]) -> list[list[Passage]]:
    """The runs of passages that are read as one, with gaps."""
    return [list(run) for _, run in groupby(passages, lambda one: (one.file, one.symbol))]


def with_gaps(excerpt: Sequence[Passage]) -> str:
    """A gap is marked as deep as the line after it."""
    gaps = (one.lines[0][: len(one.lines[0]) - len(one.lines[0].lstrip())] + "...\n" for one in excerpt[1:])
    return "\n".join(gap + one.text for gap, one in zip(["", *gaps], excerpt, strict=True))


def size(passages: Iterable[Passage]) -> int:
    return sum(len(passage.text) for passage in passages)


def fitted(passages: Iterable[Passage], weights: dict[str, float], budget: int) -> list[Passage]:
    """For texts that are read from their start, such as commit messages. None takes most of the room."""
    kept: list[Passage] = []
    for passage in passages:
        room = min(budget - size(kept), max(budget * 2 // 5, SMALLEST_PASSAGE_CHARS))
        piece = trimmed(passage, weights, room)
        if not kept or (room >= SMALLEST_PASSAGE_CHARS and len(piece.text) <= room):
            kept.append(piece)
    return kept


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


def _with_context(one: Statement, brief: bool) -> Iterator[range]:
    """Its lines, a short block that it opens, the conditions that guard it, and its signature or heading."""
    yield range(one.start, one.end + 1)
    yield from _if_short(one)
    if is_commit(one.file.file.path):
        yield range(1, 2)
    if one.function:
        yield from _if_short(one.function)
    for outer in () if one.definition and not one.function else (one, *one.ancestors()):
        is_title = bool(outer.definition) or outer.kind is Kind.HEADING
        if not brief or outer.is_guard:
            is_long = outer.is_function and outer.end - outer.start >= LONG_SIGNATURE_LINES
            yield range(outer.start, (outer.start if is_long else outer.end) + 1)
        if outer.code.lstrip("} ").startswith(("else", "elif", "elsif")) and outer.parent:
            earlier = [
                other for other in outer.parent.children if other.place < outer.place and other.is_guard
            ]
            yield from (range(other.start, other.end + 1) for other in earlier[-1:])
        if is_title or (brief and outer.is_guard):
            return


def _if_short(head: Statement) -> list[range]:
    """A block with a short body is shown whole, but for its comments."""
    block = head.block if len(head.block) < SMALL_BLOCK_STATEMENTS else []
    code = [one for one in block if one.kind is not Kind.COMMENT]
    is_short = sum(len(one.text) for one in code[1:]) <= SMALL_BLOCK_CHARS
    return [range(one.start, one.end + 1) for one in code if is_short]


def _close_gaps(file: FileStatements, lines: set[int], new: set[int], room: int) -> int:
    """Add the new lines, and those between them and their neighbours that are next to nothing."""
    lines |= new
    spent = 0
    for line, step in product(sorted(new), (-1, 1)):
        reach = range(line + step, line + (LONGEST_CLOSED_GAP + 2) * step, step)
        if len(gap := list(takewhile(lambda other: other not in lines, reach))) <= LONGEST_CLOSED_GAP:
            texts = [file.lines[other - 1] for other in gap]
            is_code = all(file.code[other - 1].strip() or not file.lines[other - 1].strip() for other in gap)
            cost = sum(len(text) + 1 for text in texts)
            if is_code and len("".join(map(str.strip, texts))) <= SHORT_CHARS and spent + cost <= room:
                lines.update(gap)
                spent += cost
    return spent


def _passages(corpus: Corpus, chosen: Mapping[Statement, set[int]], lines: Lines) -> list[Passage]:
    """Each run of lines goes with the likeliest statement that needs any of it."""
    runs = {file: _runs(numbers) for file, numbers in lines.items()}
    groups: defaultdict[tuple[FileStatements, str | None], list[range]] = defaultdict(list)
    for one, needed in chosen.items():
        taken = [run for run in runs[one.file] if not needed.isdisjoint(run)]
        runs[one.file] = [run for run in runs[one.file] if run not in taken]
        groups[one.file, _symbol(corpus, one)] += taken
    return [
        Passage(
            file.file,
            run.start,
            tuple(file.lines[run.start - 1 : run.stop - 1]),
            symbol,
            retirement(corpus, file.file),
        )
        for (file, symbol), taken in groups.items()
        for run in sorted(taken, key=lambda run: run.start)
    ]


def _symbol(corpus: Corpus, one: Statement) -> str | None:
    """In prose, the index knows the headings of every format."""
    if one.file.is_prose:
        return symbol_of(one.file.file, corpus.snapshot.chunk(corpus.row_at(one.file.number, one.start)))
    return (one.subject.function or one.subject).symbol


def _runs(lines: set[int]) -> list[range]:
    starts, ends = sorted(lines - {line + 1 for line in lines}), sorted(lines - {line - 1 for line in lines})
    return [range(start, end + 1) for start, end in zip(starts, ends, strict=True)]
