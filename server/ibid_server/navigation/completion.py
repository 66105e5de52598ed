"""Completes the word, the mention or the filter that is being typed."""

import heapq
import re
from collections.abc import Sequence
from datetime import date

from ibid_indexer.history import is_commit
from ibid_indexer.terms import Field, word_terms
from ibid_server.corpus.catalog import Labels
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.filters import known_values
from ibid_server.corpus.mentions import FOLDERS
from ibid_server.corpus.roles import Role, role_of
from ibid_server.navigation.outline import MINOR, fit, symbols_like
from ibid_server.query.filters import KEYS, quoted
from ibid_server.sources import Source
from ibid_server.types import Completion

MOST_ITEMS = 20
_LAST_WORD = re.compile(r"(?<!\w)\w{3,100}\Z")
_AGES = {"1d": "since yesterday", "1w": "the last week", "1m": "the last month", "1y": "the last year"}
_FILES = Labels(lambda file: [] if is_commit(file.path) else [file.path])


def completions(corpus: Corpus, word: str, sources: Sequence[Source]) -> list[Completion]:
    if word.startswith("@"):
        return _mentions(corpus, word[1:].strip('"'))
    sign = "-" * word.startswith("-")
    key, colon, typed = word.removeprefix(sign).partition(":")
    if not colon:
        return _choices({f"{sign}{one}:": meaning for one, meaning in KEYS.items()}, word)
    earlier = "" if typed.startswith('"') else typed[: typed.rfind(",") + 1]
    head = f"{sign}{key}:{earlier}"
    return _values(corpus, head, key, typed.removeprefix(earlier).strip('"').lower(), sources)


def with_last_word_finished(corpus: Corpus, text: str) -> str:
    """A last word that the workspace lacks goes on as it does in the likeliest symbol's name."""
    last = _LAST_WORD.search(text)
    if not last or all(len(corpus.snapshot.rows_with(Field.BODY, term)) for term in word_terms(last[0])):
        return text
    rest = re.compile(f"(?i:{re.escape(last[0])})([a-z]*)")
    found = (rest.search(symbol.definition.name) for symbol in symbols_like(corpus, last[0], MOST_ITEMS))
    return text + next((match[1] for match in found if match), "")


def _values(corpus: Corpus, head: str, key: str, typed: str, sources: Sequence[Source]) -> list[Completion]:
    if key == "path":
        return [_path_item(head, path) for _, path in _paths(corpus, typed)]
    if key in ("since", "until"):
        ages = _AGES | {str(date.today().year): "this year"}
        return _choices({head + age: meaning for age, meaning in ages.items()}, head + typed)
    values = [value for value in known_values(corpus.snapshot, key, sources) if typed in value.lower()]
    values.sort(key=lambda value: not value.lower().startswith(typed))
    return [Completion(head + quoted(value), "filter") for value in values[:MOST_ITEMS]]


def _choices(meanings: dict[str, str], typed: str) -> list[Completion]:
    return [Completion(text, "filter", says) for text, says in meanings.items() if text.startswith(typed)]


def _mentions(corpus: Corpus, typed: str) -> list[Completion]:
    ranked = [(misfit, _path_item("@", path)) for misfit, path in _paths(corpus, typed.lower())]
    for symbol in symbols_like(corpus, typed, MOST_ITEMS) if typed and "/" not in typed else ():
        name, path = symbol.definition.name.lower(), symbol.file.path
        misfit = fit(typed.lower().rpartition(".")[2], name) + MINOR * _is_minor(path)
        detail = f"{symbol.definition.kind} in {path}"
        ranked.append((misfit, Completion(f"@{quoted(symbol.qualified_name)}", "symbol", detail)))
    items: dict[str, Completion] = {}
    for _, item in sorted(ranked, key=lambda pair: pair[0]):
        items.setdefault(item.text, item)
    return list(items.values())[:MOST_ITEMS]


def _paths(corpus: Corpus, typed: str) -> list[tuple[float, str]]:
    """The best paths, each with its misfit."""
    typed = typed.replace("\\", "/").removeprefix("./")

    def fits(path: str) -> bool:
        return typed in path.lower() if typed else "/" not in path[:-1]

    def order(path: str) -> tuple[float, int, bool, str]:
        return _path_misfit(typed, path), path[:-1].count("/"), not path.endswith("/"), path

    folders = {path for path in FOLDERS.matching(corpus.snapshot, fits) if path.lower() != typed}
    found = heapq.nsmallest(MOST_ITEMS, map(order, folders | _FILES.matching(corpus.snapshot, fits)))
    return [(key[0], key[-1]) for key in found]


def _path_misfit(typed: str, path: str) -> float:
    """After a slash, what that folder holds directly comes first."""
    folder, _, name = typed.rpartition("/")
    home, _, last = path.lower().removesuffix("/").rpartition("/")
    if folder:
        return fit(name, last) + (0 if home == folder else 2 if home.endswith(folder) else 4)
    stem = last.partition(".")[0]
    return fit(name, stem if stem == name else last) + MINOR * (bool(home) and _is_minor(path))


def _is_minor(path: str) -> bool:
    return role_of(path) not in (Role.CODE, Role.NOTE)


def _path_item(head: str, path: str) -> Completion:
    return Completion(head + quoted(path), "folder" if path.endswith("/") else "file")
