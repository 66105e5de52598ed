"""The workspace as a checker reads it: without the file that is being checked, or a model's saved words.

Filters narrow what an answer is made from, and not what is true, so they play no part here.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, terms
from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.checking.facts import Fact, shape_of
from ibid_server.checking.regions import Region
from ibid_server.checking.sentence import Token
from ibid_server.corpus import bm25
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import FileStatements, Statement, statements_of
from ibid_server.corpus.symbols import is_member_of, symbols_named
from ibid_server.corpus.vocabulary import Vocabulary
from ibid_server.query import english
from ibid_server.query.parsing import parse_query
from ibid_server.query.words import content_terms, is_code_shaped
from ibid_server.ranking.rank import rank
from ibid_server.ranking.search import View

MOST_DEFINITIONS = 8
EXACT_WEIGHT = 2.0


class RegionFinder(Vocabulary):
    def __init__(self, view: View, exclude: tuple[Path, str] | None = None, commits: bool = False) -> None:
        super().__init__(view.corpus, exclude, commits)
        self._view = replace(view, allowed=self._open_rows & self._snapshot.live)
        self.definitions = cache(self._definitions)
        self._assignments = cache(_assignments)

    def search(self, text: str, limit: int) -> list[Region]:
        return [self.region_of(hit.row) for hit in rank(self._view, parse_query(text), limit).hits]

    def sharing_words(self, text: str, limit: int, among: Mask | None = None) -> list[Region]:
        """A claim is borne out by its words, so they alone find its lines, faster than a full search."""
        scores = bm25.chunk_scores(self.corpus, dict.fromkeys(content_terms(text), 1.0))
        rows = np.flatnonzero((scores > 0) & self._view.searched & (True if among is None else among))
        return [self.region_of(int(row)) for row in rows[np.argsort(-scores[rows], kind="stable")[:limit]]]

    def region_of(self, row: int) -> Region:
        chunk = self._snapshot.chunk(row)
        file = statements_of(self.corpus, int(self._snapshot.file_numbers[row]))
        return Region(file, chunk.start_line, chunk.end_line)

    def region_for(self, passage: Passage) -> Region | None:
        """A passage whose lines are not the index's, such as an unsaved selection, keeps its own."""
        number = self._snapshot.find_file(passage.file.root, passage.file.path)
        if number is None or not self._open_files[number]:
            return None
        file, before = statements_of(self.corpus, number), passage.start_line - 1
        if tuple(file.lines[before : passage.end_line]) != passage.lines:
            file = FileStatements(file.file, number, [""] * before + list(passage.lines))
        return Region(file, passage.start_line, passage.end_line)

    def setters(self, name: str, user: Statement) -> list[Statement]:
        """The one statement that gives a name its value for another, if there is no choice."""
        local = [one for one in self._assignments(user.function).get(name, ()) if one.place < user.place]
        if local or (user.function and name in user.function.names):
            return local if len(local) == 1 and not local[0].children else []
        lines = [line for line, definition in user.file.definitions.items() if definition.name == name]
        found = [head for line in lines for head in user.file.within(line, line)]
        if not found and is_code_shaped(name) and self._is_one_value(name):
            found = self.definitions(name, "")
        return found if len(found) == 1 and found[0].assignment and not found[0].is_function else []

    def is_actor(self, subject: Token | None, fact: Fact) -> bool:
        """A function is said to do something."""
        heads = self.definitions(subject.symbol, subject.owner) if subject else []
        is_passive = subject in fact.tokens[:2] and any(
            shape_of([token]) == "s" or token.word in english.KINDS - {"function", "method"}
            for token in fact.tokens[:3]
        )
        return bool(heads) and all(head.is_function for head in heads) and not is_passive

    def is_own_name(self, name: Token) -> bool:
        """The workspace defines it, or it is spelled as no everyday word is."""
        return is_code_shaped(name.symbol) or bool(self.definitions(name.symbol, name.owner))

    def weight(self, token: Token) -> float:
        """A rare word says more than a common one, but not so much that one word decides."""
        if token.is_exact:
            return EXACT_WEIGHT
        return min(max(min(map(self.corpus.rarity, terms(token.text)), default=0) / 3, 0.5), 1.0)

    def _is_one_value(self, name: str) -> bool:
        """The index tells this without a file being read."""
        rows = self._snapshot.rows_with(Field.DEFINES, name)
        main = rows[self.corpus.roles[rows] == Role.CODE]
        return len(main) == 1 and all(
            one.kind not in FUNCTION_KINDS for one in self._snapshot.definitions(int(main[0]), name)
        )

    def _definitions(self, name: str, owner: str) -> list[Statement]:
        """Those of the main code, if it has any. Where the owner has such a member, only those."""
        symbols = [
            one for one in symbols_named(self.corpus, name, owner=owner) if self._view.searched[one.row]
        ]
        symbols = [
            one for one in symbols if owner in one.definition.scope or is_member_of(one, owner)
        ] or symbols
        symbols = [one for one in symbols if self.corpus.roles[one.row] == Role.CODE] or symbols
        files = ((self.region_of(one.row).file, one.definition.line) for one in symbols[:MOST_DEFINITIONS])
        return [head for file, line in files for head in file.within(line, line)]


def _assignments(function: Statement | None) -> dict[str, list[Statement]]:
    found: dict[str, list[Statement]] = {}
    for one in function.block[1:] if function else ():
        if one.assignment and not one.is_function:
            found.setdefault(one.sets, []).append(one)
    return found
