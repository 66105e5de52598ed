"""What comes out of a standard collection, a tuple or a promise."""

from ibid_server.corpus.resolution.values import TUPLE, Function, Outside, Value, either

_GENERATORS = ("Generator", "AsyncGenerator")
_OPENED = (
    *("Promise", "PromiseLike", "Awaitable", "Coroutine", "Future"),
    *("Iterator", "AsyncIterator", *_GENERATORS, "ContextManager", "AsyncContextManager"),
)
_GIVE_AN_ITEM = ("get", "pop", "popleft", "shift", "find", "findLast", "at", "setdefault", "deref")
_GIVE_THE_SAME = ("values", "filter", "slice", "concat", "sort", "reverse", "copy", "splice")
_TAKE_AN_ITEM = ("forEach", "map", "flatMap", "some", "every", "findIndex", "then")
KEEP_THEIR_ARGUMENT = (
    "list",
    "sorted",
    "reversed",
    "tuple",
    "set",
    "iter",
    "append",
    "copy",
    "deepcopy",
    "from",
)


def item_of(value: Value) -> Value:
    if not isinstance(value, Outside) or not value.parts:
        return None
    if value.name == TUPLE:
        return either(list(value.parts))
    return value.parts[0 if value.name in _GENERATORS else -1]


def part_of(value: Value, place: int) -> Value:
    """Go's `value, ok :=` takes the first part of anything."""
    if not isinstance(value, Outside):
        return None if place else value
    is_tuple = value.name == TUPLE and len(value.parts) > 1
    return next(iter(value.parts[place:]), None) if is_tuple else item_of(value)


def opened(value: Value) -> Value:
    """By `await` or `with`."""
    return item_of(value) if isinstance(value, Outside) and value.name in _OPENED else value


def method_of(collection: Outside, name: str) -> Value:
    item = item_of(collection)
    visitor = (Function((item,), None),)
    if name in ("items", "entries"):
        return Function((), Outside("list", (Outside(TUPLE, (collection.parts[0], item)),)))
    if name in _GIVE_AN_ITEM:
        return Function(visitor, item)
    if name in _GIVE_THE_SAME:
        return Function(visitor, collection)
    return Function(visitor, None) if name in _TAKE_AN_ITEM else Outside(name)
