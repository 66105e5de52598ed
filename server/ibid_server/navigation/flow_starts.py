"""The function at which the flow that a question describes begins."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ibid_indexer.terms import Field, terms, word_parts
from ibid_server.corpus import bm25, graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import Symbol, symbols_in_row
from ibid_server.navigation.call_trees import CallTrees, callees, is_entrance
from ibid_server.query.english import forms
from ibid_server.query.parsing import Query

ROWS_TRIED, MOST_FOLLOWED, MOST_NAMESAKES = 150, 25, 4
LEAST_FIT, SYNONYM_SOUGHT = 0.2, 0.3
# What a word of the question counts for where it is not in the function's name.
AS_A_SYNONYM, IN_ITS_HOME, IN_ITS_DOC = 0.8, 0.7, 0.5
# `spawn_blocking` is a variant of what "spawning" means.
FOR_EACH_OTHER_WORD, FOR_EACH_WORD_OF_ITS_OWNER = 0.6, 0.9
_OF_ANY_FLOW = frozenset(terms("handle dispatch process serve run execute do perform full inner get http"))
_OF_THE_QUESTION = frozenset(terms("flow happen lifecycle journey"))


def flow_start(corpus: Corpus, query: Query, evidence: Sequence[int], trees: CallTrees) -> Symbol | None:
    """It is named as the question names the flow, and sets much in motion."""
    asked = {
        term: weight * corpus.rarity(term) ** 0.5
        for term, weight in query.terms.items()
        if term not in _OF_THE_QUESTION or len(query.terms) == 1
    }
    fits = {one: _fit(one, asked) for one in dict.fromkeys(_candidates(corpus, query, evidence))}
    worth = {one: fit**2 * _weight(corpus, one) for one, fit in fits.items() if fit >= LEAST_FIT}
    likely = sorted(worth, key=lambda one: -worth[one])[:MOST_FOLLOWED]
    scores = {one: worth[one] * math.log1p(trees.reach(one)) ** 0.5 for one in likely}
    return max(filter(scores.get, scores), key=scores.__getitem__, default=None)


def _candidates(corpus: Corpus, query: Query, evidence: Sequence[int]) -> Iterator[Symbol]:
    sought = {form: SYNONYM_SOUGHT for term in query.terms for form in sorted(forms(term))} | query.terms
    snapshot, scores = corpus.snapshot, bm25.chunk_scores(corpus, sought) * (corpus.roles == Role.CODE)
    best = np.argsort(-scores, kind="stable")[:ROWS_TRIED].tolist()
    for row in (row for row in (*evidence, *best) if scores[row]):
        around = graph.holder(corpus, row, int(snapshot.start_lines[row]))
        inside = symbols_in_row(corpus, row)
        yield from (one for one in (around, *inside) if one and graph.is_function(one))


def _fit(function: Symbol, asked: dict[str, float]) -> float:
    """From 0 to 1."""
    one = function.definition
    places = {
        1.0: set(terms(one.name)),
        IN_ITS_HOME: set(terms(" ".join([*one.scope, function.file.path]))),
        IN_ITS_DOC: set(terms(one.doc.partition(". ")[0][:200])),
    }
    covered, others = 0.0, set(terms(" ".join(word_parts(one.name)))) - _OF_ANY_FLOW
    for term, weight in asked.items():
        as_synonym = AS_A_SYNONYM * (not forms(term).isdisjoint(places[1.0]))
        covered += weight * max(as_synonym, *(worth * (term in held) for worth, held in places.items()))
        others -= forms(term) | {term}
    return float(covered / (sum(asked.values()) or 1) * FOR_EACH_OTHER_WORD ** len(others))


def _weight(corpus: Corpus, function: Symbol) -> float:
    """Of those with one name, users call the one that is explained at length, and has the plainest owner."""
    one = function.definition
    explained = math.log(20 + max(one.line - one.start_line, len(one.doc) / 60))
    plainness = FOR_EACH_WORD_OF_ITS_OWNER ** len(word_parts("_".join(one.scope))[1:])
    forwards = any(other.definition.name == one.name for other in callees(corpus, function)) and not one.scope
    return (
        explained
        * plainness
        / (1 + 3 * _is_hook(corpus, function))
        * (1 + 0.3 * is_entrance(corpus, function))
        / (1 + forwards)
    )


def _is_hook(corpus: Corpus, function: Symbol) -> bool:
    """Many types define `process_request`, and any one of them is a side road."""
    one = function.definition
    defining = corpus.roles[corpus.snapshot.rows_with(Field.DEFINES, one.name)] == Role.CODE
    return bool(one.scope) and not one.name.isalpha() and int(np.count_nonzero(defining)) > MOST_NAMESAKES
