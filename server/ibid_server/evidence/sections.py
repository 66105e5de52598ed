"""A question that a path of headings spells out, as "Puffin > Fuel" does, asks for that whole section."""

from collections.abc import Iterator

from ibid_server.corpus.statements import Kind, Statement
from ibid_server.evidence.pool import LONGEST_STATEMENT_CHARS, Pool
from ibid_server.evidence.weighing import Likelihoods

LEAST_COVERAGE = 0.9
MOST_PARAGRAPHS = 60
SHARE_IF_ASIDE = 0.1


def with_named_sections(pool: Pool, likelihoods: Likelihoods) -> Likelihoods:
    """Its paragraphs take the place of those in their file that have none of the question's words."""
    prose, named = [one for one in likelihoods if one.kind is Kind.PROSE], Likelihoods()
    for heading in dict.fromkeys(one.parent for one in prose):
        if heading and _is_named(pool, heading):
            best = max(likelihoods[one] for one in prose if one.file is heading.file)
            named |= {one: best * share for one, share in _novelties(heading)}
    files = {one.file for one in named}
    aside = (one for one in prose if one.file in files and not pool.coverage(one.terms))
    found = likelihoods | {one: likelihoods[one] * SHARE_IF_ASIDE for one in aside}
    return found | {one: max(own, found.get(one, 0)) for one, own in named.items()}


def _novelties(heading: Statement) -> Iterator[tuple[Statement, float]]:
    """Each paragraph, with the share of its words that no earlier one has."""
    said = set[str]()
    for one in heading.children[:MOST_PARAGRAPHS]:
        if one.kind is Kind.PROSE and one.terms and len(one.text) <= LONGEST_STATEMENT_CHARS:
            yield one, len(one.terms - said) / len(one.terms)
            said |= one.terms


def _is_named(pool: Pool, heading: Statement) -> bool:
    """Where one heading has all the words, search finds the section by itself."""
    outer = frozenset[str]().union(*(one.terms for one in heading.ancestors()))
    alone = max(pool.coverage(outer), pool.coverage(heading.terms))
    return alone < LEAST_COVERAGE <= pool.coverage(outer | heading.terms)
