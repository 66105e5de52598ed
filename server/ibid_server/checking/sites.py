"""A statement as a fact is held against it: its own words, its guards, and the values that it uses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ibid_indexer.terms import terms
from ibid_server.checking.guards import Guard, branches_of, guards_of, sides, text_of
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.sentence import terms_of
from ibid_server.corpus.statements import Kind, Statement

MOST_ENTRIES = 40
# What punctuation and keywords say in English.
_IDIOMS = {
    re.compile(pattern): frozenset(terms(said))
    for pattern, said in {
        r"[^=!<>]=[^=]": "set",
        r"[=!<>]=|\s[<>]\s|\bis\b|\bin\b": "compare",
        r"\w ?[=:] ?[^=]|\.get\(.*,|\|\||\bor\b|\?\?": "default",
        r"\bclass \w+ ?[(:<] ?\w|\bextends\b": "inherit",
        r"\b[A-Z]\w+\(|\bnew\b|\{\}|\[\]": "create",
        r"""\{\}|\[\]|""|''|\w\(\)""": "empty",
        r"\{|\bdict\b": "dict",
        r"\[": "list",
        r"(?i)lower|upper|fold": "case letter insensitive ignore",
        r"\bcontinue\b|\bnext\b": "skip ignore",
        r"\bbreak\b": "stop",
        r"(?i)getenv|environ|\benv\b": "environment",
        r"\b(?:raise|throw|panic)": "error reject refuse",
        r"\b(?:except|catch|rescue)\b": "error fail raise",
        r"""["']""": "string",
        r" >=? ": "more greater above over exceed larger longer least",
        r" <=? ": "less fewer below under smaller shorter most",
        r"\[0\]|\[:|\bshift\(": "first",
        r"\[1\]": "second",
        r"\[2\]": "third",
        r"\[-1\]|\bpop\(": "last",
    }.items()
}
_ASSIGNS = (
    r"""["']?\]?(?:\??: (?:[^=,;\[]|\[[^]]*\])+?=| \w+ =|\s*(?::=|=>|=|:)"""
    r"""|(?<=[A-Z]) (?=[\d"])|(?<=["']),)(?![=:])\s*"""
)
_EXPRESSION = r"""(?:"[^"]*"|'[^']*'|\([^()]*\)|\[[^]]*\]|[^,;(){}])+"""
_RETURNS_A_TEST = re.compile(
    r"return (?:bool\()?(.*(?: and | or |&&|\|\||[=!<>]=| [<>] | in | is "
    r"|(?i:\b(?:is|has|any|all)|with|contains|includes?|match|equal|test)\w*\??\().*)"
)


@dataclass(frozen=True, eq=False)
class Site:
    finder: RegionFinder
    statement: Statement
    text: str
    """The statement, or one of its branches."""
    own_guards: tuple[Guard, ...] = ()

    @cached_property
    def guards(self) -> list[Guard]:
        return [*self.own_guards, *guards_of(self.statement)]

    @cached_property
    def own(self) -> frozenset[str]:
        return code_terms(self.text) | (terms_of(self.statement.text) if not self.own_guards else set())

    @cached_property
    def title(self) -> frozenset[str]:
        """The terms of its path, and of what holds it."""
        holders = (
            text_of(one) for one in self.statement.ancestors() if not one.is_guard and not one.is_function
        )
        return terms_of(" ".join([self.statement.file.file.path, self.statement.symbol or "", *holders]))

    @cached_property
    def told(self) -> frozenset[str]:
        """The terms of the comments on it and on what holds it, and of its function's signature."""
        holders = [self.statement, *list(self.statement.ancestors())[:3]]
        texts = [one.text for holder in holders for one in holder.comments[:4]]
        texts += [one.text for one in (self.statement, self.statement.function) if one]
        return frozenset(term for text in texts for term in terms(text))

    @cached_property
    def origins(self) -> list[Statement]:
        return self.origins_of(self.text)

    @cached_property
    def values(self) -> frozenset[str]:
        return _all_terms(self.origins)

    @cached_property
    def guarded(self) -> frozenset[str]:
        """The terms of the tests whose blocks hold it."""
        return frozenset[str]().union(*(code_terms(one.text) for one in self.guards if not one.is_passed))

    @cached_property
    def shown(self) -> frozenset[str]:
        return self.own | self.values | self.title | self.tested

    @cached_property
    def tested(self) -> frozenset[str]:
        return frozenset[str]().union(*map(self.terms_tested_by, self.guards))

    def terms_tested_by(self, guard: Guard) -> frozenset[str]:
        # What a handler catches comes from the block before it.
        tried = guard.statement.neighbours(3, 0) if guard.is_met is None else []
        return code_terms(guard.text) | _all_terms([*self.origins_of(guard.text), *tried])

    def origins_of(self, text: str, depth: int = 2) -> list[Statement]:
        """Where the variables and the constants in some of its text get their values."""
        names = sorted(set(re.findall(r"[^\W\d]\w*", text)) - {self.statement.sets})
        found = [one for name in names for one in self.finder.setters(name, self.statement)]
        deeper = (other for one in found if depth > 1 for other in self.origins_of(text_of(one), depth - 1))
        return list(dict.fromkeys([*found, *deeper]))

    def values_of(self, name: str) -> list[str]:
        """What it or its origins give a name: assigned, as a default, as an argument or in a table."""
        texts = " ; ".join([self.text, *map(text_of, self.origins)])
        found = re.findall(rf"(?<!\w){re.escape(name)}{_ASSIGNS}({_EXPRESSION})", texts)
        return [text.strip() for text in found if not text.strip().endswith(name)]


def sites_of(finder: RegionFinder, one: Statement) -> Iterator[Site]:
    if one.kind not in (Kind.CODE, Kind.IMPORT):
        return
    for text, guards in branches_of(one):
        if test := _RETURNS_A_TEST.fullmatch(text):
            for outcome in (True, False):
                yield Site(finder, one, f"return {outcome}", (*sides(one, test[1], outcome), *guards))
        yield Site(finder, one, text, tuple(guards))


@lru_cache(maxsize=1 << 12)
def code_terms(text: str) -> frozenset[str]:
    return terms_of(text).union(*(said for pattern, said in _IDIOMS.items() if pattern.search(text)))


def _all_terms(statements: Iterable[Statement]) -> frozenset[str]:
    blocks = (one.block if len(one.block) < MOST_ENTRIES else [one] for one in statements)
    return frozenset[str]().union(*(code_terms(text_of(one)) for block in blocks for one in block))
