"""Every argument of every tool, through the official SDK's client."""

import asyncio
import json
import os
from collections import defaultdict

from mcp import Client, StdioServerParameters
from support.history import record
from support.lsp import IBID

PAY = "RETRY_LIMIT = 7\n\n\ndef refund(order):\n    return order.total\n"
FILES = {
    "pay.py": PAY,
    "pay.yaml": "retry-limit: 7\n",
    "till.py": "def close(order):\n    return refund(order)\n",
    "tests/test_pay.py": "def test_refund(order):\n    assert refund(order) == order.total\n",
}


class Agent:
    def __init__(self, client):
        self.client, self.used = client, defaultdict(set)

    async def call(self, tool, **arguments):
        self.used[tool].update(arguments)
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


def paths(passages):
    return [one["path"] for one in passages]


async def searching(agent):
    found = await agent.call("search", query="refund", limit=1, filters=["-kind:commit"])
    assert paths(found["hits"]) == ["pay.py"]
    assert found["notices"] == ["Shown: 1 of the 3 lines with `refund`. `references` lists them all."]
    tests = await agent.call("search", query="refund", filters=["kind:test"])
    assert paths(tests["hits"]) == ["tests/test_pay.py"]
    related = await agent.call("related", path="pay.py", startLine=1, endLine=1, limit=1)
    assert paths(related["hits"]) == ["pay.yaml"]


async def listing(agent):
    found = await agent.call("references", name="refund", limit=1, filters=["-path:pay.py"])
    line = {"path": "till.py", "startLine": 2, "endLine": 2, "text": "return refund(order)", "role": "call"}
    assert (found["references"], found["total"]) == ([line], 2)
    assert (await agent.call("references", name="RETRY_LIMIT"))["notices"] == ["`follow` adds `retry-limit`."]
    followed = await agent.call("references", name="RETRY_LIMIT", follow=True)
    assert paths(followed["references"]) == ["pay.py", "pay.yaml"]


async def asking(agent, model):
    question = "What does refund return?"
    for deep in (False, True):
        evidence = await agent.call("ask", question=question, deep=deep, generate=False, filters=["lang:py"])
        model.reply("`refund` returns `order.total`.")
        answer = await agent.call("ask", question=question, deep=deep, filters=["lang:py"])
        assert answer["kind"] == "generated" and set(paths(answer["citations"])) == {"pay.py"}
        given = [one["text"] for one in [*answer["citations"], *answer["sources"]]]
        assert all(any(one["text"] in text for text in given) for one in evidence["citations"])
    elsewhere = await agent.call("ask", question="How is refund used?", generate=False, filters=["kind:test"])
    assert set(paths(elsewhere["citations"])) == {"tests/test_pay.py"}
    checked = await agent.call("check", text="`RETRY_LIMIT` is 5.", question="How many retries?")
    assert checked["claims"][0]["verdict"] == "contradicted"


async def reading_history(agent, model, commit):
    found = await agent.call("why", target="RETRY_LIMIT")
    [cause] = [one for one in found["citations"] if one.get("commit") == commit]
    assert (cause["author"], cause["date"]) == ("Grace", "2024-04-01")
    whole = await agent.call("read", textUri=cause["textUri"])
    assert "+RETRY_LIMIT = 7" in whole["text"] and whole["endLine"] == whole["totalLines"]
    part = await agent.call("read", textUri=cause["textUri"], startLine=3, endLine=4)
    assert part["text"].split("\n") == whole["text"].split("\n")[2:4]
    assert "Start at one of those" in await agent.refusal("read", textUri=cause["textUri"], startLine=900)
    model.reply("The bank drops requests.")
    answer = await agent.call("why", target="pay.py:1", question="Why so many?", generate=True)
    assert answer["kind"] == "generated" and "Why so many?" in str(model.sent()[-1]["messages"])


async def reviewing(agent):
    assert "pay.py" in (await agent.call("map", path="."))["text"]
    assert "`till.py:2`" in (await agent.call("impact", target="refund"))["text"]
    assert "Changed: `RETRY_LIMIT`" in (await agent.call("changes", since="HEAD~1"))["text"]


async def slipping(agent):
    assert await agent.refusal("search", query="refund", path="tests") == (
        "`search` has no argument `path`. It takes query, limit and filters."
    )
    assert await agent.refusal("search", limit=0) == (
        "`query`: Field required. `limit`: Input should be greater than or equal to 1."
    )
    assert "The tools are search, references" in await agent.refusal("grep")
    assert "no file, symbol or commit" in await agent.refusal("why", target="nothing.py")
    assert "names no text" in await agent.refusal("read", textUri="pay.py")


def test_every_argument_of_every_tool(tmp_path, scripted_ollama):
    record(tmp_path, "Open the shop", FILES | {"pay.py": PAY.replace("7", "3")})
    commit = record(tmp_path, "Retry more: the bank drops requests", FILES, "Grace", "2024-04-01")
    environment = {**os.environ, "IBID_EMBEDDER": "none", "OLLAMA_HOST": scripted_ollama.host}
    command = StdioServerParameters(command=IBID, args=["mcp"], cwd=tmp_path, env=environment)

    async def run():
        async with Client(command) as client:
            agent = Agent(client)
            while not (await agent.call("search", query="refund"))["complete"]:
                await asyncio.sleep(0.05)
            await searching(agent)
            await listing(agent)
            await asking(agent, scripted_ollama)
            await reading_history(agent, scripted_ollama, commit)
            await reviewing(agent)
            await slipping(agent)
            schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert agent.used == {name: set(schema["properties"]) for name, schema in schemas.items()}
            assert all(schema["additionalProperties"] is False for schema in schemas.values())

    asyncio.run(run())
