"""Opens the engine for one command."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ibid_server.cli.progress import progress_bar
from ibid_server.relay.client import borrow_engine

if TYPE_CHECKING:
    from ibid_indexer.sync.index import OnProgress
    from ibid_server.engine import Engine

_LABELS = {"indexing": "Indexing files", "embedding": "Embedding chunks", "describing": "Describing files"}


@contextmanager
def nearest_engine(root: Path, **flags: object) -> Iterator["Engine"]:
    """Like `current_engine`, but a running server's if one will do. It has methods, and no attributes."""
    with ExitStack() as stack:

        def open_own() -> "Engine":
            return stack.enter_context(current_engine(root, all_vectors=False, **flags))

        with _index_bar() as on_progress:
            borrowed = borrow_engine(root, flags, open_own, on_progress)
        yield borrowed or open_own()


@contextmanager
def current_engine(root: Path, all_vectors: bool = False, **flags: object) -> Iterator["Engine"]:
    """An engine whose terms and symbols are up to date, with a progress bar while they get there."""
    with _new_engine(root, flags) as engine:
        with _index_bar() as on_progress:
            engine.update(on_progress, all_vectors)
        yield engine


@contextmanager
def engine_with_bar(root: Path) -> Iterator[tuple["Engine", "OnProgress"]]:
    """For a command that decides itself what to index."""
    with _new_engine(root, {}) as engine, _index_bar() as on_progress:
        yield engine, on_progress


def _new_engine(root: Path, flags: dict[str, object]) -> "Engine":
    from ibid_indexer.cpu import collect_garbage_seldom

    # Before the imports, which otherwise spend a tenth of their time in collections.
    collect_garbage_seldom()
    from ibid_server.engine import Engine

    return Engine([root], flags=flags)


@contextmanager
def _index_bar() -> Iterator["OnProgress"]:
    with progress_bar() as update:

        def show(step: tuple[str, int, int]) -> None:
            stage, done, total = step
            update(_LABELS[stage], done, total)

        yield show
