"""Whether a sentence of a note or a comment says what a claim says, in nearly the same words."""

from collections.abc import Sequence

from ibid_server.checking.prose import Piece
from ibid_server.checking.sentence import Kind, Sentence, Token, read, terms_of
from ibid_server.query import english

_QUALIFYING = english.NEGATIONS | english.CONDITIONS | english.HEDGES | {"only", "except"}
_IDLE = (
    english.ARTICLES
    | english.KINDS
    | {"is", "are", "be", "will", "also", "one", "it", "its", "this", "that", "of"}
)
_ADDING = frozenset({",", ";", ":", "(", "and", "so", "because", "since", "which", "to"})


def is_quotation(sentence: Sentence, piece: Piece) -> bool:
    """The claim is the whole of the piece or its first clause, and nothing in the rest qualifies that."""
    said, written = _telling(sentence.tokens), read(piece.text).tokens
    # A docstring leaves out its subject.
    while said and said[0].is_exact and said[0].is_in(piece.title_terms) and not said[0].is_in(piece.terms):
        said = said[1:]
    ends = [place for place, token in enumerate(written) if token.text.lower() in _ADDING]
    return len(said) > 1 and any(
        _are_same(said, _telling(written[:end]))
        and not any(token.word in _QUALIFYING for token in written[end:])
        for end in (*ends, len(written))
    )


def _are_same(said: Sequence[Token], written: Sequence[Token]) -> bool:
    return len(said) == len(written) and all(map(_is_same, said, written))


def _is_same(said: Token, written: Token) -> bool:
    if said.kind is Kind.LITERAL and not said.text.replace(" ", "").isalnum():
        return said.text == written.text
    return said.is_in(terms_of(written.text)) if said.is_content else said.stem == written.stem


def _telling(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.kind is not Kind.PAUSE and token.word not in _IDLE]
