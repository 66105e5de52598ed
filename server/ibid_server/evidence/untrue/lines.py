"""Holds the names, files and values that a change takes away against the docs."""

import re
from collections.abc import Collection, Sequence

from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.statements import FileStatements
from ibid_server.evidence.exact.facts import Item
from ibid_server.evidence.untrue.files import of_files
from ibid_server.evidence.untrue.names import of_names
from ibid_server.evidence.untrue.pages import tells_of_the_past
from ibid_server.evidence.untrue.values import of_values
from ibid_server.ranking.search import View

# A guide that shows one of these shows the reader's own.
_FOR_TOOLS = re.compile(
    r"^docs?/|(?:^|/)(?:\.(?!env)"
    r"|(?:setup\.(?:py|cfg)|pyproject\.toml|tox\.ini|Cargo\.toml|tsconfig\.json)$|eslint)"
)


def untrue_lines(
    view: View, before: Sequence[FileStatements], after: Sequence[FileStatements], removed: Collection[str]
) -> list[Item]:
    """`before` and `after` are the files that differ. A line that the change wrote is taken as meant."""
    old, new = ([file for file in side if _declares(file)] for side in (before, after))
    written = _prose_lines(after) - _prose_lines(before)
    gone = {file.file.path for file in before if not file.is_prose}.intersection(removed)
    found = [*of_names(view, old, new), *of_files(view, gone), *of_values(view, old, new)]
    kept = {
        (item.statement.file.file.path, item.line): item
        for item in reversed(found)
        if item.passage.text not in written and not tells_of_the_past(item.statement, item.line)
    }
    return [kept[place] for place in sorted(kept)]


def _declares(file: FileStatements) -> bool:
    return role_of_file(file.file) in (Role.CODE, Role.DATA) and not _FOR_TOOLS.search(file.file.path)


def _prose_lines(files: Sequence[FileStatements]) -> set[str]:
    return {line for file in files if file.is_prose for line in file.lines}
