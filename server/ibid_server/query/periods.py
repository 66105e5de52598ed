"""The days that a question names: "on March 5th", "2024-05-03", "in April", "yesterday"."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from ibid_indexer.documents.notes.dates import first_date

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)])
_LEAP_YEAR = 2000
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?:of )?(?P<year>\d{4}))?"
_FORMS = [
    re.compile(rf"\b(?:{form})\b", re.IGNORECASE)
    for form in (
        r"(?P<digits>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?\.\d\d?\.\d{4})",
        rf"(?P<month>{_MONTH})\.? (?:the )?{_DAY}{_YEAR}",
        rf"{_DAY}\.? (?:of )?(?P<month>{_MONTH}){_YEAR}",
        rf"(?:in|during|from|of) (?P<month>{_MONTH}){_YEAR}",
        rf"(?P<latest>last) (?P<month>{_MONTH})",
        rf"(?P<month>{_MONTH}) (?P<year>\d{{4}})",
        r"(?P<near>yesterday|today|(?P<count>\d{1,3}) days? ago)",
        rf"(?:on|last) (?P<weekday>{'|'.join(_WEEKDAYS)})",
        r"(?P<which>this|last) (?P<unit>week|month|year)",
    )
]
# After these a day only bounds what is meant.
_BOUND = re.compile(
    r"\b(?:after|before|since|until|till|to|through|by|between|not|except)(?: on| the)? $", re.I
)


@dataclass(frozen=True)
class Period:
    written: str
    first: date
    last: date
    is_yearly: bool = False
    """No year is given, so its days count in any year."""

    @property
    def in_words(self) -> str:
        month = _MONTHS[self.first.month - 1].title()
        if self.is_yearly:
            return f"on {self.first.day} {month}" if self.first == self.last else f"in {month}"
        return f"on {self.first}" if self.first == self.last else f"from {self.first} to {self.last}"

    def holds(self, day: date) -> bool:
        if self.is_yearly:
            return day.month == self.first.month and self.first.day <= day.day <= self.last.day
        return self.first <= day <= self.last


def period_in(text: str, today: date) -> Period | None:
    found = next(filter(None, (form.search(text) for form in _FORMS)), None)
    if found is None or _BOUND.search(text, 0, found.start()):
        return None
    parts = {key: value.lower() for key, value in found.groupdict().items() if value}
    is_yearly = "month" in parts and not parts.keys() & {"year", "latest"}
    try:
        return Period(found[0], *_days(parts, today), is_yearly)
    except ValueError:  # There is no such day.
        return None


def _days(parts: dict[str, str], today: date) -> tuple[date, date]:
    if "unit" in parts:
        first, last = _around(today, parts["unit"])
        return (first, last) if parts["which"] == "this" else _around(first - timedelta(1), parts["unit"])
    if "month" in parts:
        month = [name[:3] for name in _MONTHS].index(parts["month"][:3]) + 1
        year = today.year - (month >= today.month) if "latest" in parts else _LEAP_YEAR
        day = date(int(parts.get("year", year)), month, int(parts.get("day", 1)))
        return (day, day) if "day" in parts else _around(day, "month")
    if "digits" in parts:
        day = date.fromisoformat(first_date([parts["digits"]]))
    elif "weekday" in parts:
        day = today - timedelta((today.weekday() - _WEEKDAYS.index(parts["weekday"]) - 1) % 7 + 1)
    else:
        day = today - timedelta(int(parts.get("count", parts["near"] == "yesterday")))
    return day, day


def _around(day: date, unit: str) -> tuple[date, date]:
    if unit == "week":
        return day - timedelta(day.weekday()), day + timedelta(6 - day.weekday())
    if unit == "month":
        return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return date(day.year, 1, 1), date(day.year, 12, 31)
