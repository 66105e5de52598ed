"""The real `ibid mcp`, and the official SDK's client."""

import asyncio
import json
import os
import subprocess

from mcp import Client, StdioServerParameters
from support.disk import write
from support.lsp import IBID

from ibid_server.folders import cache_folder

FILES = {
    "pay.py": "RETRIES = 3\n\n\ndef refund(order):\n    return order.total\n",
    "tests/test_pay.py": "def test_refund(order):\n    assert refund(order) == order.total\n",
}


def test_an_agent_searches_asks_checks_and_sees_its_own_edits(tmp_path, scripted_ollama, editor):
    environment = {**os.environ, "IBID_EMBEDDER": "none", "OLLAMA_HOST": scripted_ollama.host}
    root = write(tmp_path, FILES)
    beside = editor(root)

    async def session(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            assert json.loads(result.content[0].text) == result.structured_content
            return result.structured_content

        tools = (await client.list_tools()).tools
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

        [hit] = (await call("search", query="refund", filters=["-kind:test"], limit=1))["hits"]
        assert hit["text"] == "\n".join(FILES[hit["path"]].split("\n")[hit["startLine"] - 1 : hit["endLine"]])
        assert hit["path"] == "pay.py"
        assert "`pay.py`" in (await call("map"))["text"]
        assert (await call("related", path="pay.py"))["hits"][0]["path"] == "tests/test_pay.py"

        scripted_ollama.reply("`refund` returns `order.total`.")
        answer = await call("ask", question="What does refund return?")
        assert (answer["text"], answer["claims"][0]["verdict"]) == (
            "`refund` returns `order.total`.",
            "supported",
        )
        assert (await call("ask", question="What does refund return?", generate=False))["citations"]
        callers = await call("ask", question="Who calls `refund`?", deep=True)
        assert "in `test_refund`." in callers["text"] and callers["claims"][0]["verdict"] == "supported"
        assert (await call("ask", question="What does refund do?", deep=True, generate=False))["citations"]

        assert (await call("check", text="`RETRIES` is 5."))["claims"][0]["verdict"] == "contradicted"
        write(root, {"pay.py": "RETRIES = 5\n"})
        assert (await call("check", text="`RETRIES` is 5."))["claims"][0]["verdict"] == "supported"

        write(tmp_path.parent, {"outside.txt": "refund"})
        for tool, arguments in [("search", {"query": " "}), ("related", {"path": "../outside.txt"})]:
            refused = await client.call_tool(tool, arguments)
            assert (refused.is_error, refused.content[0].text.count("\n")) == (True, 0)
        assert refused.content[0].text.startswith("../outside.txt has no indexed text in lines 1-41.")

    async def run():
        async with Client(
            StdioServerParameters(command=IBID, args=["mcp"], cwd=root, env=environment)
        ) as client:
            await session(client)

    asyncio.run(run())
    assert list(map(str, (cache_folder() / "indexes").iterdir())) == [
        beside.request("ibid/status")["indexPath"]
    ]


def test_output_is_protocol_only_and_the_server_ends_with_its_input(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "x"}}},
    ]
    command = [IBID, "mcp", "--root", tmp_path / "nowhere"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        server.stdin.flush()
        greeting, failure = (json.loads(server.stdout.readline())["result"] for _ in range(2))
        assert (server.communicate(timeout=120)[0], server.returncode) == ("", 0)
    assert greeting["serverInfo"]["name"] == "ibid"
    assert (failure["isError"], "nowhere" in failure["content"][0]["text"]) == (True, True)


def test_a_client_that_dies_leaves_no_traceback(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([IBID, "mcp", "--root", tmp_path], text=True, **pipes) as server:
        server.stdout.close()
        server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}) + "\n")
        server.stdin.close()
        assert (server.stderr.read(), server.wait()) == ("", 0)
