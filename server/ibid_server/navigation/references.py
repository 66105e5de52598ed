"""What each line that holds a name does with it, and the order in which such lines are listed."""

import re
from collections.abc import Sequence
from functools import cache
from typing import get_args

from ibid_indexer.chunking.languages import GRAMMARS
from ibid_indexer.terms import Field
from ibid_indexer.types import File
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.lexing import HIDDEN, running_lines
from ibid_server.corpus.roles import PROSE_ROLES, Role, is_prose, role_of
from ibid_server.corpus.spans import span
from ibid_server.corpus.uses import Usage, usage_on_line
from ibid_server.navigation.occurrences import Occurrence
from ibid_server.types import Reference, ReferenceRole

_ORDER = {role: place for place, role in enumerate(get_args(ReferenceRole))}
_ROLES: dict[Usage, ReferenceRole] = {Usage.DEFINE: "definition", Usage.CALL: "call", Usage.WRITE: "write"}
_TEMPLATE = re.compile(
    r"\.(html?|xhtml|gohtml|te?mpl|tpl|jinja2?|j2|njk|erb|haml|slim|hbs|mustache|twig|liquid|ejs|pug|jsp"
    r"|cshtml|razor|blade\.php)$",
    re.IGNORECASE,
)
_CONFIG = re.compile(
    r"\.(json[c5l]?|ya?ml|toml|ini|cfg|conf|env|properties|xml|plist|csv|tsv|pot?|strings|resx|arb|xlf|ftl|mod)$"
    r"|(^|/)(\.[^/]*|(docker|container|make)file|requirements[^/]*\.txt)$",
    re.IGNORECASE,
)


def listed(corpus: Corpus, found: Sequence[Occurrence], limit: int | None) -> list[Reference]:
    """By role, then by path and line."""
    snapshot, rows = corpus.snapshot, [one.row for one in found]
    files = [snapshot.files[number] for number in snapshot.file_numbers[rows].tolist()]
    roles = _roles(corpus, found, files)

    def order(place: int) -> tuple[int, str, str, int]:
        return _ORDER[roles[place]], files[place].source, files[place].path, found[place].line

    in_file = cache(lambda file: vars(span(file, 1, 1)))

    def reference(file: File, one: Occurrence, role: ReferenceRole) -> Reference:
        lines = {"start_line": one.line, "end_line": one.line}
        place = vars(span(file, one.line, one.line)) if file.metadata.pages else in_file(file) | lines
        return Reference(**place, text=one.found.string, role=role, column=one.found.start() + 1)

    kept = sorted(range(len(found)), key=order)[:limit]
    return [reference(files[place], found[place], roles[place]) for place in kept]


def role_in(file: File) -> ReferenceRole | None:
    """The role of all the lines of a file that is not main code."""
    return "doc" if file.language == "webpage" else _role_by_path(file.path, file.language, is_prose(file))


def defines(corpus: Corpus, one: Occurrence) -> bool:
    return any(it.line == one.line for it in corpus.snapshot.definitions(one.row, one.found[0]))


def _role_by_path(path: str, language: str, is_note: bool) -> ReferenceRole | None:
    if role_of(path) is Role.TEST:
        return "test"
    if _TEMPLATE.search(path) or ("/templates/" in f"/{path}" and language not in GRAMMARS):
        return "template"
    if _CONFIG.search(path):
        return "config"
    return "doc" if is_note or role_of(path) in PROSE_ROLES else None


def _roles(corpus: Corpus, found: Sequence[Occurrence], files: Sequence[File]) -> list[ReferenceRole]:
    """A test's own definition of the name counts as one only if the main code has none."""
    whole_file = cache(role_in)
    defining = cache(lambda name: set(corpus.snapshot.rows_with(Field.DEFINES, name).tolist()))

    def is_definition(one: Occurrence) -> bool:
        return one.row in defining(one.found[0]) and defines(corpus, one)

    @cache
    def lexed(row: int, language: str) -> dict[int, str]:
        """Only the chunk, since whole files would take longer than the search."""
        lines = running_lines(corpus.snapshot.text(row), language)
        return dict(enumerate(lines, int(corpus.snapshot.start_lines[row])))

    def in_code(one: Occurrence, language: str) -> ReferenceRole:
        if is_definition(one):
            return "definition"
        return _role_in_code(one, lexed(one.row, language).get(one.line, ""), language)

    roles = [whole_file(file) or in_code(one, file.language) for one, file in zip(found, files, strict=True)]
    if "definition" in roles:
        return roles
    return ["definition" if is_definition(one) else role for one, role in zip(found, roles, strict=True)]


def _role_in_code(one: Occurrence, code: str, language: str) -> ReferenceRole:
    """`code` is the line with its comments blank and its strings hidden."""
    line, (start, end) = one.found.string, one.found.span()
    if len(code) == len(line) and not code[start:end].strip():
        return "doc"
    if HIDDEN in code[start - 1 : start] + code[end : end + 1]:
        return "use"
    return _ROLES.get(usage_on_line(line, start, end, language), "use")
