"""What a note says of itself: its title, tags, date, links and, for a decision record, its status."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.org import HEADLINE, TAGS
from ibid_indexer.documents.draft import one_line
from ibid_indexer.documents.notes.dates import first_date
from ibid_indexer.documents.notes.fields import Fields, front_matter, header_fields, outline_fields
from ibid_indexer.documents.notes.markup import links_in, without_code
from ibid_indexer.documents.notes.status import standing_of
from ibid_indexer.text import with_line_feeds
from ibid_indexer.types import ChunkedFile, Metadata

_MOST_VALUES = 500
_TAG = re.compile(r"#(?<!\S#)(?<!\]: #)(\w[\w/\u0900-\u0963\u0966-\u0e4e-]*)")
"""The vowel signs of Indic scripts and of Thai are no `\\w`."""
_NO_TAG = re.compile(r"[\d/-]+|(?=.*\d)(?:[\da-f]{3}|[\da-f]{6}|[\da-f]{8})|fff|ffffff")
"""Issue numbers and colours."""
_LONG_TAG = re.compile(r"#\[\[([^\[\]\n]{1,200}+)\]\]")
_DATE_FIELDS = ("date", "updated", "modified", "lastmod", "revdate", "created")


def note_metadata(path: str, text: str, chunked: ChunkedFile) -> Metadata:
    declared, body = front_matter(unicodedata.normalize("NFC", with_line_feeds(text)))
    prose = without_code(body, chunked.language)
    declared = outline_fields(prose, chunked.language) | declared
    fields = header_fields(prose) | declared
    status, older, newer = standing_of(path, declared, prose)
    linked = [prose, *(value for values in declared.values() for value in values)]
    title = next(iter(declared.get("title", ())), _first_heading(chunked))
    return Metadata(
        title=one_line(title)[: limits.MAX_NAME],
        aliases=_some(
            [
                *(_values(declared, "aliases", "alias") or _values(fields, "aliases", "alias")),
                *_page_names(path),
            ]
        ),
        tags=_some([*_listed_tags(fields), *_inline_tags(prose, chunked.language)]),
        date=first_date([*_values(fields, *_DATE_FIELDS), path.rpartition("/")[2]]),
        status=status,
        supersedes=_some(older),
        superseded_by=_some(newer),
        links=_some(link for each in linked for link in links_in(path, each, chunked.language)),
    )


def _first_heading(chunked: ChunkedFile) -> str:
    """Front matter or badges may come before it."""
    return next((chunk.scope[0] for chunk in chunked.chunks[:2] if chunk.scope), "")


def _values(fields: Fields, *names: str) -> list[str]:
    return [value for name in names for value in fields.get(name, ())]


def _listed_tags(fields: Fields) -> Iterable[str]:
    listed = _values(fields, "tags", "tag")
    # One string may hold them all; a list's item may have spaces.
    separator = "," if len(listed) > 1 or any("," in value for value in listed) else None
    yield from (
        "-".join(tag.strip("#[]'\" ").lower().split()) for value in listed for tag in value.split(separator)
    )


def _inline_tags(prose: str, language: str) -> Iterable[str]:
    if language == "org":
        headlines = (line[: limits.MAX_LINE] for line in prose.split("\n") if HEADLINE.match(line))
        yield from (
            tag for line in headlines for tags in TAGS.findall(line) for tag in tags.lower().split(":")
        )
    elif language == "markdown":
        yield from (tag for tag in map(str.lower, _TAG.findall(prose)) if not _NO_TAG.fullmatch(tag))
        yield from ("-".join(tag.lower().split()) for tag in _LONG_TAG.findall(prose))


def _page_names(path: str) -> list[str]:
    """Logseq keeps the page `a/b` in `a___b.md`."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    name = unquote(stem).replace("___", "/")
    return [name] if name != stem else []


def _some(values: Iterable[str]) -> tuple[str, ...]:
    fitting = (value for value in values if 0 < len(value) <= limits.MAX_SIGNATURE)
    return tuple(dict.fromkeys(fitting))[:_MOST_VALUES]
