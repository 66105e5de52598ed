"""A file as a tree of statements."""

import random
import re
from pathlib import Path

import pytest

from ibid_indexer.chunking.languages import language_of
from ibid_indexer.types import File
from ibid_server.corpus.lexing import running_lines
from ibid_server.corpus.statements import FileStatements, Kind

PIECES = [
    *("name", "f(", ")", "{", "}", "[", "]", " = ", ",", ";", "if a:", "end", " ", "\t", "\\", "é", "+"),
    *('"', "'", '"""', "`", "${", "/*", "*/", "//", "/", "#", "# ", "<!--", "-->", "<<~END", "END", 'r#"'),
    *("```", "===", "- ", "import a", "=begin", "\n", "\n", "\n", "\n    ", "\n\n"),
]


def read(path, text):
    return FileStatements(File(Path(), path, language_of(path), 0), 0, text.split("\n"))


@pytest.mark.parametrize("suffix", ["py", "js", "go", "rs", "rb", "php", "c", "vue", "sql", "md"])
def test_statements_never_overlap_and_cover_every_line_with_a_word(suffix):
    chance = random.Random(suffix)
    for _ in range(300):
        text = "".join(chance.choices(PIECES, k=chance.randrange(80)))
        file = read(f"a.{suffix}", text)
        covered = [line for one in file.statements for line in range(one.start, one.end + 1)]
        worded = {number for number, line in enumerate(file.lines, 1) if re.search(r"[^\W\d]", line)}
        assert covered == sorted(set(covered)), text
        assert worded <= set(covered) <= set(range(1, len(file.lines) + 1)), text
        if not file.is_prose:
            running = running_lines("\n".join(file.lines), file.file.language)
            assert [*map(len, file.code)] == [*map(len, file.lines)] == [*map(len, running)], text


@pytest.mark.parametrize(
    ("path", "text", "spans"),
    [
        ("a.py", "x = f(\n    1,\n)\ny = 2", [(1, 3), (4, 4)]),
        ("a.py", "# one\n# two\nx = 1", [(1, 2), (3, 3)]),
        ("a.js", "a\n  .b()\n  .c()\nd()", [(1, 3), (4, 4)]),
        ("a.go", "i++\nj++", [(1, 1), (2, 2)]),
        ("a.rb", "a if empty?\nb", [(1, 1), (2, 2)]),
        ("a.md", "# A\none\ntwo\n- item\n\n```\nx\n\ny\n```", [(1, 1), (2, 3), (4, 4), (6, 10)]),
    ],
)
def test_where_statements_end(path, text, spans):
    assert [(one.start, one.end) for one in read(path, text).statements] == spans


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        ("a.py", 'a("no") # no', "a"),
        ("a.py", 'f"no {b(x)} {{no}}"', "f b x"),
        ("a.py", 'a(b="{no}")', "a b"),
        ("a.js", "a(/['`]/, `no ${b(`no`)}`) /* no */ + c", "a b c"),
        ("a.go", "a(`no\\`, b)", "a b"),
        ("a.rs", "fn a<'b>(c: &'b d) { r#\"no \" no\"#; '\"' }", "fn a b c b d"),
        ("a.rb", 'a "no #{b}", <<~END\n  no\nEND\nc', "a b c"),
        ("a.php", "#no\n#[a]", "a"),
        ("a.vue", '<a b="no" :c="d">', "d"),
    ],
)
def test_only_code_is_left_of_a_line(path, text, words):
    assert re.findall(r"\w+", "\n".join(running_lines(text, read(path, text).file.language))) == words.split()


def test_a_statement_knows_its_guards_and_its_comment():
    guard, comment, assignment = read("a.py", "if late:\n    # Why.\n    fee = 5").statements
    assert (guard.is_guard, comment.kind, comment.subject) == (True, Kind.COMMENT, assignment)
    assert (assignment.assignment, [*assignment.ancestors()]) == (("fee", "5"), [guard])


def test_deep_nesting_needs_no_recursion():
    innermost = read("a.py", "\n".join(" " * depth + "if a:" for depth in range(600))).statements[-1]
    assert (len([*innermost.ancestors()]), innermost.function, innermost.symbol) == (599, None, None)
