"""ibid's own methods, by subject. The function `add_source` in `sources.py` answers `ibid/addSource`.

A function's parameters after the session are the method's params, and its docstring is the reference's entry.
Each module is imported on first use, in a thread, because what `setup` needs takes a second to load.
"""

from collections.abc import Awaitable, Callable
from importlib import import_module

from ibid_server.wire import camel_case

_FUNCTIONS = {
    "asking": ("anchor", "ask", "check", "models", "trace", "warm"),
    "exploring": ("complete", "connections", "references", "related", "search", "starters", "text"),
    "indexing": ("pause", "reindex", "status"),
    "notes": ("delete_traces", "locate", "note"),
    "setup": ("setup",),
    "sources": ("add_source", "remove_source", "sources"),
}
METHODS = {
    f"ibid/{camel_case(name)}": (module, name) for module, names in _FUNCTIONS.items() for name in names
}


def load(method: str) -> Callable[..., Awaitable[object]]:
    module, name = METHODS[method]
    handler: Callable[..., Awaitable[object]] = getattr(import_module(f"{__name__}.{module}"), name)
    return handler
