"""`ibid check`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ibid_server.cli.open_engine import current_engine
from ibid_server.cli.terminal import common_options, complain, plain, print_json
from ibid_server.errors import IbidError

if TYPE_CHECKING:
    from ibid_server.engine import CheckedNote

STANDARD_INPUT = "-"
PREVIEW_CHARS = 100
_COLOURS = {"unverified": "yellow", "moved": "yellow", "fixed": "green"}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--strict", is_flag=True, help="Exit 1 on a stale citation or a contradicted claim; list only those."
)
@click.option("--fix", is_flag=True, help="Update, in place, the links whose lines have moved.")
@common_options
def check(files: tuple[str, ...], strict: bool, fix: bool, root: Path, as_json: bool) -> None:
    """Check the claims and citations in each FILE against the workspace. `-` is standard input."""
    if fix and STANDARD_INPUT in files:
        raise click.UsageError("--fix cannot rewrite standard input. Name a file.")
    from ibid_server.engine import MOST_NOTE_BYTES, NoteFile

    counts, failed = Counter[str](), False
    with current_engine(root) as engine:
        for name in dict.fromkeys(files):
            try:
                if name == STANDARD_INPUT:
                    note = NoteFile.of(name, sys.stdin.buffer.read(MOST_NOTE_BYTES + 1))
                    checked = engine.check_note(note, None, fix)
                else:
                    checked = engine.check_note(NoteFile.read(name), Path(name).resolve(), fix)
            except IbidError as error:
                complain(str(error) if name in str(error) else f"{name}: {error}")
                failed = True
                continue
            counts.update(claim.verdict for claim in checked.claims)
            counts.update(stale=len(checked.stale), fixed=len(checked.fixed))
            counts.update(moved=sum(stale.state == "moved" for stale in checked.stale))
            if as_json:
                print_json(checked)
            else:
                _show(checked, strict)
    if not as_json and (counts or not failed):
        click.echo(_summary(counts))
    if failed or (strict and (counts["stale"] or counts["contradicted"])):
        raise SystemExit(1)


def _show(checked: "CheckedNote", strict: bool) -> None:
    doubts = (one for one in checked.doubts if one.verdict == "contradicted" or not strict)
    findings = [
        *((one.line, one.verdict, one.reason or "", _preview(one.words)) for one in doubts),
        *((one.line, one.state, one.message, "") for one in checked.stale),
        *((one.line, "fixed", one.message, "") for one in checked.fixed),
    ]
    name = "<stdin>" if checked.file == STANDARD_INPUT else checked.file
    for line, kind, reason, preview in sorted(findings):
        coloured = click.style(kind, fg=_COLOURS.get(kind, "red"), bold=True)
        click.echo(f"{plain(name)}:{line}: {coloured}: {plain(reason)}")
        if preview:
            click.secho(f"    {plain(preview)}", dim=True)


def _preview(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= PREVIEW_CHARS else text[:PREVIEW_CHARS].rstrip() + "..."


def _summary(counts: Counter[str]) -> str:
    claims = ", ".join(
        f"{counts[verdict]} {verdict}" for verdict in ("supported", "unverified", "contradicted")
    )
    fixed = f", {counts['fixed']} fixed" if counts["fixed"] else ""
    cure = " `ibid check --fix` updates those that moved." if counts["moved"] else ""
    return f"Claims: {claims}. Citations: {counts['stale']} stale{fixed}.{cure}"
