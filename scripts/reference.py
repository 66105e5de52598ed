"""Rewrites the generated parts of docs/reference.md from the code."""

import ast
import asyncio
import dataclasses
import inspect
import itertools
import json
import re
import textwrap
import types
import typing
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from ibid_indexer.config import IndexConfig
from ibid_server import types as records
from ibid_server.cli import main
from ibid_server.cli.filter_options import FilteredCommand
from ibid_server.config import WORKSPACE_KEYS, Settings
from ibid_server.lsp import commands, methods
from ibid_server.mcp.server import create_server
from ibid_server.mcp.tools import Tools
from ibid_server.query.filters import KEYS
from ibid_server.wire import camel_case

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_COMMON_OPTIONS = ("root", "as_json")
_LIMIT = "max_"
_SENT = (records.Found, records.References, records.Answer, records.AnswerProgress, records.Status)
_PLAIN_TYPES = {str: "string", int: "number", float: "number", bool: "boolean"}


def generated(page: str) -> str:
    return _PART.sub(lambda part: part[1] + "\n".join(_PARTS[part[2]]()) + "\n" + part[3], page)


def _commands(group: click.Group = main, parent: click.Context | None = None) -> Iterator[str]:
    """A command keeps the help option of its first context, so each gets the one that a real run gives."""
    context = click.Context(group, parent, group.name if parent else "ibid", **group.context_settings)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        assert command is not None
        if isinstance(command, click.Group):
            yield from _commands(command, context)
        else:
            yield _command(click.Context(command, context, name))


def _command(context: click.Context) -> str:
    """Its usage and summary. `--help` has the rest."""
    command, path = context.command, context.command_path
    arguments = command.collect_usage_pieces(context)[1:]
    summary = inspect.cleandoc(_required(command.help, path)).split("\n\n")[0]
    return _item(" ".join([path, *_options(command), *arguments]), summary)


def _options(command: click.Command) -> Iterator[str]:
    filtered = isinstance(command, FilteredCommand)
    for option in command.params:
        is_filter = filtered and str(option.name).removeprefix("not_") in KEYS
        if (
            isinstance(option, click.Option)
            and option.name not in _COMMON_OPTIONS
            and not (is_filter or option.hidden)
        ):
            yield f"[{max(option.opts, key=len)}]"
    if filtered:
        yield "[FILTERS]"


def _settings() -> Iterator[str]:
    for name, default, meaning in _setting_rows():
        if not name.startswith(_LIMIT):
            yield _item(f"{name} = {default}", meaning)


def _limits() -> Iterator[str]:
    rows = (
        (f"`{name}`", default, meaning)
        for name, default, meaning in _setting_rows()
        if name.startswith(_LIMIT)
    )
    yield _table(("Setting", "Default", "Meaning"), rows)


def _setting_rows() -> Iterator[tuple[str, str, str]]:
    meanings = _field_docs(IndexConfig) | _field_docs(Settings)
    for one in dataclasses.fields(Settings):
        mark = " †" * (one.name in WORKSPACE_KEYS)
        yield one.name, json.dumps(one.default), _required(meanings.get(one.name), one.name) + mark


def _types() -> Iterator[str]:
    found: dict[type, None] = {}
    for record in _SENT:
        _collect(record, found)
    yield "\n".join(["```ts", *map(_declaration, found), "```"])


def _collect(kind: Any, found: dict[type, None]) -> None:
    """The records that a type is made of come before it."""
    is_record = isinstance(kind, type) and dataclasses.is_dataclass(kind)
    parts = [*kind.__bases__, *typing.get_type_hints(kind).values()] if is_record else typing.get_args(kind)
    for part in parts:
        _collect(part, found)
    if is_record:
        found[kind] = None


def _declaration(record: type) -> str:
    bases = "".join(f"{base.__name__} & " for base in record.__bases__ if base is not object)
    hints = typing.get_type_hints(record)
    fields = (
        camel_case(name)
        + "?" * (type(None) in typing.get_args(hints[name]))
        + f": {_typescript(hints[name])}"
        for name in inspect.get_annotations(record)
    )
    return _wrapped(f"type {record.__name__} = {bases}{{{', '.join(fields)}}}")


def _typescript(kind: Any) -> str:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (types.UnionType, typing.Union):
        return " | ".join(_typescript(part) for part in parts if part is not type(None))
    if origin in (list, tuple):
        return f"{_typescript(parts[0])}[]"
    return _PLAIN_TYPES.get(kind) or str(kind.__name__)


def _methods() -> Iterator[str]:
    for method in sorted(methods.METHODS):
        handler = methods.load(method)
        text, takes_params = inspect.getdoc(handler) or "", len(inspect.signature(handler).parameters) > 1
        yield _item(
            method, _required("Result: " in text and ("Params: " in text) == takes_params and text, method)
        )


def _editor_commands() -> Iterator[str]:
    for name, run in commands.COMMANDS.items():
        argument, _, does = _required(run.__doc__, name).rpartition("`: ")
        yield _item(f"{name}({argument.removeprefix('`')})", does[0].upper() + does[1:])


def _tools() -> Iterator[str]:
    """Each one's arguments and first sentence. The server's own listing has the rest."""
    for tool in asyncio.run(create_server(Tools(Path())).list_tools()):
        arguments = (name + "?" * ("default" in one) for name, one in tool.input_schema["properties"].items())
        summary = re.split(r"(?<=\.)\s", _required(tool.description, tool.name))[0]
        yield _item(f"{tool.name}({', '.join(arguments)})", summary)


def _field_docs(record: type) -> dict[str, str]:
    [definition] = ast.parse(inspect.getsource(record)).body
    assert isinstance(definition, ast.ClassDef)
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(after.value).split())
        for field, after in itertools.pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _required(text: str | typing.Literal[False] | None, name: str) -> str:
    if not text:
        raise SystemExit(f"{name} lacks its description. Write its docstring as docs/architecture.md says.")
    return text


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in [heads, *rows])
    first, *rest = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([first, "|---" * len(heads) + "|", *rest])


def _item(name: str, text: str) -> str:
    return _wrapped(f"- `{name}`: {text}")


def _wrapped(text: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 116, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


_PARTS = {
    "commands": _commands,
    "settings": _settings,
    "limits": _limits,
    "types": _types,
    "methods": _methods,
    "editor_commands": _editor_commands,
    "tools": _tools,
}

if __name__ == "__main__":
    PAGE.write_text(generated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
