"""How filters are written, and how they are told from the other words of a query."""

import calendar
import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from ibid_server.errors import UsageError

KEYS = {
    "path": "a file, a folder or a glob",
    "lang": "a language or an extension",
    "kind": "code, test, note, document or commit",
    "source": "an extra source, or workspace",
    "tag": "a note's tag",
    "since": "a date or an age, such as 2025-03-01 or 2w",
    "until": "the last date, or the least age",
    "author": "a commit's author",
}
KINDS = ("code", "test", "note", "document", "commit")
MOST_LISTED = 20
_FILTER = re.compile(rf"(-?)({'|'.join(KEYS)}):(.*)", re.DOTALL)
_OPENING = re.compile(rf"(?<!\S)-?(?:{'|'.join(KEYS)}):")
# With a second colon, a bracket or a leading slash, it is a URL, code or an error's own path.
_VALUE = re.compile(r"""(?P<value>"[^"\n]+"|(?!/)[^\s"'`:;=(){}<>|]+?)(?P<stop>[?.,;!]*)(?!\S)""")
_PLAIN = re.compile(r"(?!/)[^\s\"'`:;=(){}<>|,]*[^\s\"'`:;=(){}<>|,?.!]")
_STRAY_STOPS = re.compile(r"\A[?.,;!]+(?!\S)")
_AGE = re.compile(r"(\d{1,4}) ?(d|w|m|y|days?|weeks?|months?|years?)")
_DAYS = {"d": 1, "w": 7, "m": 30.44, "y": 365.25}
_DAYS_AGO = {"today": 0, "yesterday": 1}


@dataclass(frozen=True)
class Filter:
    key: str
    value: str
    negated: bool = False
    written: str = field(default="", compare=False)
    """The word that it comes from, which may hold other values too."""


def split_filters(text: str, unless: Collection[str] = ()) -> tuple[str, tuple[str, ...]]:
    """A query without the filters that are written in it, and those filters."""
    from ibid_server.query.words import own_words  # Late, because `ibid --help` loads this module.

    kept, found, start = [], [], 0
    for opening in _OPENING.finditer(own_words(text)) if _OPENING.search(text) else ():
        rest = _VALUE.match(text, opening.end())
        if opening.start() >= start and rest and opening[0] + rest["value"] not in unless:
            kept.append(text[start : opening.start()].rstrip(" "))
            found.append(opening[0] + rest["value"])
            start = rest.start("stop")
    rest_of_query = "".join([*kept, text[start:]])
    return (_STRAY_STOPS.sub("", rest_of_query).strip(), tuple(found)) if found else (text, ())


def parse_filters(words: Iterable[str]) -> list[Filter]:
    return [one for word in words for one in parse_filter(word)]


def as_written(filters: Iterable[Filter]) -> list[str]:
    return list(dict.fromkeys(one.written for one in filters))


def parse_filter(word: str) -> list[Filter]:
    """One for each of the values, which commas separate unless they are in quotes."""
    if not (found := _FILTER.fullmatch(word.strip())):
        keys = ", ".join(f"{key}:" for key in KEYS)
        raise UsageError(f"{word[:50]!r} is not a filter. The filters are {keys} and each after a minus.")
    sign, key, written = found.groups()
    quoted = len(written) > 1 and written[0] == written[-1] == '"'
    values = [value.strip() for value in ([written[1:-1]] if quoted else written.split(","))]
    if not any(values):
        raise UsageError(f"The filter `{key}:` has no value. Give it {KEYS[key]}.")
    return [Filter(key, _normal(key, value), bool(sign), word) for value in values if value]


def quoted(value: str) -> str:
    """A filter's value or a mention, written so that a query keeps it whole."""
    return value if _PLAIN.fullmatch(value) else f'"{value}"'


def folded(name: str) -> str:
    """Without what a reader cannot see or does not mind: case, kinds of space, how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def is_name_of(written: str, author: str) -> bool:
    """Whether some words are among those of an author's name, with its accents or without."""

    def parts(name: str) -> set[str]:
        letters = unicodedata.normalize("NFKD", folded(name))
        return set(re.findall(r"[\w@]+", "".join(one for one in letters if not unicodedata.combining(one))))

    return bool(parts(written)) and parts(written) <= parts(author)


def unknown_value(key: str, value: str, known: Collection[str]) -> str:
    """`known` has the commonest first."""
    problem = f"`{key}:{value[:80]}` matches nothing here."
    if not known:
        return f"{problem} No file has {'an' if key == 'author' else 'a'} {key}."
    guess = "".join(f" Did you mean `{close}`?" for close in difflib.get_close_matches(value, known, 1, 0.7))
    more = f" and {len(known) - MOST_LISTED:,} more" if len(known) > MOST_LISTED else ""
    return f"{problem}{guess} The known values are {', '.join(list(known)[:MOST_LISTED])}{more}."


def _normal(key: str, value: str) -> str:
    value = folded(value)
    if key == "kind":
        return _kind(value)
    if key in ("since", "until"):
        return day_of(value, last=key == "until").isoformat()
    if key == "tag":
        return value.removeprefix("#").replace(" ", "-")
    return value.replace("\\", "/") if key == "path" else value


def _kind(value: str) -> str:
    if (kind := value.removesuffix("s")) not in KINDS:
        raise UsageError(unknown_value("kind", value, KINDS))
    return kind


def day_of(value: str, last: bool = False) -> date:
    """Of a month or a year, the first day or the `last`."""
    if age := _AGE.fullmatch(value):
        days = min(round(int(age[1]) * _DAYS[age[2][0]]), date.today().toordinal() - 1)
        return date.today() - timedelta(days)
    if value in _DAYS_AGO:
        return date.today() - timedelta(_DAYS_AGO[value])
    try:
        year, *rest = map(int, re.split("[-/]", value) if value[:4].isdecimal() else [])
        month = rest[0] if rest else 12 if last else 1
        return date(year, month, rest[1] if rest[1:] else calendar.monthrange(year, month)[1] if last else 1)
    except (ValueError, TypeError, OverflowError):
        raise UsageError(
            f"`{'until' if last else 'since'}:{value[:80]}` is not a date. "
            "Write 2025-03-01, 2025-03, 2025, today, yesterday, or an age such as 3d, 2w, 6m or 1y."
        ) from None
