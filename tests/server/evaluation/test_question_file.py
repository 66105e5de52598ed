import pytest

from ibid_server.errors import IbidError
from ibid_server.evaluation.case import parse_places
from ibid_server.evaluation.question_file import read_cases

CSV = 'question,expected\n"Is it café, or tea?",a.py:10-20; b.md\nWho?,\n'
JSONL = (
    '{"question": "Is it café, or tea?", '
    '"gold": [{"path": "a.py", "start": 10, "end": 20}, {"path": "b.md"}]}\n'
    '{"question": "Who?", "gold": [], "answer": "Nobody."}\n'
)


@pytest.fixture
def read(tmp_path):
    def cases(content):
        (tmp_path / "q").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(tmp_path / "q")

    return cases


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        JSONL,
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r").encode("cp1252"),
        JSONL.encode("utf-16"),
        f"```csv\n{CSV}```\n",
        f"My questions,\n\n{CSV},\n# the end\n",
        'sep=;\nQuestion;Expected places\nIs it café, or tea?;"a.py:10-20; b.md"\nWho?;n/a\n',
        'id\texpected\tquestion\n1\t"a.py:10-20\nb.md"\tIs it café, or tea?\n2\t\tWho?\n',
        '[\n {"question": "Is it café, or tea?",\n  "gold": ["a.py:10-20", "b.md"]},\n'
        ' {"question": "Who?", "gold": null}\n]',
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(read, content):
    assert [(case.question, [place.label for place in case.gold]) for case in read(content)] == [
        ("Is it café, or tea?", ["a.py:10-20", "b.md"]),
        ("Who?", []),
    ]


def test_a_case_knows_the_line_that_it_starts_on(read):
    assert [case.line for case in read('title\nquestion,expected\n"two\nlines",a.py\n\nWho?,\n')] == [3, 6]
    assert [case.line for case in read("\n" + JSONL.replace("\n", "\n\n"))] == [2, 4]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("./src/a.py#L3-L5", ["src/a.py:3-5"]),
        ("src\\a.py: 3 \u2013 5", ["src/a.py:3-5"]),
        ("C:\\work\\a.py:7", ["C:/work/a.py:7"]),
        ("`my notes.md`, b.py:1,c.py;", ["my notes.md", "b.py:1", "c.py"]),
    ],
)
def test_places_are_read_as_people_write_them(text, labels):
    assert [place.label for place in parse_places(text)] == labels


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question,answer\nWhy?,Because\n", "q:1: No header names"),
        ("question,expected,gold\nWhy?,a,b\n", "q:1: The header needs one"),
        ("question;expected\nWhy?;a.py;b.py\n", "q:2: This row has more cells"),
        (CSV + "Total\n", "q:4: This row has fewer cells"),
        (CSV + '"Why?,a.py\nHow?,b.py\n', "q:4: A quoted cell does not end"),
        (CSV + ",a.py\n", "q:4: The question is empty"),
        (CSV + "Why?,a.py:9-3\n", "q:4: a.py has lines 9 to 3"),
        (JSONL + '{"question": "Why?", "glod": []}', 'q:3: There is no "gold"'),
        (JSONL + '{"question": "Why?", "gold": [{"path": "a", "end": 4}]}', "q:3: a has an end line and no"),
        (JSONL + '{"question": "Why?", "gold": [{"path": "a", "start": true}]}', "q:3: True is not a line"),
        (JSONL + '{"question": "Why?", "gold": [3]}', "q:3: 3 is not a place"),
        (JSONL + '{"question": ', "q:3: This is not JSON"),
        ("question,expected\n", "holds no questions"),
        (b"PK\x03\x04\x00\x00\x00\x01\xff", "is not text"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_line(read, content, message):
    with pytest.raises(IbidError, match=message):
        read(content)
