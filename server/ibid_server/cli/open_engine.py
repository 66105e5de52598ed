"""Opens the engine for one command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ibid_server.cli.progress import progress_bar

if TYPE_CHECKING:
    from ibid_indexer.sync.index import OnProgress
    from ibid_server.engine import Engine

_LABELS = {"indexing": "Indexing files", "embedding": "Embedding chunks", "describing": "Describing files"}


@contextmanager
def current_engine(root: Path, all_vectors: bool = False, **flags: object) -> Iterator["Engine"]:
    """An engine whose terms and symbols are up to date, with a progress bar while they get there."""
    from ibid_server.engine import Engine

    with Engine([root], flags=flags) as engine:
        with _index_bar() as on_progress:
            engine.update(on_progress, all_vectors)
        yield engine


@contextmanager
def engine_with_bar(root: Path) -> Iterator[tuple["Engine", "OnProgress"]]:
    """For a command that decides itself what to index."""
    from ibid_server.engine import Engine

    with Engine([root]) as engine, _index_bar() as on_progress:
        yield engine, on_progress


@contextmanager
def _index_bar() -> Iterator["OnProgress"]:
    with progress_bar() as update:
        yield lambda step: update(_LABELS[step.stage], step.done, step.total)
