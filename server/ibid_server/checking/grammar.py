"""Who does what in a sentence, as far as the order of its words tells."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ibid_server.checking.statement import Kind, Statement, Token
from ibid_server.query import english

_BE = frozenset({"is", "are", "be", "gets", "was", "been"})
_PRONOUNS = frozenset({"it", "function", "method", "class"})
_BEFORE_A_SUBJECT = frozenset(
    "the this a an and then also finally first next additionally function method class static".split()  # noqa: SIM905
)
_AFTER_A_SUBJECT = english.KINDS | {"also", "then", "first", "simply", "will", "can", "always", "only"}
_ENDS_A_PHRASE = frozenset(
    """and or to for with from by in on as that using based after before is are containing representing
    indicating""".split()  # noqa: SIM905
)


def main_clauses(statement: Statement) -> list[list[Token]]:
    return [clause for clause in statement.clauses if clause[0].word not in english.CONDITIONS]


def subject_of(statement: Statement) -> Token | None:
    """The name that acts in the sentence, or a word such as "it" that stands for one."""
    if agent := _agent(statement.tokens):
        return agent
    clause = next(iter(main_clauses(statement)), [])
    for place, token in enumerate(clause):
        following = clause[place + 1 : place + 2]
        if token.kind is Kind.NAME:
            return None if following and following[0].word == "and" else token
        if token.word in _PRONOUNS and not (following and following[0].kind is Kind.NAME):
            return token
        is_called_a_symbol = following and following[0].word in english.KINDS and token.word != "test"
        if token.word not in _BEFORE_A_SUBJECT:
            return Token(Kind.NAME, token.text) if is_called_a_symbol and token.word else None
    return None


def verb_of(statement: Statement, subject: Token) -> Token | None:
    """What the subject does, when that is the next thing said."""
    texts = [token.text for token in statement.tokens]
    following = statement.tokens[texts.index(subject.text) + 1 :] if subject.text in texts else ()
    verb = next((token for token in following if token.word not in _AFTER_A_SUBJECT), None)
    return verb if verb and verb.word.endswith("s") and verb.word not in _BE else None


def objects_of(statement: Statement, verbs: frozenset[str], nouns: bool = False) -> Iterator[list[Token]]:
    """The phrase after each active, undenied use of some verbs, which are given as stems."""
    for clause in main_clauses(statement):
        for place, token in enumerate(clause):
            before = {earlier.word for earlier in clause[max(place - 1, 0) : place]}
            if english.stem(token.word) not in verbs or token.word.endswith("ed") or (nouns and not place):
                continue
            if not before & english.NEGATIONS and (nouns or not before & english.ARTICLES):
                rest = clause[place + 1 :]
                yield phrase(rest[1:] if rest and rest[0].word == "from" else rest)


def phrase(tokens: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda t: t.kind is not Kind.PAUSE and t.word not in _ENDS_A_PHRASE, tokens))


def _agent(tokens: Sequence[Token]) -> Token | None:
    """`a` in "`b` is called by `a`"."""
    plain = [token for token in tokens if token.word not in english.ARTICLES]
    for be, verb, by, name in zip(plain, plain[1:], plain[2:], plain[3:], strict=False):
        if be.word in _BE and verb.word.endswith("ed") and by.word == "by" and name.kind is Kind.NAME:
            return name
    return None
