"""The statements of code that may decide a question, and what the question shares with them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache, lru_cache

import numpy as np

from ibid_indexer.terms import Field, terms, word_terms, words
from ibid_server.corpus import graph
from ibid_server.corpus.roles import PROSE_ROLES, Role
from ibid_server.corpus.statements import Kind, Statement, statements_in
from ibid_server.query.parsing import Query
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.scoring import Ranked, best_hits, broad_scores
from ibid_server.ranking.search import Search, View

HITS_RANKED, HITS_READ, HITS_READ_WHOLE = 120, 60, 25
LONGEST_FUNCTION, LONGEST_CALLEE, LONGEST_TABLE = 150, 80, 40
LONGEST_STATEMENT_CHARS = 2000
NOTES_READ = 5
STATEMENTS_FOLLOWED = 40
# A name in more chunks than this ties nothing together, and only its definitions are followed.
MOST_HOLDERS, MOST_DEFINITIONS = 30, 6
WEAKEST_LINK = 0.025


class Link(Enum):
    """What a statement is to a likely one."""

    CALLEE = auto()
    CALLER = auto()
    VALUE = auto()
    """It gives a name that the other uses its value."""
    READER = auto()
    FELLOW_USER = auto()


class Pool:
    def __init__(self, view: View, query: Query, hits: Sequence[Ranked]) -> None:
        """`hits` are those of a search of everything, which adds what each part of the question needs."""
        self.view, self.corpus, self.query = view, view.corpus, query
        self.search = Search(view.within(~np.isin(view.corpus.roles, PROSE_ROLES)), query)
        ranked = best_hits(self.search, HITS_RANKED)
        self.best_score = ranked[0].score if ranked else None
        self.wanted_roles = {Role.CODE, *(Role(self.corpus.roles[hit.row]) for hit in ranked[:1])}
        """Tests and examples count as much as the main code where they match best."""
        self.ranks = {hit.row: place for place, hit in enumerate(ranked)}
        self.pointed_at = {hit.row for hit in ranked if hit.is_pointed_at}
        scores = broad_scores(self.search).total
        self.shortfalls = scores - scores[self.search.view.searched].max(initial=0)
        self.names = {name.text for name in query.names if name.certainty > 0.5} | query.called
        self.shares = known_shares(self.search)
        self.name_match = cache(self._name_match)
        self.rows: dict[Statement, int] = {}
        """The candidates, each with its chunk."""
        self.links: defaultdict[Statement, dict[Link, float]] = defaultdict(dict)
        self.names_in_notes = self._names_in([hit for hit in hits if self.corpus.roles[hit.row] == Role.NOTE])
        self.holders = cache(self._find_holders)
        wanted = [hit for hit in hits if hit.is_named and self.search.view.searched[hit.row]]
        for place, hit in enumerate([*ranked[:HITS_READ], *wanted]):
            for statement in statements_in(self.corpus, hit.row):
                function = statement.function if place < HITS_READ_WHOLE else None
                is_new = function and function not in self.rows and len(function.block) < LONGEST_FUNCTION
                self._add(function.block if function and is_new else [statement])

    def coverage(self, held: Collection[str]) -> float:
        """How much of the question some terms are."""
        if forms := self.search.forms:
            held = {*held, *(term for term in forms if not forms[term].isdisjoint(held))}
        return sum(share for term, share in self.shares.items() if term in held)

    def follow(self, likelihoods: Mapping[Statement, float]) -> None:
        """Add where the names of the likeliest statements are defined, written and read."""
        likeliest = sorted(likelihoods, key=likelihoods.__getitem__, reverse=True)[:STATEMENTS_FOLLOWED]
        used, made, around = dict[str, float](), dict[str, float](), dict[str, float]()
        for likely in reversed(likeliest):
            if (code := likely.subject).kind is Kind.CODE:
                used |= dict.fromkeys(code.names - {code.sets}, likelihoods[likely])
                made[code.sets] = around[code.function.sets if code.function else ""] = likelihoods[likely]
        for name in sorted({*used, *made, *around, *self.names}):
            holders = self.holders(name)
            setters = [one for one in holders if one.sets == name]
            for one in holders:
                # A name that stands in many places says less of each.
                spread, is_other = len(setters if one in setters else holders) ** 0.5, one not in likeliest
                use, making = used.get(name, 0) / spread, made.get(name, 0) / spread
                if one in setters:
                    self._link_setter(one, use if one.is_function else max(use, making * is_other))
                    continue
                self._link([one], Link.READER, making)
                self._link([one], Link.CALLER, calling := around.get(name, 0) / spread)
                self._link([one], Link.FELLOW_USER, use * is_other)
                self._add(one.neighbours(2, 3) if max(making, calling) > WEAKEST_LINK else [])

    def callees(self, caller: Statement) -> Iterator[list[Statement]]:
        """The statements of each short function of the main code that a statement calls."""
        row, lines = self.corpus.row_at(caller.file.number, caller.start), range(caller.start, caller.end + 1)
        for edge in graph.edges_from(self.corpus, [row], ["call"], lines):
            target = edge.target
            if self.search.view.searched[target.row] and self.corpus.roles[target.row] == Role.CODE:
                heads = (
                    one
                    for one in statements_in(self.corpus, target.row)
                    if one.definition == target.definition
                )
                yield from (one.block for one in heads if one.is_function and len(one.block) < LONGEST_CALLEE)

    def _link_setter(self, setter: Statement, strength: float) -> None:
        if setter.is_function:
            is_read = len(setter.block) < LONGEST_CALLEE and (
                strength > WEAKEST_LINK or setter.sets in self.names
            )
            self._link(setter.block if is_read else [setter], Link.CALLEE, strength)
        else:
            is_table = not setter.definition or setter.definition.kind in ("variable", "constant", "enum")
            self._link(
                setter.block if is_table and len(setter.block) < LONGEST_TABLE else [setter],
                Link.VALUE,
                strength,
            )

    def _link(self, statements: list[Statement], link: Link, strength: float) -> None:
        self._add(statements)
        for one in statements:
            self.links[one][link] = max(self.links[one].get(link, 0), strength)

    def _add(self, statements: Iterable[Statement]) -> None:
        for one in statements:
            if (
                one not in self.rows
                and one.kind is not Kind.CLOSER
                and len(one.text) <= LONGEST_STATEMENT_CHARS
            ):
                self.rows[one] = self.corpus.row_at(one.file.number, one.start)

    def _find_holders(self, name: str) -> list[Statement]:
        if len(name) < 3:
            return []
        rows = self._main_rows(Field.BODY, "".join(word_terms(name)[-1:]))
        if is_common := len(rows) > MOST_HOLDERS:
            rows = self._main_rows(Field.DEFINES, name)
            rows = rows if len(rows) <= MOST_DEFINITIONS else []
        found = (
            one
            for row in rows
            if name in self.corpus.snapshot.text(row)
            for one in statements_in(self.corpus, row)
        )
        code = (one for one in found if one.kind is Kind.CODE and name in one.names)
        return [one for one in code if not is_common or (one.definition and one.sets == name)]

    def _main_rows(self, field: Field, term: str) -> list[int]:
        rows = self.corpus.snapshot.rows_with(field, term)
        return list(rows[(self.corpus.roles[rows] == Role.CODE) & self.search.view.searched[rows]].tolist())

    def _names_in(self, notes: list[Ranked]) -> Counter[str]:
        names: Counter[str] = Counter()
        for place, hit in enumerate(notes[:NOTES_READ]):
            found = set(filter(is_code_shaped, words(self.corpus.snapshot.text(hit.row))))
            names.update(dict.fromkeys(found, NOTES_READ - place))
        return names

    def _name_match(self, name: str) -> float:
        """The question spells out the name's parts, and they are much of the question."""
        parts = word_terms(name)[:-1] or word_terms(name)
        said = sum(part in self.query.terms for part in parts) / max(len(parts), 2)
        return said and said * self.coverage(word_terms(name)) ** 0.5


def known_shares(search: Search) -> dict[str, float]:
    """How much of the question each term is, leaving out those that the workspace lacks."""
    snapshot = search.corpus.snapshot
    known = {
        term: share
        for term, share in search.shares.items()
        if term in search.forms or len(snapshot.rows_with(Field.BODY, term))
    }
    return {term: share / sum(known.values()) for term, share in known.items()}


@lru_cache(maxsize=1 << 12)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))
