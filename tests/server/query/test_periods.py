"""The days that a question names."""

from datetime import date

import pytest

from ibid_server.query.periods import period_in

A_WEDNESDAY = date(2024, 3, 6)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("on 2024-05-03", "on 2024-05-03"),
        ("on 3.5.2024", "on 2024-05-03"),
        ("March 5th, 2024", "on 2024-03-05"),
        ("the 5th of March", "on 5 March"),
        ("Sept 9", "on 9 September"),
        ("Feb 29", "on 29 February"),
        ("in April", "in April"),
        ("February 2023", "from 2023-02-01 to 2023-02-28"),
        ("last March", "from 2023-03-01 to 2023-03-31"),
        ("last January", "from 2024-01-01 to 2024-01-31"),
        ("yesterday", "on 2024-03-05"),
        ("today", "on 2024-03-06"),
        ("7 days ago", "on 2024-02-28"),
        ("last Wednesday", "on 2024-02-28"),
        ("on Monday", "on 2024-03-04"),
        ("this week", "from 2024-03-04 to 2024-03-10"),
        ("last month", "from 2024-02-01 to 2024-02-29"),
        ("last year", "from 2023-01-01 to 2023-12-31"),
    ],
)
def test_days(text, days):
    assert period_in(f"What happened {text}?", A_WEDNESDAY).in_words == days


@pytest.mark.parametrize(
    "text",
    ["it may fail", "30 February 2024", "2024-13-45", "after March 5", "the day before yesterday", "v1.2.3"],
)
def test_no_period(text):
    assert period_in(text, A_WEDNESDAY) is None


def test_a_day_without_a_year_counts_in_every_year():
    period = period_in("on March 5", A_WEDNESDAY)
    days = [date(2019, 3, 5), date(2024, 3, 5), date(2024, 5, 3)]
    assert [period.holds(day) for day in days] == [True, True, False]
