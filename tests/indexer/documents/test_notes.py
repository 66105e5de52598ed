import pytest
from support.documents import read


def about(text, path="docs/adr/0003-queue.md"):
    return read(path, text).chunked.metadata


@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: 'Queue: why'\naliases: [Broker, MQ]\ntags: [Infra, no]\n"
        "date: 2024-03-05\nstatus: Accepted\n---",
        '---\nTitle: "Queue: why"\naliases:\n  - Broker\n  - MQ\ntags: "#infra #no"\ncreated: 5 March 2024\n'
        "Status: accepted (for now)\n---",
        "---\ntitle: Queue: why\naliases: [Broker, MQ]\ntags:\n- infra\n- no\n"
        "date: 05.03.2024\nstatus: accepted\n---",
        "---\ntitle: 'Queue: why'\nalias: [Broker, MQ]\ntags: #infra #no\n"
        "date: March 5th, 2024\nstatus: accepted\n---",
        "+++\ntitle = 'Queue: why'\naliases = ['Broker', 'MQ']\ntags = 'infra, no'\n"
        "date = 2024-03-05T10:00:00Z\nstatus = 'accepted'\n+++",
    ],
    ids=["yaml", "lists", "invalid yaml", "hashes", "toml"],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_front_matter_as_people_write_it(matter, end):
    found = about(f"{matter}\n# Heading\ntext\n".replace("\n", end))
    assert (found.title, found.aliases, found.tags) == ("Queue: why", ("Broker", "MQ"), ("infra", "no"))
    assert (found.date, found.status) == ("2024-03-05", "accepted")


@pytest.mark.parametrize("odd", ["by: @ann", 'motto: "Go" fast', "made: {{date}} at noon", "list: [a, b"])
def test_one_value_that_yaml_rejects_costs_no_other(odd):
    found = about(f"---\ntitle: >\n  Queue,\n  and why\n{odd}\ntags:\n\t- #infra\n\t- two words\n---\n")
    assert (found.title, found.tags) == ("Queue, and why", ("infra", "two-words"))


def test_without_front_matter_the_heading_and_the_name_speak():
    found = about("# Stand-up\ntext\n", "daily/2024-03-05.md")
    assert (found.title, found.date) == ("Stand-up", "2024-03-05")


@pytest.mark.parametrize("date", ["01/02/2024", "2024-13-45", "soon"])
def test_a_doubtful_date_is_none(date):
    assert about(f"---\ndate: {date}\n---\n").date == ""


def test_tags_are_not_taken_from_code_colours_numbers_or_anchors():
    text = (
        "#todo and #Work/Q3, #заметка\n## Heading\n"
        "issue #12, #ff0000, [a](#anchor), x.org/#part, C#, `#code`\n"
        "```c\n#include <a.h>\n```\n\n    #indented\n\n<!-- #hidden -->\n[b]: #anchor\n"
    )
    assert about(text).tags == ("todo", "work/q3", "заметка")


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("---\ntags: [machine learning]\n---\n", ("machine-learning",)),
        ("---\ntags: machine learning\n---\n", ("machine", "learning")),
        ("#cafe\u0301 #हिन्दी #ที่ทำงาน", ("café", "हिन्दी", "ที่ทำงาน")),
    ],
)
def test_a_tag_is_kept_whole(text, tags):
    assert about(text).tags == tags


def test_a_pasted_no_break_space_in_a_link_is_a_space():
    assert about("[[Retry\xa0policy]]").links == ("Retry policy",)


def test_links_are_names_or_paths_from_the_workspace_folder():
    text = (
        "---\nrelated: [[Home]]\n---\n"
        "[[Retry policy#Limits|retries]] ![[chart.png]] `a[[0]]` [a](../My%20plan.md#x)\n"
        "[b](</src/pay me.py>) [c](https://x.org/a.md) [d](#top) [e](../../../out.md) ![f](f.svg)\n\n"
        "[g]: ./g.md\n"
    )
    assert set(about(text).links) == {
        "Home",
        "Retry policy",
        "docs/My plan.md",
        "src/pay me.py",
        "docs/adr/g.md",
    }


@pytest.mark.parametrize(
    ("suffix", "text", "successor"),
    [
        ("md", "# Q\n\n## Status\n\nSuperseded by [7. Kafka](0007-k.md)\n\n## Context\n", "adr/0007-k.md"),
        ("md", "# Q\n\n## Status\n\nAccepted\n\nSuperceded by\n[ADR 7](0007-k.md)\n", "adr/0007-k.md"),
        ("md", "# Q\n\n* Status: superseded by [ADR-0007](0007-k.md)\n* Date: 2024-01-01\n", "adr/0007-k.md"),
        ("md", "# Q\n\n**Status:** ~~Accepted~~ Superseded by ADR-7 on 2024-01-01\n", "ADR-7"),
        ("md", "# Q\n\n| Status | Superseded by [[Kafka]] |\n|---|---|\n", "Kafka"),
        ("md", "# Q\n\n> **Note:** This decision was superseded by [[Kafka]].\n", "Kafka"),
        ("md", "# Q\n\nStatus: Superseded\nSuperseded-By: 0007\n", "0007"),
        ("md", "---\nstatus: superseded by ADR-0007\n---\n", "ADR-0007"),
        ("md", "---\nstatus: accepted\nsuperseded_by: [[Kafka]]\n---\n", "Kafka"),
        ("md", "---\nsupersededBy: 0007-k.md\n---\n", "0007-k.md"),
        ("md", "---\nsuperseded-by: Use Kafka\n---\n", "Use Kafka"),
        ("md", "---\nsuperseded by: [ADR-7](0007-k.md)\n---\n", "adr/0007-k.md"),
        ("rst", "Q\n==\n\nStatus\n------\n\nSuperseded by :doc:`0007-k`\n\nContext\n-------\n", "adr/0007-k"),
        ("rst", "Q\n==\n\n:Status: Superseded by `ADR 7 <0007-k.rst>`_\n", "adr/0007-k.rst"),
        ("adoc", "= Q\n\n== Status\n\nSuperseded by xref:0007-k.adoc[Kafka]\n", "adr/0007-k.adoc"),
        ("adoc", "= Q\n:status: superseded by ADR-7\n", "ADR-7"),
    ],
)
def test_a_superseded_record_names_its_successor(suffix, text, successor):
    found = about(text, f"adr/0003-q.{suffix}")
    assert (found.status, found.superseded_by, found.supersedes) == ("superseded", (successor,), ())


@pytest.mark.parametrize(
    ("text", "older"),
    [
        ("## Status\n\nAccepted\n\nSupersedes [1. A](0001-a.md)\n", ("docs/adr/0001-a.md",)),
        ("Status: Accepted (supersedes ADR-1 and ADR-2). See also ADR-9.\n", ("ADR-1", "ADR-2")),
        ("---\nstatus: accepted\nsupersedes: [1, 2]\nsuperseded_by: none\n---\n", ("1", "2")),
        ("Status: Accepted, partially superseded by ADR-9\n", ()),
        ("## Status\nAccepted\n## Context\nCron was superseded by ADR-1.\n", ()),
    ],
)
def test_a_record_in_force_names_what_it_replaces(text, older):
    found = about(text)
    assert (found.status, found.supersedes, found.superseded_by) == ("accepted", older, ())


@pytest.mark.parametrize(
    "text",
    [
        "Status: 404 Not Found\n",
        "```\nStatus: deprecated\n```\n",
        "* Status: {proposed | rejected | accepted | superseded by [ADR-0005](0005-example.md)}\n",
        "## Status\n\nWhat is the status, such as proposed, accepted or superseded?\n",
        "| Record | Status |\n|---|---|\n| [1](0001-a.md) | Superseded by [2](0002-b.md) |\n",
    ],
)
def test_guides_templates_and_lists_of_records_have_no_status(text):
    found = about(text)
    assert (found.status, found.superseded_by) == ("", ())
