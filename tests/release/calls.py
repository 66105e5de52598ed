"""Calls every command, LSP method and MCP tool, and notes the fields of what comes back."""

import asyncio
import os
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from mcp import Client, StdioServerParameters
from release.facts import REQUIRES, fields, schema_facts, values
from release.user import MODEL
from support import lsp

QUESTION, REPLY = (
    "What does refund return?",
    "`refund` returns `order.total`. `RETRY_LIMIT` is 3. It is quick.",
)
CLAIMS = "`RETRY_LIMIT` is 5. `RETRY_LIMIT` is 3.\n"
ONE_OF_EACH_KIND = [
    ("refund", "path:pay.py"),
    ("warranty", "path:terms.pdf"),
    ("restocking", "kind:commit"),
    ("teapots", "source:vault"),
    ("sales_tax", "source:team"),
]
INVALID_PARAMS = -32602


def command_results(user):
    found = defaultdict(set)

    def call(command, *words, whole=False, root=None):
        result = user.json(*command.split(), *words, root=root)
        found[f"ibid {command}"].update(fields(result, whole))

    call("index")
    call("doctor")
    call("setup")
    call("setup --stop")
    user.without_vectors()
    call("status")
    for query, only in ONE_OF_EACH_KIND:
        call("search", query, only, "--limit", 3, whole=True)
    user.ollama.reply(REPLY)
    call("ask", QUESTION, "--path", "pay.py", "--fresh", "--model", MODEL)
    call("trace")
    call("trace --list")
    user.ollama.reply(REPLY)
    call("why", "pay.py:9-10")
    call("ask", "Who calls refund?", "--no-generate")
    call("eval", user.root / "questions.csv", "-k", 5, "--against", "embedder=none")

    note = user.root / "notes" / "refund.md"
    note.write_text(f"{note.read_text('utf-8')}\n{CLAIMS}", "utf-8")
    (user.root / "pay.py").write_text("import math\n" + (user.root / "pay.py").read_text())
    call("check", note)
    call("check --fix", note)

    user.monkeypatch.delenv("IBID_EMBEDDER")
    store = user.place / "new-store"
    call("share push", store, "--uncommitted")
    call("share pull", store, "--no-embed")
    call("share publish", store, "--name", "again", "--uncommitted", root=user.place / "vault")
    call("share list", user.place / "published", "-o", "timeout=60")
    call("share withdraw", store, "again")
    call("source list")
    call("source remove", "vault")
    call("source add", "vault", user.place / "vault", "--everywhere")
    call("trace --clear")
    call("disk")
    call("prune", "--days", 0, "--vectors")
    return found


def lsp_results(user):
    user.without_vectors()
    found, pay = defaultdict(set), user.root / "pay.py"
    document, lines = {"uri": pay.as_uri()}, {"uri": pay.as_uri(), "startLine": 4, "endLine": 6}

    def call(method, params, whole=False):
        result = editor.request(method, params)
        found[method].update(fields(result, whole))
        return result

    def call_own(method, whole=False, **params):
        """A parameter is still read if nonsense in its place is refused."""
        for name in params.keys() - {"token"}:
            try:
                editor.request(method, {**params, name: [[]]})
            except lsp.ReplyError as error:
                found[method].update([f"reads {name}"] * (error.code == INVALID_PARAMS))
        return call(method, params, whole)

    def notified(method, wanted=lambda _: True):
        editor.wait_for(lambda message: message.get("method") == method and wanted(message["params"]))
        return [params for params in editor.notified(method) if wanted(params)]

    with user.editor(options={"statusNotifications": True, "settings": {"contextTokens": 4096}}) as editor:
        found["capabilities"].update(values(editor.capabilities))
        editor.open(pay)
        ready = notified("ibid/statusChanged", lambda status: status["state"] == "ready")
        found["ibid/statusChanged"].update(fields(ready[0]))
        call("ibid/status", {})
        call_own("ibid/search", query="refund", limit=3, mode="fast", filters=["lang:python"], typing=True)
        for query, only in ONE_OF_EACH_KIND:
            hits = call("ibid/search", {"query": query, "filters": [only]}, whole=True)["hits"]
            call("ibid/ask", {"question": query, "filters": [only], "generate": False}, whole=True)
        call_own("ibid/text", uri=hits[0]["textUri"])
        call_own("ibid/warm", model=MODEL)

        history = [{"role": "user", "content": "Hello"}, {"question": "Who pays?", "answer": "The shop."}]
        asked = {"question": QUESTION, "selection": lines, "history": history, "activeUri": pay.as_uri()}
        asked |= {"mode": "quick", "filters": ["path:pay.py"], "model": MODEL, "fresh": True}
        call_own("ibid/ask", **asked, generate=True, why=False, explains=False)
        user.ollama.reply(*(f"{word} " for word in REPLY.split()))
        answer = call("ibid/ask", {**asked, "token": "asking"})
        for progress in notified("ibid/answerProgress"):
            # The estimate needs a measured speed, and the verdicts race with the answer's end.
            timely = {key: progress[key] for key in progress.keys() - {"waitSeconds", "checked"}}
            found["ibid/answerProgress"].update(fields(timely))
        call_own("ibid/trace", id=answer["traceId"])
        call_own("ibid/note", question=QUESTION, answer=answer, uri=(user.root / "new.md").as_uri())
        cited = call_own("ibid/check", text=CLAIMS, question=QUESTION)["citations"][0]
        call_own("ibid/locate", anchor=cited["anchor"], uri=cited["uri"])
        call_own("ibid/complete", word="@ref")
        call_own("ibid/connections", symbol="refund")
        call_own("ibid/connections", uri=pay.as_uri(), line=4, column=5)
        call_own("ibid/related", **lines, limit=3)
        call("ibid/starters", {})
        call("ibid/models", {})

        position = {"line": 3, "character": 5}
        call("textDocument/hover", {"textDocument": document, "position": position})
        call("workspace/symbol", {"query": "restocking_fee"})
        here = {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}
        call("textDocument/codeAction", {"textDocument": document, **here})
        arguments = {
            "ask": QUESTION,
            "search": {"query": "refund"},
            "explainError": {**lines, "message": "No"},
        }
        for name, argument in {"explain": lines, "why": lines, "related": lines, **arguments}.items():
            page = editor.request(
                "workspace/executeCommand", {"command": f"ibid.{name}", "arguments": [argument]}
            )
            found[f"ibid.{name}"].update(fields(page))
        page = editor.request("workspace/executeCommand", {"command": "ibid.search", "arguments": ["refund"]})
        editor.open(Path(url2pathname(urlparse(page["uri"]).path)))
        link = {"line": page["markdown"].partition("][")[0].count("\n"), "character": 1}
        call("textDocument/definition", {"textDocument": {"uri": page["uri"]}, "position": link})

        note = user.root / "notes" / "refund.md"
        change = {
            "textDocument": {**document, "version": 2},
            "contentChanges": [{"text": f"\n{pay.read_text()}"}],
        }
        editor.notify("textDocument/didChange", change)
        editor.open(note)
        stale = notified("textDocument/publishDiagnostics", lambda params: params["diagnostics"])[0]
        found["textDocument/publishDiagnostics"].update(fields(stale))
        there = {
            "range": stale["diagnostics"][0]["range"],
            "context": {"diagnostics": [], "only": ["quickfix"]},
        }
        call("textDocument/codeAction", {"textDocument": {"uri": note.as_uri()}, **there})

        call("ibid/setup", {"model": "other:1b"})
        call_own("ibid/setup", run=True, model="other:1b", token="setting up")
        found["ibid/setupProgress"].update(fields(notified("ibid/setupProgress")[0]))
        call("ibid/sources", {})
        call_own("ibid/removeSource", name="team")
        store = str(user.place / "published")
        call_own("ibid/addSource", name="team", location=store, everywhere=True, options={"timeout": "60"})
        call_own("ibid/pause", paused=False)
        # While the index is being rebuilt, what it has skipped so far is a matter of timing.
        rebuilding = fields(editor.request("ibid/reindex", {}))
        found["ibid/reindex"].update(fact for fact in rebuilding if ".skipped[]" not in fact)
        editor.request("shutdown")

    with user.editor(options={"clientCommands": True, "briefHover": True}) as editor:
        found["capabilities with clientCommands"].update(values(editor.capabilities))
    return found


def mcp_results(user):
    user.without_vectors()
    found = defaultdict(set)

    async def session():
        command = StdioServerParameters(
            command=lsp.IBID, args=["mcp", "--root", str(user.root)], env={**os.environ}
        )
        async with Client(command) as client:

            async def call(tool, whole=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                # A tool leaves `notices` out when there are none, so only its schema can vouch for them.
                result.structured_content.pop("notices", None)
                found[f"{tool} result"].update(fields(result.structured_content, whole))

            for tool in (await client.list_tools()).tools:
                required = [REQUIRES + name for name in tool.input_schema.get("required", ())]
                found[f"{tool.name} input"].update(schema_facts(tool.input_schema), required)
                found[f"{tool.name} output"].update(schema_facts(tool.output_schema))
            for query, only in ONE_OF_EACH_KIND:
                await call("search", whole=True, query=query, limit=3, filters=[only])
            user.ollama.reply(REPLY)
            await call("ask", question=QUESTION, deep=False, generate=True, filters=["path:pay.py"])
            await call("check", text=CLAIMS, question=QUESTION)
            await call("related", path="pay.py", startLine=4, endLine=6, limit=3)

    asyncio.run(session())
    return found


CALLS = {"commands": command_results, "lsp": lsp_results, "mcp": mcp_results}
