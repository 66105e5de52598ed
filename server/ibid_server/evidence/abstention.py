"""Decides, before any model is asked, whether the workspace holds an answer."""

from collections.abc import Sequence

import numpy as np

from ibid_indexer.terms import Field
from ibid_server.corpus.mentions import mentioned
from ibid_server.corpus.roles import Role
from ibid_server.corpus.vocabulary import Vocabulary, commit_files
from ibid_server.evidence.missing_symbols import is_called_a_symbol, missing_symbols
from ibid_server.evidence.topics import Topic, coverage, topics_of
from ibid_server.markdown import code_span
from ibid_server.query.filters import as_written
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query
from ibid_server.ranking.scoring import Ranked
from ibid_server.ranking.search import View

HITS_CONSIDERED = 5
LEAST_COVERAGE = 0.5
LEAST_COVERAGE_IN_NOTES = 0.58
WORDS_THAT_SUFFICE = 3
NEAR_IN_MEANING = 0.42
FAR_IN_MEANING = 0.33


def reason_to_abstain(view: View, query: Query, ranked: Sequence[Ranked]) -> str | None:
    """The text of the abstention, in Markdown, or None when there is enough to answer from."""
    corpus, vocabulary = view.corpus, Vocabulary(view.corpus, commits=Intent.PAST in query.intent)
    paths = [*query.paths, *(path for path, _ in query.frames)]
    is_news = Intent.RECENT_CHANGES in query.intent and any(hit.is_pointed_at for hit in ranked[:1])
    is_whole = Intent.OVERVIEW in query.intent
    if ranked and (is_whole or is_news or mentioned(corpus, query) or any(map(corpus.files_named, paths))):
        return None
    if missing := missing_symbols(vocabulary, query):
        return _no_such_symbol(view, vocabulary, missing)
    topics = topics_of(corpus, query)
    if ranked and (not topics or _is_answered(view, query, topics, ranked[:HITS_CONSIDERED])):
        return None
    return _nothing_found(view, topics, as_written(query.filters))


def _is_answered(view: View, query: Query, topics: list[Topic], hits: Sequence[Ranked]) -> bool:
    corpus = view.corpus
    if 2 * sum(t.weight for t in topics if t.is_foreign) > sum(t.weight for t in topics):
        return False
    covered = max(coverage(topics, hit.row) for hit in hits)
    held = max(sum(hit.row in topic.rows for topic in topics) for hit in hits)
    meaning = max(hit.similarity for hit in hits)
    if len(topics) > WORDS_THAT_SUFFICE and not (corpus.roles[view.searched] == Role.CODE).any():
        # Prose answers in the words of the question. Code seldom does.
        return covered >= LEAST_COVERAGE_IN_NOTES
    if _names_a_definition(view, query) or held >= WORDS_THAT_SUFFICE or meaning >= NEAR_IN_MEANING:
        return True
    is_far = 0 < meaning < FAR_IN_MEANING and corpus.snapshot.embedded.sum() == corpus.chunk_count
    return held == len(topics) if is_far else covered >= LEAST_COVERAGE


def _names_a_definition(view: View, query: Query) -> bool:
    named = (name for name in query.names if name.certainty == 1 or is_called_a_symbol(name, query))
    found = (view.corpus.snapshot.rows_with(Field.DEFINES, name.text) for name in named)
    return any(view.searched[rows].any() for rows in found)


def _no_such_symbol(view: View, vocabulary: Vocabulary, names: list[str]) -> str:
    text = f"There is no {_either(names[:3])} in this workspace ({_files(view)} searched)."
    closest = vocabulary.closest_names(names[0])
    return f"{text} Did you mean {_either(closest)}?" if closest else text


def _nothing_found(view: View, topics: list[Topic], filters: Sequence[str]) -> str:
    wanted = ", ".join(code_span(topic.word) for topic in topics[:8]) or "its words"
    unknown = [topic.word for topic in topics if not topic.rows]
    scope = f"within {code_span(' '.join(filters))}" if filters else "in this workspace"
    return (
        f"Nothing {scope} answers that. {_files(view)} searched for {wanted}"
        f"{', and by meaning' if view.has_vectors else ''}. "
        + (f"No file mentions {_either(unknown[:4])}. " if unknown else "")
        + ("Try other words, or drop a filter." if filters else "Try other words, or name a symbol.")
    )


def _files(view: View) -> str:
    snapshot = view.corpus.snapshot
    numbers = np.unique(snapshot.file_numbers[view.searched])
    commits = int(commit_files(view.corpus)[numbers].sum())
    counts = {"file": len(numbers) - commits, "commit": commits}
    return " and ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n) or "0 files"


def _either(names: Sequence[str]) -> str:
    return " or ".join(map(code_span, names))
