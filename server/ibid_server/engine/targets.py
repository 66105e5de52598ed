"""Reads what `why` is asked about: some lines, a file, a symbol or a commit. Also `map`'s folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ibid_indexer.history import LANGUAGE, commit_id
from ibid_indexer.history.log import open_log
from ibid_indexer.types import File
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.mentions import FOLDERS
from ibid_server.corpus.spans import address_of, text_uri
from ibid_server.engine.texts import read
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import UsageError
from ibid_server.evidence.subjects import files_called, lines_defining
from ibid_server.markdown import counted, joined
from ibid_server.types import Selection

TO_THE_END = 10**9
MOST_CHOICES = 8
_LINES = re.compile(r"(.+?)(?::|#L)([0-9]{1,9})(?:[-,]L?([0-9]{1,9})|:[0-9]+)?:?", re.DOTALL)
_SURELY_A_COMMIT = re.compile(r"commit .+|HEAD|[0-9a-f]{7,64}")


def selection_of(workspace: Workspace, target: str, folder: Path | None = None) -> Selection:
    """Refuses a target that means nothing, or several things."""
    target, corpus = target.strip("`"), workspace.view().corpus
    if len(found := next(filter(None, _readings(workspace, corpus, target, folder)), [])) == 1:
        return _checked(workspace, corpus, found[0])
    if found:
        choices = joined(sorted(_label(workspace, one) for one in found), MOST_CHOICES)
        raise UsageError(f"{target} could mean {choices}. Name one of them.")
    if any(map(os.path.isdir, _on_disk(workspace, target, folder))):
        raise UsageError(f'{target} is a folder. Name a file in it, or ask "What changed in {target}?".')
    raise UsageError(
        f"There is no file, symbol or commit {target[:200]}. "
        "Write it as in pay.py:12-20, pay.py, Cart.total or 9ba124e."
    )


def indexed_folder(workspace: Workspace, target: str, folder: Path | None = None) -> str:
    """Its path in the workspace, with a closing slash. The workspace's own is empty."""
    snapshot = workspace.view().corpus.snapshot
    if not snapshot.live_files.any():
        raise UsageError("No file is indexed here. `ibid status` says what was skipped.")
    places = (workspace.locate(Path(os.path.normpath(one))) for one in _on_disk(workspace, target, folder))
    for path in (
        (path for root, path in filter(None, places) if not workspace.source_name(root)) if target else ["."]
    ):
        if path == "." or FOLDERS.numbers(snapshot, f"{path}/"):
            return "" if path == "." else f"{path}/"
    raise UsageError(f"{target[:200]} is no folder with indexed files. Name one, or none for the workspace.")


def _readings(
    workspace: Workspace, corpus: Corpus, target: str, folder: Path | None
) -> Iterator[list[Selection]]:
    """The likeliest first. A branch may have the name of a function, as `main` has."""
    if lines := _LINES.fullmatch(target):
        start, end = int(lines[2]), int(lines[3] or lines[2])
        if not 0 < start <= end:
            raise UsageError(f"{target} names no lines. Write them as in pay.py:12 or pay.py:12-20.")
        yield [Selection(file, start, end) for file in _files(workspace, corpus, lines[1], folder)]
    yield [Selection(file, 1, TO_THE_END) for file in _files(workspace, corpus, target, folder)]
    if _SURELY_A_COMMIT.fullmatch(target):
        yield _commit(workspace, target)
    defined = lines_defining(corpus, target.removeprefix("@").removesuffix("()"))
    yield [Selection(one.file.root / one.file.path, one.start_line, one.end_line) for one in defined]
    yield _commit(workspace, target)
    files = (corpus.snapshot.files[number] for number in files_called(corpus, target, bare=True))
    yield [Selection(file.root / file.path, 1, TO_THE_END) for file in files]


def _files(workspace: Workspace, corpus: Corpus, path: str, folder: Path | None) -> list[Path]:
    if file := next(filter(os.path.isfile, _on_disk(workspace, path, folder)), None):
        return [file.resolve()]
    files = (corpus.snapshot.files[number] for number in files_called(corpus, path.removeprefix("@")))
    return [file.root / file.path for file in files]


def _on_disk(workspace: Workspace, path: str, folder: Path | None) -> Iterator[Path]:
    """From the current folder or, as ibid prints paths, from the workspace or after a source's name."""
    yield from (start / path for start in filter(None, [folder, *workspace.roots]))
    name, _, inside = path.partition(":")
    yield from (Path(source.location, inside) for source in workspace.sources if source.name == name)


def _commit(workspace: Workspace, target: str) -> list[Selection]:
    source, _, name = (commit_id(target) or target.removeprefix("commit ")).rpartition(":")
    for root in (root for root in workspace.folders if source in ("", workspace.source_name(root))):
        with open_log(root) as log:
            if log and (found := log.revision(name)):
                uri = text_uri(File(root, log.path_of(found.commit), LANGUAGE, 0))
                return [Selection(Path(), 1, TO_THE_END, text_uri=uri)]
    return []


def _checked(workspace: Workspace, corpus: Corpus, selection: Selection) -> Selection:
    """It ends where its text does."""
    if selection.text_uri:
        last = len(read(workspace, address_of(selection.text_uri)).lines)
        return Selection(Path(), 1, last, text_uri=selection.text_uri)
    if (number := workspace.number_of(selection.file, corpus)) is None:
        raise UsageError(f"{selection.file} is not in the index. `ibid status` lists the skipped files.")
    file, lines = corpus.snapshot.files[number], corpus.snapshot.lines(number)
    if selection.start_line > len(lines):
        raise UsageError(f"{file.path} has {counted(len(lines), 'line')}. Name one of those.")
    return Selection(selection.file, selection.start_line, min(selection.end_line, len(lines)))


def _label(workspace: Workspace, selection: Selection) -> str:
    root, path = workspace.locate(selection.file) or (selection.file, selection.file.name)
    start, end = selection.start_line, selection.end_line
    lines = "" if end == TO_THE_END else f":{start}" if start == end else f":{start}-{end}"
    return f"{workspace.source_name(root)}:{path}{lines}".removeprefix(":")
