"""What a note embeds is as likely to answer as the line that embeds it, and is cited where it is written."""

from ibid_server.corpus.embeds import embedded_in
from ibid_server.evidence.pool import LONGEST_STATEMENT_CHARS, Pool
from ibid_server.evidence.weighing import Likelihoods

DEEPEST = 3
MOST_HOSTS, MOST_PARAGRAPHS = 50, 12
SHARE_OF_THE_ONE_BEFORE = 0.85


def with_embedded(pool: Pool, likelihoods: Likelihoods) -> Likelihoods:
    found, hosts = dict(likelihoods), likelihoods
    for _ in range(DEEPEST):
        hosts = {one: own for one, own in _shown_by(pool, hosts).items() if own > found.get(one, 0)}
        found |= hosts
    return found


def _shown_by(pool: Pool, hosts: Likelihoods) -> Likelihoods:
    """Of a whole note or section, the paragraphs with the question's words come first."""
    shown = Likelihoods()
    for host in sorted(hosts, key=hosts.__getitem__, reverse=True)[:MOST_HOSTS][::-1]:
        fitting = (one for one in embedded_in(pool.corpus, host) if len(one.text) <= LONGEST_STATEMENT_CHARS)
        best = sorted(fitting, key=lambda one: -pool.coverage(one.terms))[:MOST_PARAGRAPHS]
        shown |= {one: hosts[host] * SHARE_OF_THE_ONE_BEFORE**place for place, one in enumerate(best)}
    return shown
