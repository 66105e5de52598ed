"""Decides, before any model is asked, whether the lines that were found answer the question."""

import math
from collections.abc import Sequence

import numpy as np

from ibid_indexer.terms import terms
from ibid_server.corpus.mentions import mentioned
from ibid_server.corpus.roles import PROSE_ROLES
from ibid_server.corpus.vocabulary import Vocabulary, commit_files
from ibid_server.evidence.cues import Cues, words_quoted
from ibid_server.evidence.missing_symbols import missing_symbols
from ibid_server.evidence.pool import Pool
from ibid_server.evidence.topics import Topic, coverage, topics_of
from ibid_server.evidence.weighing import WEIGHTS, Likelihoods, likelihood
from ibid_server.markdown import code_span, counted, escaped
from ibid_server.query import english
from ibid_server.query.filters import as_written
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query
from ibid_server.query.words import grammar_words
from ibid_server.ranking.scoring import Ranked
from ibid_server.ranking.search import View

LEAST_CHANCE = 0.45
STATEMENTS_CONSIDERED, HITS_CONSIDERED = 12, 5
# Prose answers in the words of the question. Of a short one it needs less, since one word may be a synonym.
LEAST_COVERAGE, LEAST_COVERAGE_OF_FEW, FEW_TOPICS = 0.58, 0.5, 3
NEAR_IN_MEANING = 0.42
VAGUE_COVERAGE = 0.65


def reason_to_abstain(pool: Pool, code: Likelihoods, hits: Sequence[Ranked]) -> str | None:
    """The text of the abstention, in Markdown, or None when there is enough to answer from."""
    view, corpus, query = pool.view, pool.corpus, pool.query
    is_news = Intent.RECENT_CHANGES in query.intent or query.asks_only_when
    is_pointed = Intent.OVERVIEW in query.intent or (is_news and any(hit.is_pointed_at for hit in hits[:1]))
    if hits and (is_pointed or mentioned(corpus, query) or any(map(corpus.files_named, query.paths))):
        return None
    likeliest = sorted(code, key=code.__getitem__, reverse=True)[:STATEMENTS_CONSIDERED]
    if any(words_quoted(one, query) > 1 for one in likeliest):
        return None
    vocabulary = Vocabulary(corpus, commits=Intent.PAST in query.intent)
    if missing := missing_symbols(vocabulary, query):
        return _no_such_symbol(view, vocabulary, missing)
    topics = topics_of(corpus, query)
    is_about_elsewhere = 2 * sum(t.weight for t in topics if t.is_foreign) > sum(t.weight for t in topics)
    if hits and not is_about_elsewhere and (not topics or _prose_answers(pool, topics, hits)):
        return None
    cues = answer_cues(pool, code, topics) if code and not is_about_elsewhere else None
    if cues and (cues["best_coverage"] == 1 or likelihood(WEIGHTS["answered"], cues) >= LEAST_CHANCE):
        return None
    return _nothing_found(view, query, topics)


def is_vague(pool: Pool, code: Likelihoods, everything: Likelihoods) -> bool:
    """Whether other words would help. Prose is written in the asker's words already."""
    query, best = pool.query, max(everything, key=everything.__getitem__, default=None)
    if (
        best is None
        or not code
        or query.mentions
        or query.paths
        or any(n.certainty == 1 for n in query.names)
    ):
        return False
    topics = topics_of(pool.corpus, query)
    rows = [
        pool.rows[one] for one in sorted(code, key=code.__getitem__, reverse=True)[:STATEMENTS_CONSIDERED]
    ]
    rows += [pool.corpus.row_at(best.file.number, best.start)]
    return len(topics) > FEW_TOPICS and max(coverage(topics, row) for row in rows) < VAGUE_COVERAGE


def answer_cues(pool: Pool, code: Likelihoods, topics: Sequence[Topic]) -> Cues:
    """A feature that does not exist is asked about in the code's own terms, but for the telling one.

    Someone who does not know the terms matches the code as badly, but evenly, and in everyday words.
    """
    corpus, query = pool.corpus, pool.query
    best = sorted(code, key=code.__getitem__, reverse=True)[:STATEMENTS_CONSIDERED]
    rows = {pool.rows[one] for one in best}
    is_main = pool.search.view.searched & np.isin(corpus.roles, list(pool.wanted_roles))
    telling = [topic for topic in topics if topic.word.lower() not in grammar_words("english")]
    unknown = [topic for topic in telling if not is_main[list(topic.rows)].any()]
    return {
        "best_likelihood": math.log(code[best[0]]),
        "best_coverage": max((coverage(topics, row) for row in rows if topics), default=1),
        "meaning": max(float(pool.search.cosines[row]) for row in rows)
        if pool.view.has_vectors
        else NEAR_IN_MEANING,
        "unknown_word": bool(unknown),
        "unknown_proper_name": any(not topic.word[1:].islower() or topic.is_foreign for topic in unknown),
        "in_the_code_s_terms": sum(is_main[list(t.titled_rows)].any() for t in telling)
        / max(len(telling), 1),
        "everyday_words": 1 - len(telling) / max(len(terms(query.whole)), 1),
        "unknown_share": len(unknown) / max(len(telling), 1),
        "asks_for_a_value": Intent.VALUE in query.intent,
    }


def _prose_answers(pool: Pool, topics: Sequence[Topic], hits: Sequence[Ranked]) -> bool:
    prose = [hit for hit in hits[:HITS_CONSIDERED] if pool.corpus.roles[hit.row] in PROSE_ROLES]
    covered = max((coverage(topics, hit.row) for hit in prose), default=0)
    if len(topics) > FEW_TOPICS:
        return covered >= LEAST_COVERAGE
    is_near = bool(prose) and prose[0] is hits[0] and prose[0].similarity >= NEAR_IN_MEANING
    return covered >= LEAST_COVERAGE_OF_FEW or is_near


def _no_such_symbol(view: View, vocabulary: Vocabulary, names: list[str]) -> str:
    place = "in what is indexed" if view.unread() or not view.complete else "in this workspace"
    text = f"There is no {_either(names[:3])} {place} ({_files(view)} searched)."
    closest = vocabulary.closest_names(names[0])
    return text + (f" Did you mean {_either(closest)}?" if closest else "") + _unsearched(view, names)


def _nothing_found(view: View, query: Query, topics: Sequence[Topic]) -> str:
    wanted = ", ".join(code_span(topic.word) for topic in topics[:8]) or "its words"
    unknown = [topic.word for topic in topics if not topic.rows]
    filters, unsearched = as_written(query.filters), _unsearched(view, [topic.word for topic in topics])
    scope = f"within {code_span(' '.join(filters))}" if filters else "in this workspace"
    return (
        f"Nothing {scope} answers that. {_files(view)} searched for {wanted}"
        f"{', and by meaning' if view.has_vectors else ''}."
        + (unsearched or (f" No file mentions {_either(unknown[:4])}." if unknown else ""))
        + (" Try other words, or drop a filter." if filters else " Try other words, or name a symbol.")
    )


def _unsearched(view: View, words: Sequence[str]) -> str:
    """What may hold the answer and was not read. Files whose names have the question's words come first."""
    asked, unread = set(map(english.stem, words)), view.unread()
    likely = [one for one in unread if asked.intersection(terms(one.path))][:3]
    said = [f" {code_span(one.path)} was skipped: {escaped(one.reason.rstrip('.'))}." for one in likely]
    if rest := len(unread) - len(likely):
        said.append(
            f" {counted(rest, 'other file' if likely else 'file')} could not be read; `ibid status` says why."
        )
    return "".join(said) + (
        "" if view.complete else " Not everything is indexed yet, so the answer may come later."
    )


def _files(view: View) -> str:
    snapshot = view.corpus.snapshot
    numbers = np.unique(snapshot.file_numbers[view.searched])
    commits = int(commit_files(view.corpus)[numbers].sum())
    counts = {"file": len(numbers) - commits, "commit": commits}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "0 files"


def _either(names: Sequence[str]) -> str:
    return " or ".join(map(code_span, names))
