"""What an expression stands for, as far as annotations, constructors and `return` statements say."""

import builtins
from collections.abc import Callable, Hashable, Iterable
from itertools import islice

from ibid_indexer.chunking.languages import ECMA
from ibid_server.corpus.catalog import MOST_MEMOIZED, remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution import containers, declarations
from ibid_server.corpus.resolution.annotations import aliased, function_type, own_type, type_named, type_of
from ibid_server.corpus.resolution.bindings import Binding, bindings_of
from ibid_server.corpus.resolution.by_name import EXPLICIT_RECEIVERS, is_defined
from ibid_server.corpus.resolution.declarations import Declaration
from ibid_server.corpus.resolution.expressions import Action, Step, steps_before, steps_from
from ibid_server.corpus.resolution.hierarchy import ancestry, bases_of, member_of
from ibid_server.corpus.resolution.modules import WITH_MODULES, global_named, in_module
from ibid_server.corpus.resolution.source import Site
from ibid_server.corpus.resolution.values import (
    Either,
    Function,
    Literal,
    Module,
    Outside,
    Value,
    either,
    options_of,
)
from ibid_server.corpus.symbols import Symbol, is_container, is_function, is_type

DEEPEST, MOST_STEPS, MOST_TRIED = 24, 600, 4
OWN = ("self", "this", "$this", "cls", "Self", "static")
SUPER = ("super", "parent")
_GLOBALS = {*containers.KEEP_THEIR_ARGUMENT, "console", "document", "process", "window"}


@remembered
def _known(_: Corpus) -> dict[Hashable, Value]:
    return {}


def _is_built_in(corpus: Corpus, name: str, language: str) -> bool:
    """Of a name that nothing binds or imports. Any other may be a variable that was overlooked."""
    if language in ECMA and name[0].isupper():
        return not is_defined(corpus, name)
    return name in _GLOBALS or (language == "python" and callable(getattr(builtins, name, None)))


class Inference:
    """For one use of a name. Its work is bounded, and what it finds in full is kept for the next."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._known = corpus, _known(corpus)
        self._open: set[Hashable] = set()
        self._steps = self._cuts = 0

    def before(self, end: Site) -> Value:
        """The value of the expression that ends at a site."""
        return self._held(self._follow(end, None, steps_before(end)))

    def member(self, owner: Value, name: str) -> Value:
        """A definition, or the value of a field that has none."""
        match owner:
            case Module():
                return in_module(self._corpus, owner, name)
            case Outside():
                return containers.method_of(owner, name) if owner.parts else Outside(name)
            case Either():
                found = [self.member(one, name) for one in owner.options]
                own = (one for one in found if isinstance(one, Symbol))
                return next(own, None) or (found[0] if all(found) else None)
            case Literal():
                spread = (self.member(self._declared(one), name) for one in declarations.spread(owner.site))
                own_entry = self._first(declarations.entry(self._corpus, owner.site, name))
                return own_entry or self._once((owner, name), lambda: next(filter(None, spread), None))
            case Symbol():
                return self._once((owner, name), lambda: self._member(owner, name))
        return Outside(name) if owner else None

    def _member(self, owner: Symbol, name: str) -> Value:
        corpus = self._corpus
        if found := member_of(corpus, owner, name):
            return found
        if not is_container(owner):
            is_alias = is_type(owner) and owner.file.language == "go"
            return self.member(aliased(corpus, owner), name) if is_alias else None
        if name == "new":
            return Function((), owner)
        # Go names an embedded field after its type.
        if embedded := [one for one in ancestry(corpus, owner)[1:] if one.definition.name == name]:
            return embedded[0]
        return self._first(
            one for base in ancestry(corpus, owner) for one in declarations.fields(corpus, base, name)
        )

    def _once(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        if (known := self._known.get(key, self)) is not self:
            return known  # type: ignore[return-value]
        self._steps += 1
        if key in self._open or len(self._open) > DEEPEST or self._steps > MOST_STEPS:
            self._cuts += 1
            return None
        cuts = self._cuts
        self._open.add(key)
        value = work_out()
        self._open.remove(key)
        if len(self._known) > 4 * MOST_MEMOIZED:
            self._known.clear()
        if cuts == self._cuts:
            self._known[key] = value
        return value

    def _at(self, site: Site) -> Value:
        return self._once(site, lambda: self._follow(site, None, steps_from(site)[0]))

    def _follow(self, site: Site, value: Value, steps: Iterable[Step]) -> Value:
        for step in steps:
            value = self._step(site.at(step.offset) if step.offset else site, self._held(value), step)
        return value

    def _step(self, site: Site, value: Value, step: Step) -> Value:
        match step.action:
            case Action.NAME:
                return self._named(site, step.text)
            case Action.TYPE:
                return type_of(self._corpus, site, step.text)
            case Action.LITERAL:
                return Outside()
            case Action.OBJECT:
                return Literal(site)
            case Action.FUNCTION:
                return Function((), self._first(declarations.results(self._corpus, site)))
            case Action.MEMBER:
                return self.member(value, step.text)
            case Action.CALL:
                return self._called(site, value)
            case Action.ITEM:
                return containers.item_of(self._underlying(value))
            case Action.PART:
                return containers.part_of(self._underlying(value) if step.offset else value, int(step.text))
        return containers.opened(value)

    def _named(self, site: Site, name: str) -> Value:
        corpus, language = self._corpus, site.source.language
        if name in SUPER[: 1 + (language == "php")]:
            own = own_type(corpus, site)
            return (own and either([*bases_of(corpus, own)])) or Outside(name)
        if name in OWN and language != "go" and (own := own_type(corpus, site)):
            return own
        if bindings := list(islice(bindings_of(corpus, site, name), MOST_TRIED)):
            return next(filter(None, map(self._bound, bindings)), None)
        if found := self.unbound(site, name):
            return found
        if language not in WITH_MODULES:
            return type_named(corpus, site, name) if name[0].isupper() else None
        return Outside(name) if _is_built_in(corpus, name, language) else None

    def unbound(self, site: Site, name: str) -> Value:
        """What a name means that is no local variable."""
        if site.source.language not in EXPLICIT_RECEIVERS and (own := own_type(self._corpus, site)):
            member = member_of(self._corpus, own, name)
            if member and member.definition.kind != "constructor":
                return member
        return global_named(self._corpus, site, name)

    def _bound(self, binding: Binding) -> Value:
        return self._once(binding, lambda: self._follow(binding.site, self._given(binding), binding.steps))

    def _given(self, binding: Binding) -> Value:
        corpus, site = self._corpus, binding.site
        if binding.annotation:
            return type_of(corpus, site, binding.annotation)
        if binding.parameter:
            return self._passed(site, *binding.parameter)
        if defined := declarations.defined_at(corpus, site):
            return defined
        return self._first(declarations.assignments(binding))

    def _passed(self, site: Site, start: int, place: int) -> Value:
        """To a parameter of a callback, by what takes the callback."""
        if fixture := declarations.fixture(self._corpus, site):
            return self._result(fixture)
        if not (argument := declarations.argument_at(site.at(start))):
            return None
        taker = self._signature(self.before(argument[0]))
        callback = self._signature(next(iter(taker.parameters[argument[1] :]), None)) if taker else None
        return next(iter(callback.parameters[place:]), None) if callback else None

    def _signature(self, value: Value) -> Function | None:
        if isinstance(value, Either):
            return next(filter(None, map(self._signature, value.options)), None)
        if isinstance(value, Symbol) and is_container(value):
            value = member_of(self._corpus, value, "constructor")
        if isinstance(value, Symbol) and is_function(value):
            return function_type(self._corpus, *declarations.signature(self._corpus, value))
        return value if isinstance(value, Function) else None

    def _held(self, value: Value) -> Value:
        """A variable, a field or a property stands for its value."""
        if not isinstance(value, Symbol) or is_type(value):
            return value
        if is_function(value):
            return self._result(value) if declarations.is_property(self._corpus, value) else value
        found = self._once((value, "="), lambda: self._first(declarations.values(self._corpus, value)))
        # A script adds methods to any object, as in `app.use = function () {}`.
        return (
            either([value, found])
            if value.file.language in ECMA and declarations.has_members(self._corpus, value)
            else found
        )

    def _called(self, arguments: Site, callee: Value) -> Value:
        match callee:
            case Function():
                return callee.result
            case Either():
                # A variable with members is among the values that it holds, so those are not held again.
                held = (value for one in callee.options for value in options_of(self._held(one)))
                return either([self._called(arguments, one) for one in held])
            case Outside() if callee.name in containers.KEEP_THEIR_ARGUMENT:
                return self._held(self._at(arguments.at(arguments.offset + 1)))
            case Outside():
                is_made = (
                    callee.name[:1].isupper() or callee.name in SUPER or arguments.source.language == "go"
                )
                return Outside(callee.name) if is_made else None
            case Symbol() if is_function(callee):
                return self._result(callee)
            case Symbol():
                underlying = self._underlying(callee)
                return underlying.result if isinstance(underlying, Function) else callee
        return None

    def _underlying(self, value: Value) -> Value:
        is_alias = isinstance(value, Symbol) and value.definition.kind == "type"
        return aliased(self._corpus, value) if is_alias and isinstance(value, Symbol) else value

    def _result(self, function: Symbol) -> Value:
        return self._once(
            (function, "()"), lambda: self._first(declarations.returned(self._corpus, function))
        )

    def _first(self, found: Iterable[Declaration | Symbol]) -> Value:
        """The first that is known."""
        return next(filter(None, map(self._declared, islice(found, MOST_TRIED))), None)

    def _declared(self, one: Declaration | Symbol) -> Value:
        if isinstance(one, Symbol):
            return one
        return type_of(self._corpus, *one) if one.annotation else self._held(self._at(one.site))
