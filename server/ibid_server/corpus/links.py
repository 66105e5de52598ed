"""Which note a wikilink, a relative link or a record's number leads to."""

import re
from pathlib import PurePosixPath

from ibid_indexer.history import is_commit
from ibid_indexer.types import File
from ibid_server.corpus.catalog import Labels
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import kind_of
from ibid_server.query.filters import folded

_NUMBERED = re.compile(r"(?:(?:adr|rfc|decision)[-_ #]*)?0*(\d{1,6})(?!\d|-\d\d-\d\d)\b")
_WIKILINK = re.compile(r"\[\[([^][|#]*)(?:#([^][|]*))?(?:\|[^][]*)?\]\]")


def linked_file(corpus: Corpus, origin: File, link: str) -> int | None:
    """A path beats a name or an alias, and that a number. Among equals, the nearest to the origin wins."""
    snapshot, wanted = corpus.snapshot, folded(link).strip("/")
    named = _NAMES.numbers(snapshot, wanted)
    if not named and (numbered := _NUMBERED.match(wanted.rpartition("/")[2])):
        records = _NAMES.numbers(snapshot, f"\0{numbered[1]}")
        named = [number for number in records if _are_siblings(snapshot.files[number], origin)]

    def distance(number: int) -> tuple[bool | int | str, ...]:
        file = snapshot.files[number]
        endings = _endings(file)
        apart = (file.root != origin.root, wanted not in endings, not _are_siblings(file, origin))
        return (file == origin, *apart, file.path.count("/"), file.path)

    return min(named, key=distance, default=None)


def wikilink_at(line: str, column: int) -> tuple[str, str] | None:
    """The name and the heading of the `[[name#heading|label]]` around a column."""
    link = next((found for found in _WIKILINK.finditer(line) if found.start() <= column < found.end()), None)
    return (link[1].strip().removesuffix("\\"), (link[2] or "").strip()) if link else None


def title_of(file: File) -> str:
    return file.metadata.title or PurePosixPath(file.path).stem


def _are_siblings(one: File, other: File) -> bool:
    return one.root == other.root and one.path.rpartition("/")[0] == other.path.rpartition("/")[0]


def _endings(file: File) -> list[str]:
    """`a/b.md`, `b.md`, `a/b` and `b`."""
    names = folded(file.path).split("/")
    endings = ["/".join(names[start:]) for start in range(len(names))]
    return [*endings, *(ending.rpartition(".")[0] for ending in endings if "." in names[-1])]


def _names(file: File) -> list[str]:
    if is_commit(file.path) or kind_of(file) == "code":
        return []
    numbered = _NUMBERED.match(folded(file.path.rpartition("/")[2]).replace("_", "-"))
    said = [folded(name) for name in (file.metadata.title, *file.metadata.aliases) if name]
    return [*_endings(file), *said, *([f"\0{numbered[1]}"] if numbered else [])]


_NAMES = Labels(_names)
