"""Whether a sentence of a note or a comment says what a claim says, in nearly the same words."""

from collections.abc import Sequence

from ibid_server.checking.prose import Piece
from ibid_server.checking.sentence import Kind, Sentence, Token, read, terms_of
from ibid_server.query import english

_QUALIFYING = english.NEGATIONS | english.CONDITIONS | english.HEDGES | {"only", "except"}
_RELATING = _QUALIFYING | english.UNIVERSALS | {"before", "after", "from", "into", "by", "or", "all", "every"}


def is_quotation(sentence: Sentence, piece: Piece) -> bool:
    """The piece has the claim's words in their order, and no others that would qualify them."""
    said = _telling(sentence.tokens)
    # A docstring leaves out its subject.
    while said and said[0].is_in(piece.title_terms) and not said[0].is_in(piece.terms):
        said = said[1:]
    left, skipped = list(said), list[Token]()
    for token in _telling(read(piece.text).tokens):
        if left and _is_same(left[0], token):
            left.pop(0)
        elif token.word in _QUALIFYING or len(said) > len(left) > 0:
            skipped.append(token)
    is_changed = len(skipped) > 1 or any(token.word in _RELATING or token.is_exact for token in skipped)
    return len(said) > 1 and not left and not is_changed


def _is_same(said: Token, written: Token) -> bool:
    if said.kind is Kind.LITERAL and not said.text.replace(" ", "").isalnum():
        return said.text == written.text
    return said.word == written.word if said.word in _RELATING else said.is_in(terms_of(written.text))


def _telling(tokens: Sequence[Token]) -> list[Token]:
    words = (token for token in tokens if token.kind is not Kind.PAUSE and token.word not in english.KINDS)
    return [token for token in words if not english.is_grammar(token.word) or token.word in _RELATING]
