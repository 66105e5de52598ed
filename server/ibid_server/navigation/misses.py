"""Says what a query did not find, and how many of its matches the hits leave out."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice

import numpy as np

from ibid_indexer.store.segment import Mask
from ibid_indexer.terms import Field, word_terms, words
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.vocabulary import commit_files
from ibid_server.markdown import code_span, counted, joined
from ibid_server.navigation.nearest import nearest
from ibid_server.navigation.occurrences import Occurrence, Wanted, likely_rows, occurrences, rows_with_all
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query
from ibid_server.query.words import STOP_WORDS, grammar_words, is_code_shaped

MOST_NAMED = 3
MOST_LOOKED_FOR = 12
LONGEST_SHOWN = 80
LONGEST_WANTED = 1000
_WORDED = (Field.BODY, Field.TITLE, Field.CONTEXT, Field.PATH)
_ONE_THING = re.compile(r"""\S+|"[^"\n]+"|'[^'\n]+'|“[^”\n]+”""")


def exact_matches(corpus: Corpus, query: Query, searched: Mask) -> list[Occurrence]:
    """Those of a query that is one name or one quoted text."""
    if not is_one_thing(query.text) or query.mentions or any(map(corpus.files_named, query.paths)):
        return []
    return occurrences(corpus, Wanted.of(query.text), file_rows(corpus, searched))


def misses(
    corpus: Corpus, query: Query, searched: Mask, shown: Sequence[Passage], exact: Sequence[Occurrence]
) -> list[str]:
    if not searched.any():  # The filters have a notice of their own.
        return []
    if exact:
        return list(_lines_not_shown(corpus, Wanted.of(query.text), exact, shown))
    absent = list(
        islice((one for one in _spelled_out(corpus, query) if _lacks(corpus, one, searched)), MOST_NAMED)
    )
    said = [absence(corpus, one, searched, bool(query.filters)) for one in absent]
    said += _unknown_words(corpus, query, searched, absent, bool(shown))
    if not shown:
        return said or ["Nothing matches. Try other words; `ibid status` lists the skipped files."]
    return said or list(_not_shown(corpus, query, searched, shown))


def absence(corpus: Corpus, wanted: Wanted, searched: Mask, is_filtered: bool) -> str:
    where = " within the filters" if is_filtered else ""
    return f"Nothing{where} matches {shown_as_code(wanted.text)}.{_suggestion(corpus, wanted, searched)}"


def is_one_thing(text: str) -> bool:
    """A name, or a quoted text."""
    return len(text) <= LONGEST_WANTED and bool(_ONE_THING.fullmatch(text))


def file_rows(corpus: Corpus, searched: Mask) -> Mask:
    """Without commits, unless there is nothing else."""
    files = searched & ~commit_files(corpus)[corpus.snapshot.file_numbers]
    return files if files.any() else searched


def shown_as_code(text: str) -> str:
    return code_span(text[:LONGEST_SHOWN] + "…" * (len(text) > LONGEST_SHOWN))


def _suggestion(corpus: Corpus, wanted: Wanted, searched: Mask) -> str:
    close = nearest(corpus, wanted, searched)
    return f" Did you mean {shown_as_code(close)}?" if close else ""


def _spelled_out(corpus: Corpus, query: Query) -> list[Wanted]:
    """The quoted texts and identifiers. Those of a stack trace are mostly some library's."""
    if query.frames:
        return []
    text, quoted = _without_places(corpus, query), " ".join(query.phrases)
    marked = {word for code in re.findall("`([^`]+)`", text) for word in words(code)}
    names = [w for w in dict.fromkeys(words(text)) if (is_code_shaped(w) or w in marked) and w not in quoted]
    wanted = [*map(Wanted.quoted, query.phrases), *map(Wanted.of, names)]
    return [one for one in wanted if len(one.text) <= LONGEST_WANTED][:MOST_LOOKED_FOR]


def _without_places(corpus: Corpus, query: Query) -> str:
    places = [*query.mentions, *filter(corpus.files_named, query.paths)]
    return reduce(lambda text, place: text.replace(place, " "), places, query.text)


def _lacks(corpus: Corpus, wanted: Wanted, searched: Mask) -> bool:
    if wanted.is_name and _has_term(corpus, wanted.text, searched, [Field.PATH]):
        return False
    likeliest = np.flatnonzero(searched & likely_rows(corpus, wanted.text))[:MOST_LOOKED_FOR].tolist()
    if any(map(wanted.is_in, map(corpus.snapshot.text, likeliest))):
        return False
    return not occurrences(corpus, wanted, searched)


def _has_term(corpus: Corpus, word: str, searched: Mask, fields: Sequence[Field]) -> bool:
    rows = (corpus.snapshot.rows_with(field, term) for field in fields for term in word_terms(word)[-1:])
    return any(searched[some[:1]].any() or searched[some].any() for some in rows)


def _unknown_words(
    corpus: Corpus, query: Query, searched: Mask, absent: Sequence[Wanted], has_hits: bool
) -> Iterator[str]:
    """Any question has a word or two that the files lack, so they are named when they are half of it."""
    if query.period or query.frames or query.intent & (Intent.OVERVIEW | Intent.RECENT_CHANGES):
        return
    plain = (
        STOP_WORDS | grammar_words(query.language) | {w.lower() for one in absent for w in words(one.text)}
    )
    asked = [
        word for word in dict.fromkeys(words(_without_places(corpus, query))) if word.lower() not in plain
    ]
    unknown = [word for word in asked if not _has_term(corpus, word, searched, _WORDED)]
    if len(unknown) == len(asked) == 1:
        yield absence(corpus, Wanted.of(unknown[0]), searched, bool(query.filters))
    elif unknown and 2 * len(unknown) >= len(asked):
        yield f"Nothing matches {joined(list(map(shown_as_code, unknown)), MOST_NAMED + 1)}."
    if has_hits and (unknown or absent) and unknown == asked and not query.mentions:
        yield "The passages are only the nearest."


def _lines_not_shown(
    corpus: Corpus, wanted: Wanted, exact: Sequence[Occurrence], shown: Sequence[Passage]
) -> Iterator[str]:
    seen = {(row, line) for passage in shown for row in passage.rows_in(corpus) for line in passage.numbers}
    if (count := sum((one.row, one.line) in seen for one in exact)) < len(exact):
        share = f"{count:,} of the {counted(len(exact), 'line')}"
        yield f"Shown: {share} with {shown_as_code(wanted.text)}. `ibid refs` lists them all."


def _not_shown(corpus: Corpus, query: Query, searched: Mask, shown: Sequence[Passage]) -> Iterator[str]:
    matching = _with_every_term(corpus, query) & searched
    for passage in shown:
        matching[passage.rows_in(corpus)] = False
    if count := int(matching.sum()):
        what = f"{counted(count, 'more passage')} with every word" if query.terms else f"{count:,} more"
        yield f"Not shown: {what}. Narrow the search, or raise its limit."


def _with_every_term(corpus: Corpus, query: Query) -> Mask:
    """Without terms, as when filters alone are given, each file's first row."""
    snapshot, matching = corpus.snapshot, np.zeros(len(corpus.snapshot), np.bool_)
    matching[rows_with_all(corpus, query.terms) if query.terms else snapshot.file_starts] = True
    return matching
