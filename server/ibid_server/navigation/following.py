"""Follows a name or a message to the other forms that it takes across files."""

import re
from collections.abc import Callable, Sequence

from ibid_indexer.store.segment import Mask
from ibid_server.corpus.corpus import Corpus
from ibid_server.navigation.message_keys import keys_of, nested_entries
from ibid_server.navigation.occurrences import Occurrence, Wanted, likely_rows, occurrences
from ibid_server.navigation.references import defines

MOST_FORMS = 12
MOST_DEFINITIONS = 10
# As in Go's `db:"no_h2"`, Django's `db_column="no_h2"` and Java's `@Column(name = "no_h2")`.
_RENAMED = re.compile(
    r"(?:\b(?:db|json|yaml|toml|xml|form|env|(?:db_)?column|rename|alias)\s?[:=]"
    r"|(?:Column|JsonProperty(?:Name)?|SerializedName)\((?:name ?=)?)\s?[\"']([A-Za-z_][\w-]*)"
)


def followed(
    corpus: Corpus, wanted: Wanted, searched: Mask, rows_for: Callable[[Wanted], Mask]
) -> list[Occurrence]:
    """`rows_for` says where to look for each form. A link of the chain may lie outside what is searched."""
    spelled = wanted.in_any_spelling()
    own = occurrences(corpus, spelled, rows_for(wanted))
    forms = [*_other_names(corpus, own), *keys_of(corpus, _as_messages(wanted, own))][:MOST_FORMS]
    found = [one for one in own if searched[one.row]]
    for form in forms:
        found += occurrences(corpus, form, searched & rows_for(form))
    for key in (wanted, *forms):
        found += nested_entries(corpus, key.text, searched) if key.is_name else []
    return list({(one.row, one.line): one for one in reversed(found)}.values())[::-1]


def followed_quickly(corpus: Corpus, wanted: Wanted, searched: Mask) -> list[Occurrence]:
    return followed(corpus, wanted, searched, lambda form: likely_rows(corpus, form.text))


def _as_messages(wanted: Wanted, own: Sequence[Occurrence]) -> list[Occurrence]:
    """A name is a message only where it is all that a string holds."""
    whole = re.compile(rf"""["'>]{re.escape(wanted.text)}["'<]|: {re.escape(wanted.text)}$""")
    return [one for one in own if not wanted.is_name or whole.search(one.found.string)]


def _other_names(corpus: Corpus, own: Sequence[Occurrence]) -> list[Wanted]:
    """What a field is called in a table, a form or a file, by its definition or the annotation above."""
    names: list[str] = []
    for one in [one for one in own if defines(corpus, one)][:MOST_DEFINITIONS]:
        for field in corpus.snapshot.definitions(one.row, one.found[0]):
            if field.kind in ("field", "property") and field.line == one.line:
                lines = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[one.row]))
                names += _RENAMED.findall("\n".join(lines[field.start_line - 1 : field.end_line]))
    return [Wanted.of(name) for name in dict.fromkeys(names)]
