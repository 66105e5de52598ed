"""Calls a function with the fields of a JSON object, and names what is wrong with them."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NewType, TypeVar, Union, get_args, get_origin

from cattrs import Converter
from cattrs.errors import CattrsError

from ibid_server.errors import UsageError
from ibid_server.wire import camel_case

T = TypeVar("T")
Count = NewType("Count", int)
"""A whole number from 1, such as a line."""
_WANTED: dict[object, str] = {
    str: "a string",
    int: "a whole number",
    Count: "1 or more, as a whole number",
    bool: "true or false",
    list[str]: "an array of strings",
    list[int]: "an array of whole numbers",
    dict[str, str]: "an object of strings",
}
_signature = cache(inspect.signature)


def call(function: Callable[..., T], given: object, name: str, *leading: object) -> T:
    """The parameters after `leading` come from `given` by their camelCase names.

    Null stands for absent, and so does an empty string for one of several choices.
    """
    if not isinstance(fields := {} if given is None else given, dict):
        raise UsageError(f"`{name}` is not an object. Send an object with named fields.")
    arguments = {}
    for parameter in list(_signature(function).parameters.values())[len(leading) :]:
        key, kind = camel_case(parameter.name), parameter.annotation
        value = fields.get(key)
        if value is not None and not (value == "" and get_origin(kind) is Literal):
            try:
                arguments[parameter.name] = _converter.structure(value, kind)
            except (TypeError, CattrsError):
                raise UsageError(f"`{key}` in `{name}` is not valid. Send {_wanted(kind)}.") from None
        elif parameter.default is parameter.empty:
            raise UsageError(f"`{key}` is missing from `{name}`. Send {_wanted(kind)}.")
    return function(*leading, **arguments)


def _wanted(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return f"one of: {', '.join(get_args(kind))}"
    if get_origin(kind) in (Union, UnionType):
        return " or ".join(_wanted(one) for one in get_args(kind) if one is not NoneType)
    return _WANTED.get(kind, "an array" if get_origin(kind) is list else "an object")


def _exactly(value: Any, kind: type) -> Any:
    """cattrs would take 7 for "7", and a string for an array of its letters."""
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _count(value: object, _kind: object) -> Count:
    if (number := _exactly(value, int)) < 1:
        raise TypeError(Count)
    return Count(number)


def _array(value: object, kind: object) -> list[Any]:
    return [_converter.structure(item, get_args(kind)[0]) for item in _exactly(value, list)]


def _object(value: object, kind: object) -> dict[str, Any]:
    return {key: _converter.structure(item, get_args(kind)[1]) for key, item in _exactly(value, dict).items()}


def _made_of(container: type) -> Callable[[object], bool]:
    return lambda kind: get_origin(kind) is container


_converter = Converter()
_converter.register_structure_hook_func(is_dataclass, lambda value, kind: call(kind, value, kind.__name__))
_converter.register_structure_hook_func(lambda kind: kind is Count, _count)
_converter.register_structure_hook_func(_made_of(list), _array)
_converter.register_structure_hook_func(_made_of(dict), _object)
for _plain in (str, int, bool):
    _converter.register_structure_hook(_plain, _exactly)
