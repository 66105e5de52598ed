"""Finds the parameter or the local variable that a name stands for, and what it is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ibid_indexer.chunking.languages import ECMA
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution.expressions import Action, Step, start_before, steps_from
from ibid_server.corpus.resolution.signatures import TYPE_FIRST, leading_type, parameters, split
from ibid_server.corpus.resolution.source import NEAR, Site, Source, around, is_whole
from ibid_server.corpus.symbols import Symbol, is_function, is_member

MOST_PLACES, DEEPEST_PATTERN = 400, 3
UNDECLARED = ("python", "notebook", "ruby")
# In these `(name` opens a call, even on a function's first line.
_WITHOUT_PARAMETER_LISTS = ("clojure", "haskell", "ocaml", "nix", "powershell", "cmake", "graphql")
_EARLIER, _LATER = r"(?P<earlier>(?:\*?[\w.]+, )*)\Z", r"(?P<later>(?:, \*?[\w.]+)*)"
_KEYWORD = re.compile(rf"\b(?:let|const|var|val|local|using)(?: mut)? {_EARLIER}")
_LINE_START = re.compile(rf"\s*{_EARLIER}")
_LIST = re.compile(_EARLIER)
_LOOP = re.compile(rf"\bfor (?:await )?\(?(?:(?:let|const|var|val) )?{_EARLIER}")
_OVER = re.compile(rf"{_LATER}\)? (?:in|of|:= range) ")
_SHORT = re.compile(rf"{_LATER} := ")
_DECLARED = re.compile(rf"{_LATER}(?P<colon>!?: )?")
GIVEN = re.compile(r"\s*=(?![=>])\s*")
_TYPED = re.compile(r"(?:^|[(;])\s*(?:\w+ )*?(?!return|else|throw|new)([\w.:]+(?:<.*>)?(?:\[\])?) [*&]*\Z")
_DEFINER = re.compile(r"\b(?:def|function\*?|class|fn) \Z")
_LAMBDA = re.compile(r"\blambda [\w, *]*\Z|(?:[({]|\bdo|\bmove) ?\|[\w, &]*\Z")
_ANONYMOUS = re.compile(r"\b(?:function\*? ?[\w$]*|catch ?|func(?: ?\(.*\))? ?\w*(?:\(.*\))? ?)\Z")
_CONTROL = re.compile(r"\b(?:if|while|for|switch|with|await) ?\Z")
_BODY = re.compile(r"\s*(?::[^;=]{1,300}?)?(?P<arrow>=>\s*|(?=\{))")
_IN_A_PATTERN = re.compile(r"(?:[{\[(,]|(?P<key>[\w$]+):|\.\.\.)\s*\Z")
_ENDS_A_PART = re.compile(r"\s*(?:[,}\])]|=(?![=>]))")


@dataclass(frozen=True)
class Binding:
    site: Site
    span: range
    """Where it is in force."""
    annotation: str = ""
    value: int | None = None
    """Where the expression starts that it is given."""
    steps: tuple[Step, ...] = ()
    """From that value or that type to the variable, as in a loop or a pattern."""
    parameter: tuple[int, int] | None = None
    """Where its function's parameters start, and its place among them."""


def bindings_of(corpus: Corpus, site: Site, name: str) -> Iterator[Binding]:
    """Those in force at a site, the nearest first."""
    source, functions = site.source, _functions(corpus, site)
    is_undeclared = source.language in UNDECLARED
    floors = [source.start_of(one.definition.line) for one in functions[-1:]]
    floor = min(floors if floors and is_undeclared else [*floors, source.margin_before(site.offset)])
    if is_undeclared and _is_global(source.text[floor : site.offset], name):
        return
    for offset in _places(site, name, floor):
        found = _binding(corpus, site.at(offset), offset + len(name))
        if found and (offset == site.offset or site.offset in found.span):
            yield found


def _places(site: Site, name: str, floor: int) -> Iterator[int]:
    source, text = site.source, site.source.text
    # A comprehension names its variable after it uses it.
    opener = source.bracket_around(site.offset) if source.language in UNDECLARED else -1
    while opener >= 0:
        if (loop := text.find("for ", site.offset, end := source.partner(opener))) >= 0:
            yield from _backwards(text, name, loop, end)
        opener = source.bracket_around(opener)
    yield from _backwards(text, name, floor, site.offset + len(name))


def _backwards(text: str, name: str, floor: int, end: int) -> Iterator[int]:
    left = MOST_PLACES
    while left and (start := text.rfind(name, floor, end)) >= 0:
        end = start + len(name) - 1
        is_member = text.endswith(".", 0, start) and not text.endswith("...", 0, start)
        is_owner = text.startswith(".", end + 1)
        if not (is_member or is_owner) and is_whole(text, start, end + 1):
            left -= 1
            yield start


def _is_global(code: str, name: str) -> bool:
    return "global " in code and bool(re.search(rf"\bglobal [\w, ]*\b{re.escape(name)}\b", code))


def _functions(corpus: Corpus, site: Site) -> list[Symbol]:
    return [one for one in around(corpus, site) if is_function(one) and one.definition.line <= site.line]


@memoized
def _binding(corpus: Corpus, site: Site, end: int, depth: int = 0) -> Binding | None:
    """What a name or a pattern, which ends at `end`, is bound to there."""
    return (
        _as_parameter(corpus, site, end)
        or _in_a_loop(corpus, site, end)
        or _as_variable(corpus, site, end)
        or _in_a_pattern(corpus, site, end, depth)
    )


def _as_parameter(corpus: Corpus, site: Site, end: int) -> Binding | None:
    source, start = site
    if source.text.startswith(" =>", end) and source.language in (*ECMA, "csharp", "scala"):
        is_result = source.before(start).endswith("): ")
        return None if is_result else Binding(site, range(end, _body_end(source, end)), parameter=(start, 0))
    opener = source.bracket_around(start)
    if _LAMBDA.search(source.before(start)):
        return Binding(site, range(end, _block_end(corpus, site)))
    if opener < 0 or source.text[opener] != "(" or not (stop := _function_end(corpus, site.at(opener))):
        return None
    listed = parameters(annotated(source, opener + 1, source.partner(opener)), source.language)
    for place, one in enumerate(listed):
        if opener + 1 + one.start == start:
            span = range(source.partner(opener), stop)
            return Binding(site, span, one.annotation, parameter=(opener, place))
    return None


def annotated(source: Source, start: int, end: int) -> str:
    """Some code, with the types that Python puts in quotes."""
    code = source.text[start:end]
    if '"' not in code or source.language not in UNDECLARED:
        return code
    return re.sub(
        r'"\0+"', lambda it: f" {source.written[start + it.start() + 1 : start + it.end() - 1]} ", code
    )


@memoized
def _function_end(corpus: Corpus, opener: Site) -> int | None:
    """Of the function whose parameters a bracket holds, if it holds any."""
    source, before = opener.source, opener.source.before(opener.offset)
    if source.language in _WITHOUT_PARAMETER_LISTS:
        return None
    for function in _functions(corpus, opener)[:1]:
        head = rf"{re.escape(function.definition.name)} ?(?:[<\[].*[>\]])?\Z"
        is_head = "{" not in before.replace("{}", "") if source.language == "go" else re.search(head, before)
        if function.definition.line == opener.line and is_head:
            return source.start_of(function.definition.end_line + 1)
    end = source.partner(opener.offset) + 1
    is_method = source.language in ECMA and not _CONTROL.search(before) and _BODY.match(source.text, end)
    return _body_end(source, end) if is_method or _ANONYMOUS.search(before) else None


def _body_end(source: Source, start: int) -> int:
    """`start` is where a function's parameters end."""
    body = _BODY.match(source.text, start)
    start = body.end() if body else source.text.find(" {", start, source.text.find("\n", start)) + 1
    if not start or source.text.startswith("{", start):
        return source.partner(start) if start else 0
    return start + len(split(source.text[start : start + 10 * NEAR], ",;)]}")[0])


def _block_end(corpus: Corpus, site: Site) -> int:
    source = site.source
    if (opener := source.bracket_around(site.offset)) >= 0:
        end = source.partner(opener)
        is_head = source.text[opener] == "(" and source.language not in UNDECLARED
        return max(end, _body_end(source, end + 1)) if is_head else end
    # A nested function's name belongs to the one around it.
    is_defined = _DEFINER.search(source.before(site.offset))
    for one in around(corpus, site):
        is_own = one.definition.line == site.line and (is_defined or not is_function(one))
        if not is_own:
            return source.start_of(one.definition.end_line + 1)
    return len(source.text)


def _in_a_loop(corpus: Corpus, site: Site, end: int) -> Binding | None:
    source = site.source
    if not (over := _OVER.match(source.text, end)) or not (loop := _LOOP.search(source.before(site.offset))):
        return None
    steps = (Step(Action.ITEM), *_part(loop, over))
    if source.language == "go":
        steps = (Step(Action.ITEM if loop["earlier"] else Action.LITERAL),)
    opener = source.bracket_around(site.offset)
    is_comprehension = opener >= 0 and source.language in UNDECLARED
    start = opener if is_comprehension else steps_from(site.at(over.end()))[1]
    return Binding(site, range(start, _block_end(corpus, site)), value=over.end(), steps=steps)


def _as_variable(corpus: Corpus, site: Site, end: int) -> Binding | None:
    source, before = site.source, site.source.before(site.offset)
    if _DEFINER.search(before):
        is_method = any(is_member(one) and one.definition.line == site.line for one in around(corpus, site))
        return None if is_method else _given(corpus, site, None)
    if before.endswith(" as ") and source.language in UNDECLARED and "import " not in before:
        return _given(corpus, site, start_before(site.at(site.offset - 4)), steps=(Step(Action.OPEN),))
    if (short := _SHORT.match(source.text, end)) and (listed := _LIST.search(before)):
        return _given(corpus, site, short.end(), steps=_part(listed, short))
    if source.language in TYPE_FIRST and (typed := _TYPED.search(before)) and typed[1] != "var":
        is_declared = source.text[end : end + 2].strip()[:1] in ("=", ";", ":")
        return _given(corpus, site, None, typed[1]) if is_declared else None
    if keyword := _KEYWORD.search(before):
        return _declared(corpus, site, end, keyword, needs_more=False)
    if source.language in UNDECLARED and source.bracket_around(site.offset) < 0:
        return (alone := _LINE_START.match(before)) and _declared(corpus, site, end, alone, needs_more=True)
    return None


def _declared(corpus: Corpus, site: Site, end: int, lead: re.Match[str], needs_more: bool) -> Binding | None:
    source, annotation = site.source, ""
    if not (rest := _DECLARED.match(source.text, end)):
        return None
    end = rest.end()
    if rest["colon"] or source.language == "go":
        code = annotated(source, end, end + NEAR)
        annotation = leading_type(code)
        end += code.find(annotation) + len(annotation)
    given = GIVEN.match(annotated(source, end, end + NEAR))
    if needs_more and not (given or annotation):
        return None
    if given and source.text.startswith("require(", end + given.end()):
        return None
    return _given(
        corpus, site, given and end + given.end(), annotation, () if annotation else _part(lead, rest)
    )


def _given(
    corpus: Corpus, site: Site, value: int | None, annotation: str = "", steps: tuple[Step, ...] = ()
) -> Binding:
    """In `card = card.copy()` the second is the earlier one, but a script's function may call itself."""
    is_later = value is not None and site.source.language not in ECMA
    start = steps_from(site.at(value or 0))[1] if is_later else site.offset
    return Binding(site, range(start, _block_end(corpus, site)), annotation, value, steps)


def _part(lead: re.Match[str], rest: re.Match[str]) -> tuple[Step, ...]:
    """The step to one of several variables."""
    is_alone = not (lead["earlier"] or rest["later"])
    return () if is_alone else (Step(Action.PART, text=str(lead["earlier"].count(","))),)


def _in_a_pattern(corpus: Corpus, site: Site, end: int, depth: int) -> Binding | None:
    source, start = site
    if source.language in (*UNDECLARED, "go") or not _ENDS_A_PART.match(source.text, end):
        return None
    opener, lead = source.bracket_around(start), _IN_A_PATTERN.search(source.text, max(start - 80, 0), start)
    if opener < 0 or not lead or depth > DEEPEST_PATTERN:
        return None
    if source.text[opener] == "{":
        step = Step(Action.MEMBER, start, lead["key"] or source.text[start:end])
    else:
        step = Step(Action.PART, text=str(source.text.count(",", opener, start)))
    whole = _binding(corpus, site.at(opener), source.partner(opener) + 1, depth + 1)
    return whole and replace(whole, site=site, steps=(*whole.steps, step))
