"""Prints the commands, settings and public functions of the ibid that this Python has installed."""

import dataclasses
import inspect
import json
import typing
from importlib.metadata import entry_points

import click

from ibid_server import types
from ibid_server.config import Settings
from ibid_server.engine import Engine


def command_line():
    [script] = entry_points(group="console_scripts", name="ibid")
    return script.load()


def declared():
    settings = [f"{name} = {json.dumps(value)}" for name, value in dataclasses.asdict(Settings()).items()]
    return {
        **dict(_commands("ibid", command_line(), None)),
        "settings": settings,
        **dict(_engine()),
        **dict(_types()),
    }


def _commands(name, command, parent):
    context = click.Context(command, parent, **command.context_settings)
    facts, position = [], 0
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Argument):
            position += 1
            spellings, traits = [f"argument {position}"], {"takes many": parameter.nargs == -1}
        else:
            spellings = parameter.opts + parameter.secondary_opts
            traits = {"takes no value" if parameter.is_flag else "takes a value": True}
            traits["may be repeated"] = parameter.multiple
        traits |= {f"may be {choice}": True for choice in getattr(parameter.type, "choices", ())}
        traits[f"= {parameter.default}"] = type(parameter.default) in (int, str)
        facts += spellings + [f"{one} {trait}" for one in spellings for trait in traits if traits[trait]]
        facts += [f"requires {spellings[0]}"] * parameter.required
    yield name, facts
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _commands(f"{name} {inner}", command.get_command(context, inner), context)


def _engine():
    yield (
        "Engine",
        _parameters(Engine) + [name for name in ("__enter__", "__exit__") if hasattr(Engine, name)],
    )
    for name, member in inspect.getmembers(Engine):
        if isinstance(member, property) and not name.startswith("_"):
            yield f"Engine.{name}", ["property"]
        elif callable(member) and not name.startswith("_") and name != "retriever":
            kind = "awaited" if inspect.iscoroutinefunction(member) else "called"
            yield f"Engine.{name}", [kind, *_parameters(member)]


def _types():
    for name, member in vars(types).items():
        if dataclasses.is_dataclass(member) and not name.startswith("_"):
            properties = inspect.getmembers(member, lambda one: isinstance(one, property))
            bases = [f"is a {base.__name__}" for base in member.__mro__[1:-1]]
            yield (
                f"types.{name}",
                [*_parameters(member), *(f"property {one}" for one, _ in properties), *bases],
            )
        elif typing.get_origin(member) is typing.Literal:
            yield f"types.{name}", [f"may be {value}" for value in typing.get_args(member)]


def _parameters(function):
    facts = []
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for position, one in enumerate(parameters, 1):
        facts += [one.name] * (one.kind != one.POSITIONAL_ONLY)
        facts += [f"{one.name} at position {position}"] * (one.kind != one.KEYWORD_ONLY)
        if one.default is one.empty:
            facts.append(f"requires {one.name}")
        elif not callable(one.default):
            facts.append(f"{one.name} = {one.default!r}")
    return facts


if __name__ == "__main__":
    print(json.dumps(declared()))
