"""The lines that name a file or a module which is gone."""

import posixpath
from collections.abc import Collection, Iterator

from ibid_server.evidence.exact.facts import Item
from ibid_server.evidence.untrue.names import uses
from ibid_server.evidence.untrue.pages import mentions
from ibid_server.markdown import code_span
from ibid_server.ranking.search import View


def of_files(view: View, removed: Collection[str]) -> Iterator[Item]:
    """A bare `setup.py` in a guide is the reader's own, so it counts only in a page beside the file."""
    for path in sorted(removed):
        folder, name = posixpath.split(path)
        yield from _of_module(view, path)
        if view.corpus.files_named(name):
            continue
        with_folder = f"{posixpath.basename(folder) or '..'}/{name}"
        for one, line in mentions(view, name):
            is_beside = posixpath.dirname(one.file.file.path) == folder
            if is_beside or with_folder in one.file.lines[line - 1]:
                yield Item(name, one, f"{code_span(path)} is gone", line)


def _of_module(view: View, path: str) -> Iterator[Item]:
    """Python's docs name a file as it is imported. Its package may still offer that name."""
    *folders, name = path.removesuffix(".py").removesuffix("/__init__").split("/")
    if not (path.endswith(".py") and folders):
        return
    corpus, home, module = view.corpus, "/".join(folders), f"{folders[-1]}.{name}"
    endings = (f"/{folders[-1]}/{name}.py", f"/{folders[-1]}/{name}/__init__.py")
    alike = (corpus.snapshot.files[number] for one in endings for number in corpus.files_named(one))
    is_kept = any(f"/{file.path}".endswith(endings) for file in alike)
    places = [] if is_kept else list(mentions(view, module))
    if places and not any(one.file.file.path == f"{home}/__init__.py" for one in uses(corpus, name)):
        yield from (Item(module, one, f"{code_span(path)} is gone", line) for one, line in places)
