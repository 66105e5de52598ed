"""Reads a question file, in JSON Lines or CSV. Its content decides the format, not its name."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ibid_indexer.chunking.tables import DELIMITERS, delimiter_of, rows_in
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, split_lines
from ibid_server.errors import IbidError
from ibid_server.evaluation.case import Case, LineError, case_of, field_named

LINES_ABOVE_HEADER = 50
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]|(?:#|//).*)*+")
_FENCED = re.compile(r"\A```\w*(\n.*)```\s*\Z", re.DOTALL)
"""A file pasted from a chat."""


def read_cases(file: Path) -> list[Case]:
    text = _text(file)
    is_json = text.startswith("{", _next_record(text, 0)) or file.suffix.lower().startswith(".json")
    reader = _json_cases if is_json else _csv_cases
    try:
        cases = list(reader(text)) if text.strip() else []
    except LineError as error:
        raise IbidError("{}:{}: {}".format(file, *error.args)) from error
    if not cases:
        raise IbidError(f"{file} holds no questions. Add some; `ibid eval --help` shows the format.")
    return cases


def _text(file: Path) -> str:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise IbidError(f"{file} cannot be read: {error.strerror}. Check the path.") from error
    except SkippedError as error:
        raise IbidError(f"{file} is not text. Save it as CSV or JSON Lines.") from error
    # Joining files leaves byte order marks inside, and some Windows tools end a file with Ctrl-Z.
    lines = split_lines(text.replace("\ufeff", "").removesuffix("\x1a"))
    return _FENCED.sub(r"\1", "\n".join(lines))


def _json_cases(text: str) -> Iterator[Case]:
    """Records that span lines, or sit in one array, are read as well."""
    decoder, line, counted = json.JSONDecoder(strict=False), 1, 0
    start = _next_record(text, 0)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "too large"
            cure = "Write one object a line, with double quotes and no trailing comma."
            raise LineError(line, f"This is not JSON ({cause}). {cure}") from error
        yield case_of(line, record)
        start = _next_record(text, end)


def _next_record(text: str, position: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, position)
    return gap.end() if gap else position


def _csv_cases(text: str) -> Iterator[Case]:
    lines = text.split("\n")
    above = _lines_above_header(lines)
    try:
        delimiter = delimiter_of(lines[above:])
        found = rows_in(lines[above:], delimiter, strict=True)
        (header_line, header), *rows = ((above + first + 1, cells) for first, cells in found)
    except csv.Error as error:
        cure = 'Put quotes around the whole cell, and write a quote inside it as "".'
        raise LineError(above + error.args[0] + 1, f"A quoted cell does not end properly. {cure}") from error
    columns = _columns(header_line, header)
    width = max(number for number, name in enumerate(header, 1) if name)
    for line, cells in rows:
        if cells == header or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if len(cells) > len(header) and any(cells[width:]):
            cure = f'Put "quotes" around a cell that holds {delimiter!r}.'
            raise LineError(line, f"This row has more cells than the header. {cure}")
        if len(cells) <= max(columns["question"], columns["gold"]):
            cure = f"If it is a question with no answer, end it with {delimiter!r}; else remove it."
            raise LineError(line, f"This row has fewer cells than the header. {cure}")
        yield case_of(line, {name: "".join(cells[at : at + 1]) for name, at in columns.items()})


def _lines_above_header(lines: list[str]) -> int:
    for above, line in enumerate(lines[:LINES_ABOVE_HEADER]):
        if {"question", "gold"} <= set(map(field_named, re.split(f"[{DELIMITERS}]", line))):
            return above
    raise LineError(1, "No header names a `question` and an `expected` column. Add `question,expected`.")


def _columns(line: int, header: list[str]) -> dict[str, int]:
    named = [(name, at) for at, name in enumerate(map(field_named, header)) if name]
    if len(columns := dict(named)) < len(named) or not {"question", "gold"} <= set(columns):
        raise LineError(line, "The header needs one `question` and one `expected` column. Rename the others.")
    return columns
