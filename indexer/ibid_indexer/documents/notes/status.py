"""A decision record's status, and the records that it replaces or is replaced by."""

import re
from collections.abc import Iterator

from ibid_indexer.documents.notes.fields import HEADER_LINES, Fields, field_of
from ibid_indexer.documents.notes.markup import links_in

# `Status: 404` in a guide is no decision's, so outside front matter only these words count.
_KNOWN = re.compile(
    r"\W*(accepted|active|adopted|approved|archived|decided|deferred|deprecated|draft|final|implemented"
    r"|obsolete|proposed|rejected|replaced|retired|super[sc]eded|withdrawn)\b",
    re.IGNORECASE,
)
_SPELLINGS = {"superceded": "superseded", "replaced": "superseded"}
_RELATION = re.compile(
    r"\b(?P<partly>(?:partly|partially|not) )?"
    r"(?:(?P<by>(?:super[sc]eded|replaced|obsoleted)(?: (?:on|in) [\d-]+)?[*_]*[ _-]?by)"
    r"|super[sc]edes|replaces|obsoletes)\b",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"[\W_]*(?:(?:note|warning)\W+)?(?:this (?:adr|decision|record|document|rfc) (?:is|was|has been) )?",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"^(?:[#=]{1,6} +(?:\d\.? )?status:? *|status *\n[-=~^]{3,} *|\*\*status:?\*\*:? *)\n"
    r"((?:(?![#=]{1,6} |[^\n]+\n[-=~^]{3,} *$)[^\n]*(?:\n|\Z)){1,20})",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_RECORD = 10_000
"""How far in, in characters, a status section may start."""
_STRUCK = re.compile(r"~~[^~]*~~")
_CHOICES = re.compile(r"[{\[<(].*\|.*\||(?:\W*\w+\W*[|/]){2}")
"""A template lists the statuses to choose from."""
_NUMBERED = re.compile(r"\b(?:adr|rfc|pep|dr|kep)[ _-]?#?\d+", re.IGNORECASE)
_BARE = re.compile(r"[^\s,;]+\.(?:md|rst|adoc)\b|(?<![\w-])\d{1,5}(?![\w-])")
_NOTHING = re.compile(r"\W*(?:none|n/?a|nothing|tbd|false|no)?\W*", re.IGNORECASE)


def standing_of(path: str, declared: Fields, prose: str) -> tuple[str, list[str], list[str]]:
    """The status, the records that it supersedes, and those that supersede it."""
    stated = [_STRUCK.sub("", each) for each in _stated(prose) if not _CHOICES.match(each)]
    own = [each for each in declared.get("status", ()) if not _CHOICES.match(each)]
    older: list[str] = []
    newer: list[str] = []
    for relation, text, is_field in _relations(declared, [*own, *stated], prose):
        if not relation["partly"]:
            (newer if relation["by"] else older).extend(_records(path, text, is_field))
    return "superseded" if newer else _status(own, stated), older, newer


def _status(own: list[str], stated: list[str]) -> str:
    """A status section may list the record's past, with the latest last."""
    known = [found[1] for found in map(_KNOWN.match, stated) if found]
    words = [*re.findall(r"[^\W_]+", " ".join(own))[:1], *known[::-1], ""]
    return _SPELLINGS.get(words[0].lower(), words[0].lower())


def _stated(prose: str) -> Iterator[str]:
    for field in filter(None, map(field_of, _header(prose))):
        if field[0] == "status":
            yield field[1]
    if section := _SECTION.search(prose, 0, _LONGEST_RECORD):
        for paragraph in re.split(r"\n\n|\n(?=[-*] )", section[1]):
            yield " ".join(paragraph.split())


def _relations(
    declared: Fields, statuses: list[str], prose: str
) -> Iterator[tuple[re.Match[str], str, bool]]:
    """Each with the text that names the other records, and whether that is all a field holds."""
    for name, values in declared.items():
        if relation := _RELATION.fullmatch(name):
            yield from ((relation, value, True) for value in values)
    openers = (_OPENING.sub("", line, count=1) for line in _header(prose))
    for text in [*statuses, *filter(_RELATION.match, openers)]:
        found = list(_RELATION.finditer(text))
        for relation, end in zip(found, [*(each.start() for each in found[1:]), len(text)], strict=False):
            rest = text[relation.end() : end]
            is_field = rest.lstrip("*_ ").startswith((":", "|"))
            yield relation, re.split(r"(?<=[^\d\s])\. |; ", rest)[0], is_field


def _records(path: str, text: str, is_field: bool) -> list[str]:
    """By their links, else their numbers, else, in a field, their names."""
    links = (link for language in ("markdown", "rst", "asciidoc") for link in links_in(path, text, language))
    name = text.strip(" \t:*_|.\"'")
    if found := list(dict.fromkeys(links)) or _NUMBERED.findall(text):
        return found
    if _BARE.fullmatch(name.split(",")[0]):
        return _BARE.findall(name)
    return [name] if is_field and not _NOTHING.fullmatch(name) else []


def _header(prose: str) -> list[str]:
    return [line[:1000] for line in prose.split("\n", HEADER_LINES)[:HEADER_LINES]]
