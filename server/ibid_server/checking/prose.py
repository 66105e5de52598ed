"""Finds the sentences of notes, docs and comments that come closest to a claim."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ibid_indexer.terms import terms
from ibid_server.checking.markup import prose_in
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import Region
from ibid_server.checking.sentence import LONGEST_TEXT, Kind, Sentence, Token, terms_of
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.spans import span
from ibid_server.corpus.statements import FileStatements, Statement
from ibid_server.corpus.statements import Kind as StatementKind

MOST_PIECES, MOST_STARTS, MOST_TOUCHED = 5, 6, 10
NEAR_LINES, NEAR_STATEMENTS = 40, 8
LEAST_GAIN, COST_OF_A_PIECE = 0.03, 0.03
_COMMENT_MARKS = re.compile(r'^[ \t]*(?:#+:?|//[/!]?|/\*+|\*+/?|[rbu]?""")|(?:"""|\*/)[ \t]*$', re.MULTILINE)
_ROLES = re.compile(r":[\w:]+:(?=`)|(?<=`)[`~]")
_SENTENCE = re.compile(r"\S.*?(?:(?<!e\.g)(?<!i\.e)(?<!^\d)[.!?](?=\s)|\Z)", re.DOTALL | re.MULTILINE)
_ITEM = re.compile(r"\s*(?:[-*+|]|\d+[.)])\s")


@dataclass(frozen=True)
class Piece:
    """One sentence of a paragraph or a comment."""

    statement: Statement
    lines: Region
    text: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @cached_property
    def title(self) -> str:
        """The headings above it, or the definition that it speaks of."""
        file = self.statement.file.file
        if role_of_file(file) is not Role.COMMIT:
            return self.statement.subject.symbol or ""
        about = file.metadata
        return " ".join([span(file, 1, 1).label, about.author, about.date, *about.touched[:MOST_TOUCHED]])

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return terms_of(f"{self.statement.file.file.path} {self.title}")

    @property
    def lead(self) -> list["Piece"]:
        """What a pronoun in it leans on, or what announces its list."""
        one = self.statement
        near = one.file.statements[max(one.place - NEAR_STATEMENTS, 0) : one.place + 1]
        before = [piece for statement in near for piece in pieces_of(statement)]
        before = before[: before.index(self)]
        if _ITEM.match(one.text):
            return [piece for piece in before if piece.text.endswith(":")][-1:]
        return [piece for piece in before[-1:] if piece.statement is one]


@dataclass(frozen=True)
class Premise:
    """The few sentences of one file that hold most of a claim, the fullest first."""

    pieces: tuple[Piece, ...]
    share: float
    missing: tuple[Token, ...]
    understood: tuple[Token, ...]
    """Proper names that a page need not repeat in each paragraph, such as its own subject."""

    @property
    def file(self) -> FileStatements:
        return self.pieces[0].statement.file

    @property
    def text(self) -> str:
        """As a judge reads it: in the file's order, and under its titles."""
        pieces = sorted({*self.pieces, *(lead for one in self.pieces for lead in one.lead)}, key=_position)
        parts = (part for one in pieces for part in (f"{one.title}:" * bool(one.title), one.text))
        about = f"This is about {' '.join(token.text for token in self.understood)}." * bool(self.understood)
        return " ".join(dict.fromkeys(filter(None, [about, *parts])))


def premises_for(
    finder: RegionFinder, sentence: Sentence, places: Mapping[Statement, float]
) -> list[Premise]:
    """The best first. Each of the `places` has a bonus for how likely it is to be meant."""
    total = sum(map(finder.weight, sentence.content))
    weights = {token: finder.weight(token) / total for token in sentence.content}
    pieces = {piece: bonus for one, bonus in places.items() for piece in pieces_of(one)}
    starts = sorted(pieces, key=lambda piece: -_gain(piece, weights) - pieces[piece])[:MOST_STARTS]
    grown = (_grown(finder, start, list(pieces), weights) for start in starts)
    found = {frozenset(one.pieces): one for one in reversed(list(grown))}.values()
    return sorted(
        found, key=lambda one: COST_OF_A_PIECE * len(one.pieces) - one.share - pieces[one.pieces[0]]
    )


def pieces_of(one: Statement) -> Iterator[Piece]:
    if one.kind in (StatementKind.CODE, StatementKind.IMPORT, StatementKind.CLOSER):
        return
    for first, last, text in _sentences(one.text[: 4 * LONGEST_TEXT], one.kind is StatementKind.PROSE):
        yield Piece(one, Region(one.file, one.start + first, one.start + last), text)


@lru_cache(maxsize=1 << 12)
def _sentences(written: str, is_prose: bool) -> list[tuple[int, int, str]]:
    """Each without markup, after its first and last line."""
    text, found = written if is_prose else _COMMENT_MARKS.sub("", written), []
    for sentence in _SENTENCE.finditer(text):
        plain = _ROLES.sub("", sentence[0])
        if terms(said := prose_in(plain) or " ".join(plain.split())):
            found.append((text.count("\n", 0, sentence.start()), text.count("\n", 0, sentence.end()), said))
    return found


def _grown(
    finder: RegionFinder, start: Piece, pieces: Sequence[Piece], weights: Mapping[Token, float]
) -> Premise:
    file, line = start.lines.file, start.lines.start
    near = [one for one in pieces if one.lines.file is file and abs(one.lines.start - line) < NEAR_LINES]
    chosen, left, best = list[Piece](), weights, start
    while len(chosen) < MOST_PIECES and (not chosen or _gain(best, left) >= LEAST_GAIN):
        chosen.append(best)
        left = {
            token: weight for token, weight in left.items() if not token.is_in(best.terms | best.title_terms)
        }
        best = max(near, key=lambda one: _gain(one, left))
    page = "\n".join(file.lines).lower() if file.is_prose else ""
    proper = (token for token in left if token.kind is Kind.PROPER)
    understood = [token for token in proper if token.text.lower() in page or finder.is_everywhere(token.text)]
    missing = [token for token in left if token not in understood]
    return Premise(
        tuple(chosen), 1 - sum(weights[token] for token in missing), tuple(missing), tuple(understood)
    )


def _gain(piece: Piece, wanted: Mapping[Token, float]) -> float:
    held = (w * (1 if t.is_in(piece.terms) else t.is_in(piece.title_terms) / 2) for t, w in wanted.items())
    return sum(held) - len(piece.text) / 20_000


def _position(piece: Piece) -> tuple[int, int]:
    return piece.lines.start, piece.statement.text.find(piece.text[:12])
