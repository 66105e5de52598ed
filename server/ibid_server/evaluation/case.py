"""One question of a question file, and where its answer is expected, whatever the file's format."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from ibid_server.errors import UsageError
from ibid_server.limits import checked_text
from ibid_server.types import Span

_FIELDS = {
    **dict.fromkeys(("question", "questions", "query"), "question"),
    **dict.fromkeys(("gold", "expected", "expectedplaces", "expectedfiles", "places"), "gold"),
    "also": "also",
}
_PLACE_FIELDS = {"path": "path", "start": "start", "startline": "start", "end": "end", "endline": "end"}
_RANGE = r"L?(\d{1,9})(?:\s*(?:[-\u2010-\u2015\u2212]|\.\.)\s*L?(\d{1,9}))?"
_PLACE = re.compile(rf"(.+?)(?:\s*[:#]\s*{_RANGE})?")
_BETWEEN_PLACES = re.compile(r"[;|\r\n]|,\s|(?<=\d),")
_NOWHERE = {"", "-", "\u2013", "\u2014", "n/a", "na", "none", "null", "unanswerable"}


@dataclass(frozen=True)
class Place:
    path: str
    start_line: int | None = None
    end_line: int | None = None

    @property
    def label(self) -> str:
        if self.start_line is None:
            return self.path
        end = "" if self.end_line == self.start_line else f"-{self.end_line}"
        return f"{self.path}:{self.start_line}{end}"

    def overlaps(self, span: Span) -> bool:
        if full_path(span.source, span.path) != self.path:
            return False
        if not (self.start_line and self.end_line):
            return True
        return span.start_line <= self.end_line and self.start_line <= span.end_line


@dataclass(frozen=True)
class Case:
    line: int
    question: str
    gold: tuple[Place, ...]
    """Empty when the workspace holds no answer."""
    also: tuple[Place, ...] = ()
    """Relevant, but not needed."""

    @property
    def relevant(self) -> tuple[Place, ...]:
        return tuple(dict.fromkeys(self.gold + self.also))

    def is_relevant(self, span: Span) -> bool:
        return any(place.overlaps(span) for place in self.relevant)


class LineError(Exception):
    """Its arguments are a line of the question file, and the cause and the cure."""


def field_named(name: str) -> str | None:
    return _FIELDS.get(_bare(name))


def case_of(line: int, record: object) -> Case:
    try:
        fields = _known(record, _FIELDS) if isinstance(record, dict) else {}
        if not isinstance(question := fields.get("question"), str):
            raise ValueError('There is no question. Write {"question": "...", "gold": [...]}.')
        if "gold" not in fields:
            raise ValueError('There is no "gold". List the expected places, or [] if there is no answer.')
        question = checked_text(question, "question").replace("\xa0", " ")
        return Case(line, question, _places(fields["gold"]), _places(fields.get("also")))
    except (ValueError, UsageError) as error:
        raise LineError(line, str(error)) from error


def full_path(source: str | None, path: str) -> str:
    """An extra source may have a README.md too."""
    return f"{source}:{path}" if source else path


def _checked_place(path: str, start: int | None, end: int | None) -> Place:
    path = unicodedata.normalize("NFC", path.strip()).replace("\\", "/").removeprefix("./")
    if start is None and end is None:
        return Place(path)
    if start is None:
        raise ValueError(f"{path} has an end line and no start line. Give both, or neither.")
    end = start if end is None else end
    if not 1 <= start <= end:
        raise ValueError(f"{path} has lines {start} to {end}. Count from 1, and put the first line first.")
    return Place(path, start, end)


def _parse_place(text: str) -> Place:
    """`a.py`, `a.py:10`, `a.py:10-20` or `a.py#L10-L20`."""
    if not (match := _PLACE.fullmatch(text.strip().strip("`"))):
        raise ValueError(f"{text!r} is not a place. Write it like src/a.py:10-20.")
    path, start, end = match.groups()
    return _checked_place(path, int(start) if start else None, int(end) if end else None)


def parse_places(text: str) -> list[Place]:
    if text.strip().lower() in _NOWHERE:
        return []
    return [_parse_place(part) for part in _BETWEEN_PLACES.split(text) if part.strip()]


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _known(record: Mapping[str, object], names: Mapping[str, str]) -> dict[str, object]:
    known: dict[str, object] = {}
    for key, value in record.items():
        if (name := names.get(_bare(key))) in known:
            raise ValueError(f'"{name}" is given twice, the second time as "{key}". Keep one.')
        if name:
            known[name] = value
    return known


def _places(value: object) -> tuple[Place, ...]:
    if value is None or isinstance(value, str):
        return tuple(dict.fromkeys(parse_places(value or "")))
    return tuple(dict.fromkeys(map(_place, value if isinstance(value, list) else [value])))


def _place(value: object) -> Place:
    if isinstance(value, str):
        return _parse_place(value)
    fields = _known(value, _PLACE_FIELDS) if isinstance(value, dict) else {}
    if not isinstance(path := fields.get("path"), str):
        raise ValueError(f'{value!r} is not a place. Write {{"path": "a.py", "start": 10, "end": 20}}.')
    return _checked_place(path, _line_number(fields.get("start")), _line_number(fields.get("end")))


def _line_number(value: object) -> int | None:
    if value is None or value == "":
        return None
    if not (match := re.fullmatch(r"(\d+)(\.0)?", str(value).strip())):
        raise ValueError(f"{value!r} is not a line number. Write a whole number.")
    return int(match[1])
