"""Dates as people write them. `01/02/2024` could be either of two, so it counts as none."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        r"(?P<year>\d{4})[-/._](?P<month>\d\d?)[-/._](?P<day>\d\d?)",
        r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?=\.[a-z]+$|t\d{6}--)",  # Org's journals
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        rf"{_DAY}[ -]{_NAMED},?[ -](?P<year>\d{{4}})",
        rf"{_NAMED} {_DAY},? (?P<year>\d{{4}})",
    )
]


def first_date(texts: Iterable[str]) -> str:
    """As YYYY-MM-DD, or empty."""
    for found in filter(None, (form.search(text[:200].lower()) for text in texts for form in _FORMS)):
        month = _MONTHS.index(found["month"]) + 1 if found["month"] in _MONTHS else int(found["month"])
        with contextlib.suppress(ValueError):
            return date(int(found["year"]), month, int(found["day"])).isoformat()
    return ""
