import asyncio
import io
import json
import subprocess
import sys

import pytest
from support.lsp import IBID

from ibid_server.lsp import early_reply
from ibid_server.lsp.limited_input import LimitedInput
from ibid_server.lsp.pages import Pages
from ibid_server.lsp.server import create_server


def initialize(**params):
    params = {"processId": None, "capabilities": {}, **params}
    return json.dumps({"jsonrpc": "2.0", "id": "a", "method": "initialize", "params": params}).encode()


def meant(value):
    """Without what is false or empty, which says no more than its absence."""
    if not isinstance(value, dict):
        return value
    return {key: meant(item) for key, item in value.items() if meant(item)}


@pytest.mark.parametrize("options", [None, 3, {"clientCommands": True}])
@pytest.mark.parametrize("encodings", [None, ["utf-8", "utf-16"], ["other", "utf-32"], ["other"]])
def test_the_early_reply_is_what_pygls_would_say(tmp_path, monkeypatch, options, encodings):
    monkeypatch.setattr("ibid_server.lsp.lifecycle.initialize", lambda *_: None)
    general = {"positionEncodings": encodings}
    body, written = initialize(initializationOptions=options, capabilities={"general": general}), io.BytesIO()

    async def run():
        protocol = create_server(tmp_path, Pages()).protocol
        protocol.set_writer(written, include_headers=False)
        sent = io.BytesIO(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        await protocol.listen(LimitedInput(early_reply.Streams(sent, written)))

    asyncio.run(run())
    assert meant(json.loads(json.dumps(early_reply.reply_to(body)))) == meant(json.loads(written.getvalue()))


def test_it_comes_once_and_messages_behind_it_are_kept(tmp_path):
    shutdown = b'{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}'
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in (initialize(), shutdown))
    said = subprocess.run([IBID, "lsp"], cwd=tmp_path, input=sent, capture_output=True, check=True).stdout
    assert (said.count(b"Content-Length"), said.count(b"hoverProvider"), said.count(b'"id": 2')) == (2, 1, 1)


def test_it_needs_no_heavy_import():
    code = "import sys, ibid_server.cli.commands.lsp_mcp, ibid_server.lsp.early_reply; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"lsprotocol", "pygls", "asyncio", "numpy"} & set(loaded)
