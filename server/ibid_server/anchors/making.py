"""Records some lines, their surroundings, and what sets them apart from their twins."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import or_
from pathlib import Path

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import read_text
from ibid_indexer.errors import SkippedError
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.text import split_lines
from ibid_indexer.types import File
from ibid_server.anchors.cited_file import CitedFile, gist, squeeze
from ibid_server.anchors.copies import Copy, copies_in, reach_of, surroundings
from ibid_server.anchors.edits import samples_of, unique_marks
from ibid_server.anchors.format import EVERYTHING, NOTHING, Anchor, Context, Trait, short_hash
from ibid_server.anchors.index_lookup import indexed_source, is_derived, of_same_kind, rare_terms
from ibid_server.anchors.wording import wording

MOST_FILES_READ = 6
OWN_TERMS = 2
NEARBY_LINES = 2
# A cited file may be larger than those that are indexed, and no text of it leaves this package.
_READING = IndexConfig(max_file_bytes=16 << 20, index_secrets=True)


def make_anchor(snapshot: Snapshot, root: Path, path: str, start_line: int, lines: Sequence[str]) -> str:
    number = snapshot.find_file(root, path)
    source = None if number is None else indexed_source(snapshot, number)
    # A selection in a web page's source is not in the page's text.
    if source is None or (is_derived(source.file) and "\n".join(lines) not in "\n".join(source.lines)):
        source = read_source(root, path) or source
    return anchor_in(snapshot, source or CitedFile(root, path, [""]), start_line, lines)


def read_source(root: Path, path: str) -> CitedFile | None:
    try:
        return CitedFile(root, path, split_lines(read_text(root, path, _READING)))
    except (FileNotFoundError, SkippedError):
        return None


def anchor_in(snapshot: Snapshot, source: CitedFile, start_line: int, lines: Sequence[str]) -> str:
    squeezed = squeeze("\n".join(lines)).replace("\n", "")
    start, traits = _place(source, start_line, lines, squeezed)
    placed, stop = Trait.UNSAVED not in traits, start + len(squeezed)
    reach = reach_of(source, start, stop)
    anchor = Anchor(
        path=source.path,
        start_line=start_line,
        line_count=len(lines),
        traits=traits | _origin(source.file),
        length=len(squeezed),
        gist=gist(squeezed),
        wording=wording(source.path, source.cut(start, stop) if placed else lines),
        spelling=short_hash("\n".join(lines).strip()),
        file=source.digest,
        folder=short_hash(source.root.name),
        context=surroundings(source, start, stop, reach) if placed else (0,) * 5,
        reach=reach,
        samples=samples_of(squeezed),
        unique=unique_marks(source.squeezed, squeezed, start, reach),
        terms=(),
    )
    return str(_with_twins_away(_with_twins_at_home(anchor, source, start), snapshot, source, lines, start))


def _origin(file: File) -> Trait:
    return Trait.REMOTE if file.remote else Trait.DERIVED if is_derived(file) else Trait(0)


def _place(source: CitedFile, start_line: int, lines: Sequence[str], squeezed: str) -> tuple[int, Trait]:
    held = source.lines[start_line - 1 : start_line - 1 + len(lines)]
    if squeezed and held and "\n".join(lines) in "\n".join(held):
        first, last = source.starts[start_line - 1], source.starts[start_line - 1 + len(held)]
        if (start := source.squeezed.find(squeezed, first, last)) >= 0:
            return start, Trait(0) if len(squeezed) == last - first else Trait.PIECE
    return -1, Trait.UNSAVED


def _with_twins_at_home(anchor: Anchor, source: CitedFile, start: int) -> Anchor:
    twins = [copy for copy in copies_in(source, anchor) if copy.start != start]
    above = sum(twin.start < start for twin in twins)
    return replace(anchor, twins_above=above, twins_below=len(twins) - above, shared_at_home=_shared(twins))


def _with_twins_away(
    anchor: Anchor, snapshot: Snapshot, source: CitedFile, lines: Sequence[str], start: int
) -> Anchor:
    # The edge of a piece may be half a word, which the index does not know.
    text = " ".join(" ".join(lines).split()[1:-1]) if Trait.PIECE in anchor.traits else "\n".join(lines)
    own = rare_terms(snapshot, text)
    anchor = replace(anchor, terms=tuple(own)[:OWN_TERMS])
    if len(files := _other_files(snapshot, source, list(own.values()))) > MOST_FILES_READ:
        # Common text is told apart by its surroundings, so only files that have those too are read.
        near = source.lines[max(anchor.start_line - 1 - NEARBY_LINES, 0) : anchor.end_line + NEARBY_LINES]
        nearby = rare_terms(snapshot, "\n".join(near)) if start >= 0 else own
        files = _other_files(snapshot, source, [*own.values(), *nearby.values()])
        anchor = replace(
            anchor,
            traits=anchor.traits | Trait.CROWDED,
            terms=tuple(dict.fromkeys([*anchor.terms, *islice(nearby, OWN_TERMS)])),
            shared_away=EVERYTHING if len(files) > MOST_FILES_READ else EVERYTHING ^ Context.ALL_AT_ONCE,
        )
    read = files if len(files) <= MOST_FILES_READ else []
    twins = [twin for number in read for twin in copies_in(indexed_source(snapshot, number), anchor)]
    paths = tuple(sorted({short_hash(twin.source.path) for twin in twins}))
    return replace(anchor, shared_away=anchor.shared_away | _shared(twins), twin_paths=paths)


def _other_files(snapshot: Snapshot, source: CitedFile, holders: list[set[int]]) -> list[int]:
    """Up to one more than can be read."""
    numbers = set.intersection(*holders) if holders else set(snapshot.file_numbers[snapshot.live].tolist())
    numbers -= {snapshot.find_file(source.root, source.path)}
    return list(islice(of_same_kind(snapshot, sorted(numbers), source.path), MOST_FILES_READ + 1))


def _shared(twins: Iterable[Copy]) -> Context:
    return reduce(or_, (twin.context for twin in twins), NOTHING)
