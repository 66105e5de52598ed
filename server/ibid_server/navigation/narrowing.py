"""Cuts a chunk to the one of its definitions that is meant, since small neighbours share a chunk."""

from collections.abc import Mapping

from ibid_indexer.terms import terms, word_terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage

# Of what the chunk has of a query, a definition must have this much to stand for it.
LEAST_SHARE = 0.75


def definitions_in(corpus: Corpus, row: int) -> list[Passage]:
    """Each as far as it lies in the row."""
    whole = Passage.of_row(corpus, row)
    return [
        Passage(whole.file, start, lines, ".".join([*one.scope, one.name]))
        for one in corpus.snapshot.definitions(row)
        if (start := max(one.start_line, whole.start_line))
        and (lines := whole.lines[start - whole.start_line : one.end_line - whole.start_line + 1])
    ]


def narrowed(corpus: Corpus, row: int, weights: Mapping[str, float]) -> Passage:
    """`weights` has a query's terms."""
    whole = Passage.of_row(corpus, row)
    least = LEAST_SHARE * weight_in(whole, weights)
    fitting = [one for one in definitions_in(corpus, row) if weight_in(one, weights) >= least > 0]

    def fit(one: Passage) -> tuple[float, float, int]:
        name = word_terms((one.symbol or "").rpartition(".")[2])
        said = sum(term in weights for term in name) / max(len(name), 1)
        return said if said == 1 else 0, weight_in(one, weights), -len(one.lines)

    return max(fitting, key=fit, default=whole)


def weight_in(passage: Passage, weights: Mapping[str, float]) -> float:
    held = set(terms(passage.text))
    return sum(weight for term, weight in weights.items() if term in held)


def around(corpus: Corpus, row: int, line: int, apart_from: Passage) -> Passage:
    """The innermost definition at a line, or else its row, or else, so as not to overlap, the line alone."""
    whole = Passage.of_row(corpus, row)
    inner = sorted(definitions_in(corpus, row), key=lambda one: len(one.lines))
    alone = Passage(whole.file, line, whole.lines[line - whole.start_line :][:1], whole.symbol)
    fitting = (one for one in [*inner, whole] if line in one.numbers and not one.overlaps(apart_from))
    return next(fitting, alone if line in whole.numbers else whole)
