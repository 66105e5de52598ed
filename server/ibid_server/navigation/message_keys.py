"""Leads from a message to the key under which the code knows it, and from a key to its messages."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ibid_indexer.store.segment import Mask
from ibid_indexer.terms import word_parts, words
from ibid_indexer.types import File
from ibid_server.corpus.catalog import column
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.graph import holder
from ibid_server.corpus.lexing import HIDDEN, code_lines
from ibid_server.navigation.occurrences import Occurrence, Wanted, likely_rows, occurrences
from ibid_server.navigation.references import role_in

MOST_LINES_READ = 40
MOST_NESTED = 300
LONGEST_CONSTANT = 6
_TRANSLATIONS = re.compile(r"(^|/)(locales?|i18n|l10n|langs?|translations?)[/.]", re.IGNORECASE)
_KEY = re.compile(r"""\s*(?:<\w+ name="([^"]+)"|(?:"([^"]+)"|'([^']+)'|([\w.-]+))\s*(?:=>|[:=]))""")
# As in `DENIED = _("No entry")`. A list or a table that holds the message is no name for it.
_ONE_STRING = re.compile(rf'[^"=]*=\s*+(?:[\w. !:]*+\(\s*+)*+(?:"{HIDDEN}*"[\s+]*+)++[\s);]*')
_GETTEXT_STRING = re.compile(r'"(.+)"')


def _is_catalog(file: File) -> bool:
    role = role_in(file)
    return role == "config" or (role is None and bool(_TRANSLATIONS.search(file.path)))


_catalogs = column(_is_catalog, np.bool_)


def catalog_rows(corpus: Corpus) -> Mask:
    """Those of the files that give values their keys."""
    return np.asarray(_catalogs(corpus.snapshot)[corpus.snapshot.file_numbers] & corpus.snapshot.live)


def keys_of(corpus: Corpus, messages: Sequence[Occurrence]) -> list[Wanted]:
    """`messages` are lines that hold one. Only where it is the value of some key does a line count."""
    in_catalog = catalog_rows(corpus)
    likeliest = sorted(messages, key=lambda one: not in_catalog[one.row])[:MOST_LINES_READ]
    keys = (key_at(corpus, one.row, one.line) for one in likeliest if _is_a_value(one))
    return list(dict.fromkeys(filter(None, keys)))


def key_at(corpus: Corpus, row: int, line: int) -> Wanted | None:
    file, number = corpus.snapshot.file(row), int(corpus.snapshot.file_numbers[row])
    if file.path.endswith((".po", ".pot")):
        return _message_id(corpus.snapshot.lines(number)[:line])
    if _is_catalog(file):
        keys = map(Wanted.of, _possible_keys(_key_path(corpus.snapshot.lines(number)[:line])))
        return next((key for key in keys if _is_used(corpus, key)), None)
    return None if role_in(file) else _constant(corpus, row, line)


def nested_entries(corpus: Corpus, key: str, searched: Mask) -> list[Occurrence]:
    """The lines of `errors.login`, where a catalog has `login` below `errors`."""
    owner, _, leaf = key.rpartition(".")
    if not (owner and leaf):
        return []
    snapshot, rows = corpus.snapshot, searched & catalog_rows(corpus) & likely_rows(corpus, leaf)
    return [
        one
        for one in occurrences(corpus, Wanted.of(leaf), rows)[:MOST_NESTED]
        if _KEY.match(one.found.string)
        and ".".join(["", *_key_path(snapshot.lines(snapshot.file_numbers[one.row])[: one.line])]).endswith(
            f".{key}"
        )
    ]


def is_distinctive(name: str) -> bool:
    """A single word, such as `title`, stands for too many things to be followed unasked."""
    return sum(len(word_parts(word)) for word in words(name)) > 1


def _is_a_value(one: Occurrence) -> bool:
    key = _KEY.match(one.found.string)
    return key is None or key.end() <= one.found.start()


def _key_path(lines: Sequence[str]) -> list[str]:
    """The keys that the last line stands under, by indentation, outermost first."""
    path, depth = list[str](), len(lines[-1]) + 1
    for line in filter(str.strip, reversed(lines)):
        if (indent := len(line) - len(line.lstrip())) < depth:
            depth = indent
            path[:0] = ["".join(key.groups(""))] if (key := _KEY.match(line)) else []
    return path


def _possible_keys(path: list[str]) -> Iterator[str]:
    """The code may leave out the first parts, such as a language, and the last, such as `one` or `other`."""
    for parts in (path, path[:-1]):
        yield from filter(is_distinctive, (".".join(parts[start:]) for start in range(len(parts))))


def _is_used(corpus: Corpus, key: Wanted) -> bool:
    return bool(occurrences(corpus, key, likely_rows(corpus, key.text) & ~catalog_rows(corpus)))


def _message_id(lines: Sequence[str]) -> Wanted | None:
    """The longest piece of the entry's `msgid`, since the code may wrap it at other places."""
    starts = [number for number, line in enumerate(lines) if line.startswith("msgid ")]
    entry = "\n".join(lines[starts[-1] :]) if starts else ""
    pieces = _GETTEXT_STRING.findall(re.split("\nmsg", entry)[0])
    longest = max(pieces, key=len, default="").removesuffix(r"\n").replace(r"\"", '"').strip()
    return Wanted.quoted(longest) if " " in longest else Wanted.of(longest) if longest else None


def _constant(corpus: Corpus, row: int, line: int) -> Wanted | None:
    if (around := holder(corpus, row, line)) is None:
        return None
    one = around.definition
    is_value = one.kind == "constant" or (one.kind in ("variable", "field") and is_distinctive(one.name))
    if not is_value or one.end_line - one.line >= LONGEST_CONSTANT:
        return None
    lines = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[row]))[one.line - 1 : one.end_line]
    code, _ = code_lines("\n".join(lines), corpus.snapshot.file(row).language)
    return Wanted.of(one.name) if _ONE_STRING.fullmatch("".join(code)) else None
