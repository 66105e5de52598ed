import asyncio
import threading
from types import SimpleNamespace

from lsprotocol import types
from support.disk import write

from ibid_indexer.sync.pool import Pool
from ibid_server.engine import Engine, folder
from ibid_server.lsp.hover import hover


def test_a_long_first_pass_does_not_hold_up_a_hover(tmp_path, monkeypatch):
    released, extract = threading.Event(), Pool.extract

    def stalling(pool, jobs):
        for extracted in extract(pool, jobs):
            yield extracted
            released.wait()

    async def line_text(*_):
        return "refund(order)"

    monkeypatch.setattr(Pool, "extract", stalling)
    monkeypatch.setattr(folder, "MANY_FILES", 1)
    root = write(tmp_path, {"a.py": "refund(order)\n", "b.py": "def refund(order): ...\n"})
    place = types.HoverParams(types.TextDocumentIdentifier((root / "a.py").as_uri()), types.Position(0, 1))
    with Engine([root], flags={"embedder": "none"}, on_change=lambda: None) as engine:
        engine.status()
        session = SimpleNamespace(
            engine=lambda: asyncio.sleep(0, engine),
            line_text=line_text,
            workspace=SimpleNamespace(position_encoding="utf-16"),
        )
        shown = asyncio.run(hover(session, place))
        released.set()
    assert shown.contents.value == "ibid has read 1 of 2 files so far."
