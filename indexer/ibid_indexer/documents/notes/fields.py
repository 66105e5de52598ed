"""A note's named values: those of its front matter, and lines such as `Date: …` near its top."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ibid_indexer.chunking.front_matter import find_front_matter
from ibid_indexer.documents.draft import printable

Fields = dict[str, list[str]]
"""Names are in lower case, and letters only."""

HEADER_LINES = 30

_MAX_FRONT_MATTER = 20_000
# As in `Date: …`, `* **Date:** …`, `:date: …`, `date:: …` and `| Date | … |`.
_FIELD = re.compile(
    r"[-*+>|:\s]{0,8}+[*_]{0,2}([^\W_][\w -]{1,20}?)[*_]{0,2} {0,40}(?:::?|\||=)[*_]{0,2}(.*)"
)
# A name at the start of a line, and what follows it up to the next one.
_ENTRY = re.compile(r"^([^\s#:-][^:\n]*):(.*(?:\n(?![^\s#\]-]).*)*)", re.MULTILINE)
_OUTLINE = re.compile(r"\n(?:\*+|-|#+) ")
_PROPERTY = re.compile(r"^(?:- | {0,2})(title|alias|tags):: (.*)", re.MULTILINE)
_ORG_KEYWORD = re.compile(r"^[ \t]*+(?:#\+|:)(\w+):(.*)", re.MULTILINE)
# Their usual names, and what an item of each looks like.
_LISTS = {
    "tags": ("tags", "[^,]+"),
    "alias": ("alias", "[^,]+"),
    "filetags": ("tags", r"[^:\s]+"),
    "roamaliases": ("alias", r'"[^"]+"|\S+'),
}


def front_matter(text: str) -> tuple[Fields, str]:
    """Its fields, and the text after it."""
    if not (found := find_front_matter(text)):
        return {}, text
    source = printable(found[2][:_MAX_FRONT_MATTER])
    if found[1] == "+++":
        parsed = _toml(source)
    else:
        parsed = {key: _yaml(key, value) for key, value in _ENTRY.findall(source.expandtabs(2))}
    fields = {_name(key): values for key, value in parsed.items() if (values := list(_strings(value)))}
    if "tags" in fields and isinstance(parsed.get("tags"), list):  # Spaces do not part a list's item.
        fields["tags"] = [re.sub(r"(?<=\w) +(?=\w)", "-", tag) for tag in fields["tags"]]
    return fields, text[found.end() :]


def outline_fields(prose: str, language: str) -> Fields:
    """Org's `#+title: …` and Logseq's `title:: …`, above the first heading or the second item."""
    opening = _OUTLINE.split(prose[:_MAX_FRONT_MATTER], maxsplit=1)[0]
    fields: Fields = {}
    for key, value in (_ORG_KEYWORD if language == "org" else _PROPERTY).findall(opening):
        name, item = _LISTS.get(_name(key), (_name(key), ".+"))
        if values := [text for each in re.findall(item, value) if (text := each.strip('[]" \t'))]:
            fields[name] = [re.sub(" +", "-", tag) for tag in values] if name == "tags" else values
    return fields


def header_fields(prose: str) -> Fields:
    found = filter(None, map(field_of, prose.split("\n", HEADER_LINES)[:HEADER_LINES]))
    return {name: [value] for name, value in reversed(list(found)) if value}


def field_of(line: str) -> tuple[str, str] | None:
    found = _FIELD.fullmatch(line)
    return (_name(found[1]), found[2].strip(" \t|")) if found else None


def _yaml(key: str, value: str) -> object:
    """Each value is read alone, and as the string that was typed: `no` is a tag, and `007` a record."""
    import yaml

    # To YAML, `tags: #a #b` is a comment.
    source = re.sub(r"\B#\b", "", value) if _name(key) == "tags" else value
    try:
        return yaml.load(f"value: {source}", yaml.BaseLoader)["value"]
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        # People write what YAML rejects, such as a colon in a title or a bare Markdown link.
        return [line.strip("-'\" ") for line in value.split("\n")]


def _toml(source: str) -> Mapping[str, object]:
    import tomllib

    try:
        return tomllib.loads(source)
    except (ValueError, RecursionError):
        return {name: value.strip("'\"") for name, [value] in header_fields(source).items()}


def _strings(value: Any) -> Iterator[str]:
    """To YAML, an unquoted `[[wikilink]]` is a list in a list."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, list):
            name = item[0][0] if item and isinstance(item[0], list) and item[0] else item and item[0]
            yield from [f"[[{printable(name)}]]"] if isinstance(name, str) else ()
        elif not isinstance(item, dict) and (text := printable(str(item)).strip()) not in ("", "null", "~"):
            yield text


def _name(key: str) -> str:
    return "".join(filter(str.isalpha, key.lower()))
