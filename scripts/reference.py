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
from importlib import import_module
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
_SENT = (records.Found, records.Answer, records.AnswerProgress, records.Status)
_PLAIN_TYPES = {str: "string", int: "number", float: "number", bool: "boolean"}


def generated(page: str) -> str:
    return _PART.sub(lambda part: part[1] + "\n\n".join(_PARTS[part[2]]()) + "\n" + part[3], page)


def _commands(group: click.Group = main, path: str = "ibid") -> Iterator[str]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        assert command is not None
        if isinstance(command, click.Group):
            yield from _commands(command, f"{path} {name}")
        else:
            yield from _command(command, f"{path} {name}")


def _command(command: click.Command, path: str) -> Iterator[str]:
    context = click.Context(command)
    yield f"### `{' '.join([path, *command.collect_usage_pieces(context)[1:]])}`"
    for paragraph in inspect.cleandoc(_required(command.help, path)).split("\n\n"):
        yield f"```text{paragraph[1:]}\n```" if paragraph.startswith("\b") else paragraph
    if rows := list(_options(command, context)):
        yield _table(("Option", "Does"), rows)


def _options(command: click.Command, context: click.Context) -> Iterator[tuple[str, str]]:
    filtered = isinstance(command, FilteredCommand)
    for option in command.params:
        is_filter = filtered and str(option.name).removeprefix("not_") in KEYS
        is_own = isinstance(option, click.Option) and option.name not in _COMMON_OPTIONS and not is_filter
        if is_own and (record := option.get_help_record(context)):
            yield f"`{record[0]}`", record[1]
    if filtered:
        yield (
            ", ".join(f"`--{key}`" for key in KEYS),
            "[Filters](search.md). `--not-path` and the like leave out.",
        )


def _settings() -> Iterator[str]:
    meanings = _field_docs(IndexConfig) | _field_docs(Settings)
    rows = (
        (
            f"`{one.name}`",
            f"`{json.dumps(one.default)}`",
            _required(meanings.get(one.name), one.name),
            "Yes" * (one.name in WORKSPACE_KEYS),
        )
        for one in dataclasses.fields(Settings)
    )
    yield _table(("Setting", "Default", "Meaning", "`.ibid.toml`"), rows)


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
    hints, docs = typing.get_type_hints(record), _field_docs(record)
    lines = [f"type {record.__name__} = {bases}{{"]
    for name in inspect.get_annotations(record):
        optional = "?" * (type(None) in typing.get_args(hints[name]))
        comment = f"  // {docs[name]}" if name in docs else ""
        lines.append(f"  {camel_case(name)}{optional}: {_typescript(hints[name])}{comment}")
    return "\n".join([*lines, "}"])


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
    for method, module in sorted(methods.MODULES.items()):
        text = inspect.getdoc(import_module(module)) or ""
        _required(
            text.startswith(f"`{method}`: ") and "Params: " in text and "Result: " in text and text, method
        )
        first, *rest = text.removeprefix(f"`{method}`: ").split("\n\n")
        yield from (f"#### `{method}`", *map(_wrapped, [first[0].upper() + first[1:], *rest]))


def _editor_commands() -> Iterator[str]:
    described = {
        name: _required(run.__doc__, name).rpartition("`: ") for name, run in commands.COMMANDS.items()
    }
    rows = (
        (f"`{name}`", f"{argument}`", does.capitalize()) for name, (argument, _, does) in described.items()
    )
    yield _table(("Command", "Argument", "Does"), rows)


def _tools() -> Iterator[str]:
    for tool in asyncio.run(create_server(Tools(Path())).list_tools()):
        arguments = tool.input_schema["properties"].items()
        rows = (
            (
                f"`{name}`",
                f"`{json.dumps(one['default'])}`" if "default" in one else "Required",
                one["description"],
            )
            for name, one in arguments
        )
        yield from (f"### `{tool.name}`", _wrapped(_required(tool.description, tool.name)))
        yield _table(("Argument", "Default", "Meaning"), rows)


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
        raise SystemExit(f"{name} lacks its description. Write its docstring as docs/contributing.md says.")
    return text


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in [heads, *rows])
    first, *rest = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([first, "|---" * len(heads) + "|", *rest])


def _wrapped(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 116, break_long_words=False, break_on_hyphens=False)


_PARTS = {
    "commands": _commands,
    "settings": _settings,
    "types": _types,
    "methods": _methods,
    "editor_commands": _editor_commands,
    "tools": _tools,
}

if __name__ == "__main__":
    PAGE.write_text(generated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
