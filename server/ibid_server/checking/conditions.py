"""Whether what a sentence says happens under a condition does so under that one, and not its opposite."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ibid_indexer.terms import terms, word_parts
from ibid_server.checking.alignment import Alignment
from ibid_server.checking.regions import terms_of
from ibid_server.checking.statement import Kind, Statement, Token, text_of
from ibid_server.checking.units import Unit
from ibid_server.query import english

_IF = frozenset({"if", "when", "whenever", "unless"})
_TEST = re.compile(r"\W*(?:else |el)?(?:if|unless|while)\b")
_ELSE = re.compile(r"\W*else\b")
_HANDLER = re.compile(r"\W*(?:except|catch|rescue|case|default|Err)\b")
_EXIT = re.compile(r"(?:return|raise|throw|continue|break)\b")
_NEGATIVE = re.compile(
    r"(?<!\w)!(?!=)|!=|==\s*0\b|\b(?:not|None|null|nil|nullptr|NULL|undefined|[Ff]alse|unless)\b|[eE]mpty|is_none"
)
_COMPARISON = re.compile(r"\s[<>]=?\s")
_PARTS = re.compile(r"\b(?:and|or)\b|&&|\|\|")


@dataclass(frozen=True)
class Guard:
    """One thing that holds where a unit runs. `negative` is None where the code has no yes or no."""

    terms: frozenset[str]
    negative: bool | None
    size: int = 0


def condition_doubt(statement: Statement, alignment: Alignment) -> str | None:
    conditions, outcome = _split(statement)
    places = _places_of(outcome, alignment) if conditions else []
    guards = [guard for unit in places for guard in _guards(unit, alignment.units)]
    for condition in conditions:
        agrees = _agreement(condition, guards)
        if agrees is False or (agrees is None and _is_decided_by_code(outcome, places)):
            return f'{places[0].place.label} has another condition than "{text_of(condition)}".'
    return None


def _split(statement: Statement) -> tuple[list[list[Token]], list[Token]]:
    """The conditions, one for each side of an "and", and what follows from them."""
    conditions: list[list[Token]] = []
    outcome: list[Token] = []
    for clause in statement.clauses:
        if clause[0].word == "otherwise":
            break
        if clause[0].word in _IF and not (outcome and english.stem(outcome[-1].word) in english.ASKING):
            conditions += _sides(clause)
        else:
            outcome += [token for token in clause if token.is_content]
    return conditions, outcome


def _sides(clause: list[Token]) -> list[list[Token]]:
    sides: list[list[Token]] = [[]]
    for token in clause:
        if token.word in ("and", "or"):
            sides.append([])
        else:
            sides[-1].append(token)
    return [side for side in sides if any(token.is_content for token in side)]


def _places_of(outcome: list[Token], alignment: Alignment) -> list[Unit]:
    """The units that say most of the outcome."""
    told = [
        token for token in outcome if not (token.kind is Kind.NAME and token.is_in(alignment.region.heading))
    ]
    scores = {
        unit: sum((2 if token.is_exact else 1) for token in told if token.is_in(unit.terms))
        for unit in alignment.units
    }
    best = max(scores.values(), default=0)
    return [unit for unit, score in scores.items() if score >= best * 0.75 > 0]


def _is_decided_by_code(outcome: list[Token], places: list[Unit]) -> bool:
    """An exact outcome, such as `return False`, must be tied to its condition."""
    leaves = any(english.stem(token.word) in english.RETURNING | english.RAISING for token in outcome)
    return leaves and any(not unit.is_prose and _EXIT.match(unit.text) for unit in places)


def _agreement(condition: list[Token], guards: list[Guard]) -> bool | None:
    """Judged by the guard that is most nearly about the condition; None when none is."""
    about = [token for token in condition if not _is_negative(token) and not english.is_grammar(token.text)]
    nearness = {guard: (sum(_names(token, guard) for token in about), -guard.size) for guard in guards}
    nearest = max(nearness.values(), default=(0, 0))
    if not nearest[0]:
        is_vague = not any(token.is_exact for token in about)
        return True if is_vague and any(guard.negative is None for guard in guards) else None
    return any(g.negative in (None, _is_denied(condition)) for g in guards if nearness[g] == nearest)


def _names(token: Token, guard: Guard) -> bool:
    return token.text.lower() not in ("true", "set") and token.is_in(guard.terms)


def _is_negative(token: Token) -> bool:
    parts = word_parts(token.text)
    return len(parts) == 1 and parts[0] in english.NEGATIONS | english.ABSENCES


def _is_denied(tokens: list[Token]) -> bool:
    return sum(map(_is_negative, tokens)) % 2 == 1


def _guards(unit: Unit, units: list[Unit]) -> Iterator[Guard]:
    if unit.is_prose:
        for side in (side for clause in unit.statement.clauses for side in _sides(clause)):
            yield Guard(terms_of(text_of(side)), _is_denied(side), len(side))
        return
    for comment in units:
        if comment.is_prose and comment.place.end + 1 == unit.place.start:
            yield from _guards(comment, units)
    code = [other for other in units if not other.is_prose and other.place.start <= unit.place.start]
    for test, turned in _tests(code):
        if _HANDLER.match(test.text) or _COMPARISON.search(test.text):
            yield Guard(test.terms | terms_of("error fail invalid"), None)
            continue
        for part in _PARTS.split(test.text):
            negative = (len(_NEGATIVE.findall(part)) % 2 == 1) != turned
            yield Guard(
                terms_of(" ".join([part, *_origins(part, code)])),
                negative,
                len(terms(_NEGATIVE.sub("", part))),
            )


def _tests(code: list[Unit]) -> Iterator[tuple[Unit, bool]]:
    """The tests on the way to the last statement, by indentation, each with whether it came out false."""
    depth, in_else = code[-1].indent, False
    if re.search(r"\bif\b|\?", code[-1].text):
        yield code[-1], False
        if not _TEST.match(code[-1].text):
            yield code[-1], True
    for place in range(len(code) - 2, -1, -1):
        unit = code[place]
        if unit.text == "{" or unit.indent > depth:
            continue
        if unit.indent < depth and (_TEST.match(unit.text) or _HANDLER.match(unit.text)):
            yield unit, False
        elif _TEST.match(unit.text) and (in_else or _exits(code[place:])):
            yield unit, True
        in_else = (
            bool(_ELSE.match(unit.text)) or unit.text.startswith("elif") or (in_else and unit.text == "}")
        )
        depth = unit.indent


def _exits(code: list[Unit]) -> bool:
    """Whether the block of the first statement ends by leaving."""
    last = code[0]
    for unit in code[1:]:
        if unit.indent <= code[0].indent and unit.text != "{":
            break
        last = unit
    return bool(_EXIT.search(last.text))


def _origins(test: str, code: list[Unit]) -> list[str]:
    """`if not value` is about whatever `value` was set to."""
    tested = set(re.findall(r"\w+", test))
    assignments = (re.match(r"(?:\w+ )*(\w+) :?= ", unit.text) for unit in code)
    return [found.string for found in assignments if found and found[1] in tested]
