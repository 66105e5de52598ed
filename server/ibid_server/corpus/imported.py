"""Which imported modules a question is about. One about how the workspace uses them is about none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ibid_indexer.terms import Field, terms
from ibid_indexer.types import File
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import imports_of, may_hold
from ibid_server.packages import manager_of
from ibid_server.query.parsing import Query
from ibid_server.query.words import STOP_WORDS, is_code_shaped

MOST_CHARS, MOST_FILES_READ = 400, 40
_NAME = re.compile(
    r"(?P<tick>`)?(?P<head>(?:@[\w.-]+/|[\w.-]+\.[a-z]+/(?:[\w.-]+/)*)?[^\W\d][\w-]*)(?P<rest>(?:(?:\.|::)\w+)*)"
)
_BEFORE_A_SUBJECT = re.compile(
    r"(?:\b(?:does|did|can|will|would|explain)|\bwhat is)(?P<article> the)? $", re.IGNORECASE
)
_CALLED_A_PACKAGE = re.compile(r"`? (?:library|package|crate|dependency)\b")
_AFTER_A_SUBJECT = re.compile(rf"`?['\u2019]s\b|{_CALLED_A_PACKAGE.pattern}")
_WITHIN = re.compile(r"\b(?:in|inside) $", re.IGNORECASE)
_ABOUT_USES = re.compile(
    r"\b(?:(?:who|what|which \w+) (?:calls?|uses?|imports?)|callers?|usages?|(?:used|called|imported)\W*$"
    r"|where\b(?!.*\b(?:does|defined|implemented)\b))",
    re.IGNORECASE,
)
_OURS = re.compile(
    r"\b(?:we|our|my|here|this (?:project|repo\w*|code\w*|app|file|function))\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Imported:
    module: str
    importer: File | None
    """None if the workspace never mentions it, as with a dependency of a dependency."""
    is_whole_subject: bool
    """Whether the question asks nothing of the workspace."""


def imported_subjects(corpus: Corpus, query: Query) -> list[Imported]:
    """A follow-up keeps the subject of the question before it, unless it turns to the workspace."""
    if query.frames or _mentions_a_file(query) or _ABOUT_USES.search(query.text[:MOST_CHARS]):
        return []
    found = list(_subjects(corpus, query.text))
    return found or ([] if _OURS.search(query.text) else list(_subjects(corpus, query.background)))


def _mentions_a_file(query: Query) -> bool:
    """`@scope/name` may be a package of npm's."""
    return any(not re.fullmatch(r"[\w-]+/[\w-]+", mention) for mention in query.mentions)


def _subjects(corpus: Corpus, text: str) -> Iterator[Imported]:
    names = [one for one in _NAME.finditer(text[:MOST_CHARS]) if one["head"].lower() not in STOP_WORDS]
    own = [one for one in names if (_is_subject(one) or _is_code(one)) and _is_own(corpus, one)]
    is_ours = bool(own or _OURS.search(text))
    for name in (one for one in names if one not in own):
        is_named = bool(name["tick"] or name["rest"] or _WITHIN.search(text, 0, name.start()))
        if _is_subject(name) or (is_named and not is_ours):
            for module, importer in _imports_called(corpus, name):
                yield Imported(module, importer, _is_subject(name) and not is_ours)
                break


def _is_code(name: re.Match[str]) -> bool:
    return bool(name["tick"] or name["rest"] or is_code_shaped(name["head"]))


def _is_subject(name: re.Match[str]) -> bool:
    """With an article, a plain word such as "the cache" names no package."""
    before = _BEFORE_A_SUBJECT.search(name.string, 0, name.start())
    if before and (not before["article"] or _is_code(name)):
        return True
    is_alone = name.string.strip("`?() \n") == name["head"] + name["rest"]
    return is_alone or bool(_AFTER_A_SUBJECT.match(name.string, name.end()))


def _is_own(corpus: Corpus, name: re.Match[str]) -> bool:
    """`const axios = require("axios")` may count as a definition, so an import decides first."""
    if corpus.files_named(name["head"] + name["rest"]):
        return True
    is_defined = len(corpus.snapshot.rows_with(Field.DEFINES, name["head"])) > 0
    return is_defined and not any(_imports_called(corpus, name))


def _imports_called(corpus: Corpus, name: re.Match[str]) -> Iterator[tuple[str, File | None]]:
    """The modules from outside the workspace that a name stands for, each with a file that imports it."""
    snapshot, head = corpus.snapshot, name["head"]
    rows = min((snapshot.rows_with(Field.BODY, term) for term in terms(head)), key=len, default=None)
    numbers = [] if rows is None else np.unique(snapshot.file_numbers[rows]).tolist()
    code = [number for number in numbers if manager_of(snapshot.files[number].language)]
    if not code and (name["tick"] or name["rest"] or _CALLED_A_PACKAGE.match(name.string, name.end())):
        yield head + name["rest"], None
    for number in code[:MOST_FILES_READ]:
        for module in _modules_called(corpus, number, name):
            if not module.startswith("/") and not _is_own_module(corpus, module):
                yield module, snapshot.files[number]


def _modules_called(corpus: Corpus, number: int, name: re.Match[str]) -> Iterator[str]:
    head, language = name["head"], corpus.snapshot.files[number].language
    whole = re.compile(rf"{re.escape(head).replace(re.escape('-'), '[-_]')}(?:$|[./:])", re.IGNORECASE)
    may_be_a_member = _is_code(name) or head[0].isupper()
    for local, one in imports_of(corpus, number).items():
        is_its_name = local == head if one.name else local.lower() == head.lower()
        if whole.match(one.module) or (is_its_name and (may_be_a_member or not one.name)):
            yield f"{one.module}.{one.name}" if one.name and language == "python" else one.module
    # Rust needs no `use` for a crate.
    if language == "rust" and f"{(crate := head.lower().replace('-', '_'))}::" in "".join(
        corpus.snapshot.lines(number)
    ):
        yield crate


def _is_own_module(corpus: Corpus, module: str) -> bool:
    """A project is often installed in its own environment."""
    top = module.partition(".")[0]
    numbers = [*corpus.files_named(f"{top}/__init__.py"), *corpus.files_named(f"{top}.py")]
    return any(may_hold(corpus, top, corpus.snapshot.files[number]) for number in numbers)
