"""`ibid check`."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ibid_server.cli.open_engine import current_engine
from ibid_server.cli.terminal import common_options, complain, plain, print_json
from ibid_server.errors import IbidError

if TYPE_CHECKING:
    from ibid_server.engine import CheckedNote, Engine, NoteFile, StaleLink

STANDARD_INPUT = "-"
PREVIEW_CHARS = 100
_COLOURS = {"unverified": "yellow", "moved": "yellow", "fixed": "green", "accepted": "green"}
_COLOURS |= {"-": "red", "+": "green"}


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--strict", is_flag=True, help="Exit 1 on a stale citation or a contradicted claim; list only those."
)
@click.option("--fix", is_flag=True, help="Update, in place, the links whose lines have moved.")
@click.option("--accept", is_flag=True, help="Like --fix, and also cite changed lines as they are now.")
@common_options
def check(paths: tuple[str, ...], strict: bool, fix: bool, accept: bool, root: Path, as_json: bool) -> None:
    """Check the claims and citations in each FILE or folder against the workspace. `-` is standard input."""
    if (fix or accept) and STANDARD_INPUT in paths:
        raise click.UsageError(f"--{'fix' if fix else 'accept'} cannot rewrite standard input. Name a file.")
    counts, failed, notices = Counter[str](), list[str](), dict[str, None]()
    with current_engine(root) as engine:
        for name in dict.fromkeys(name for path in paths for name in _names(engine, path, failed)):
            with _reported(name, failed):
                file = None if name == STANDARD_INPUT else Path(os.path.realpath(name))
                checked = engine.check_note(_read(name), file, fix, accept)
                counts.update(claim.verdict for claim in checked.claims)
                counts.update(stale.state for stale in checked.stale)
                counts.update(stale=len(checked.stale), fixed=len(checked.fixed))
                notices |= dict.fromkeys(checked.notices)
                if as_json:
                    print_json(checked)
                else:
                    _show(checked, strict)
    for notice in notices:
        click.echo(plain(notice), err=True)
    if not as_json and (counts or not failed):
        click.echo(_summary(counts))
    if failed or (strict and (counts["stale"] or counts["contradicted"])):
        raise SystemExit(1)


def _names(engine: "Engine", path: str, failed: list[str]) -> Iterator[str]:
    with _reported(path, failed):
        is_folder = path != STANDARD_INPUT and os.path.isdir(path)  # noqa: PTH112 - never raises
        yield from map(str, engine.notes_in(Path(path))) if is_folder else [path]


def _read(name: str) -> "NoteFile":
    from ibid_server.engine import MOST_NOTE_BYTES, NoteFile

    if name == STANDARD_INPUT:
        return NoteFile.of(name, sys.stdin.buffer.read(MOST_NOTE_BYTES + 1))
    return NoteFile.read(name)


@contextmanager
def _reported(name: str, failed: list[str]) -> Iterator[None]:
    """One file's fault does not stop the rest."""
    try:
        yield
    except IbidError as error:
        complain(str(error) if name in str(error) else f"{name}: {error}")
        failed.append(name)


def _show(checked: "CheckedNote", strict: bool) -> None:
    told = {one.message for one in checked.stale}
    doubts = (one for one in checked.doubts if one.verdict == "contradicted" or not strict)
    findings = [
        *((o.line, o.verdict, o.reason or "", _preview(o.words)) for o in doubts if o.reason not in told),
        *((one.line, one.state, one.message, one.diff or "") for one in checked.stale),
        *((one.line, *_mending(one), one.diff or "") for one in checked.fixed),
    ]
    name = "<stdin>" if checked.file == STANDARD_INPUT else checked.file
    for line, kind, reason, details in sorted(findings):
        coloured = click.style(kind, fg=_COLOURS.get(kind, "red"), bold=True)
        click.echo(f"{plain(name)}:{line}: {coloured}: {plain(reason)}")
        for detail in details.split("\n") if details else ():
            colour = _COLOURS.get(detail[:1]) if kind in ("changed", "accepted") else None
            click.secho(f"    {plain(detail)}", fg=colour, dim=not colour)


def _mending(link: "StaleLink") -> tuple[str, str]:
    if link.state == "changed":
        return "accepted", f"The link now cites {link.path} as it is at line {link.start_line}."
    return "fixed", link.message


def _preview(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= PREVIEW_CHARS else text[:PREVIEW_CHARS].rstrip() + "..."


def _summary(counts: Counter[str]) -> str:
    claims = ", ".join(
        f"{counts[verdict]} {verdict}" for verdict in ("supported", "unverified", "contradicted")
    )
    fixed = f", {counts['fixed']} fixed" if counts["fixed"] else ""
    cure = " `ibid check --fix` updates those that moved." if counts["moved"] else ""
    cure += " Once the claims fit the changed lines, use `--accept`." if counts["changed"] else ""
    return f"Claims: {claims}. Citations: {counts['stale']} stale{fixed}.{cure}"
