"""The symbols that a question names and the workspace lacks."""

import re

from ibid_indexer.terms import Field
from ibid_server.corpus.symbols import USES
from ibid_server.corpus.vocabulary import Vocabulary
from ibid_server.corpus.word_forms import forms_of
from ibid_server.query import english
from ibid_server.query.parsing import Name, Query
from ibid_server.query.words import is_code_shaped

MOST_ROWS_READ = 200
_SYMBOL_FIELDS = (Field.DEFINES, *USES)
_KINDS = "class|struct|function|method|trait|interface|enum|macro"


def missing_symbols(vocabulary: Vocabulary, query: Query) -> list[str]:
    """One unknown name among known ones may be the asker's own, unless it is said to be of this workspace."""
    named = [
        name
        for name in query.names
        if english.stem(name.text) and (name.certainty == 1 or is_called_a_symbol(name, query))
    ]
    missing = [name for name in named if not _exists(vocabulary, name, query)]
    if len(missing) < len(named):
        missing = [
            name for name in missing if is_called_a_symbol(name, query) or _has_owner(vocabulary, name)
        ]
    return [name.text for name in missing]


def is_called_a_symbol(name: Name, query: Query) -> bool:
    """As in "the Cart class" or "the total() method", but not "the HTTP method" or "the test class"."""
    is_spelled_so = name.certainty == 1 or (name.text[0].isupper() and not name.text.isupper())
    pattern = rf"\b[Tt]he `?{re.escape(name.text)}(?:\(\))?`? (?:{_KINDS})\b"
    return is_spelled_so and bool(re.search(pattern, query.text))


def _has_owner(vocabulary: Vocabulary, name: Name) -> bool:
    is_a_file = len(name.text) <= 4 and not is_code_shaped(name.text)
    return not is_a_file and len(vocabulary.corpus.snapshot.rows_with(Field.DEFINES, name.qualifier)) > 0


def _exists(vocabulary: Vocabulary, name: Name, query: Query) -> bool:
    snapshot = vocabulary.corpus.snapshot
    if any(len(snapshot.rows_with(field, name.text)) for field in _SYMBOL_FIELDS):
        return True
    if not is_called_a_symbol(name, query) or is_code_shaped(name.text):
        return vocabulary.mentions(name.text) or english.stem(name.text) in forms_of(vocabulary.corpus, query)
    # The stem of a plain word is everywhere, so here its spelling has to be.
    rows = vocabulary.rows_with(name.text)
    spelled = re.compile(rf"\b{re.escape(name.text)}" + (r"\b" if name.text[0].isupper() else r"\s*[(`]"))
    return len(rows) > MOST_ROWS_READ or any(spelled.search(snapshot.chunk(row).text) for row in rows)
