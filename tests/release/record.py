"""Runs a release of ibid, and keeps its interface and what it stored in a new folder beside this file.

    cd tests && python -m release.record NAME CHECKOUT/.venv/bin/ibid CHECKOUT/vscode-extension

The tests take up every such folder. One that is committed is never recorded again.
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import click
import pytest
from release.calls import CALLS, QUESTION, REPLY
from release.facts import extension_facts
from release.shop import make_shop
from release.user import CACHED_QUESTION, EMBEDDER, HERE, User, replace_in_texts
from support import lsp
from support.disk import git
from support.scripted_ollama import ScriptedOllama

CITED = {
    "code": ("What does refund return?", "path:pay.py"),
    "markdown": ("When may a customer return goods?", "path:docs/returns.md"),
    "word": ("What colour are the aprons?", "path:staff.docx"),
    "notebook": ("What does weekly_takings return?", "path:sales.ipynb"),
    "commit": ("Halve the restocking fee", "kind:commit"),
    "pdf": ("What does the warranty cover?", "path:terms.pdf"),
    "pdf, left column": ("When do couriers collect parcels?", "path:terms.pdf"),
    "pdf, right column": ("When does stocktaking happen?", "path:terms.pdf"),
    "extra source": ("Who delivers teapots?", "source:vault"),
    "remote source": ("What does sales_tax return?", "source:team"),
}
EXPLANATION = "`restocking_fee` keeps a tenth of an opened order."
SAVE_CONVERSATION = """
import { readFileSync } from "node:fs";
import { Store } from "./src/chat/saved/store";
new Store(process.argv[2]).write({ id: "shop", turns: JSON.parse(readFileSync(0, "utf8")) });
"""


@click.command(help=__doc__)
@click.argument("name")
@click.argument("ibid", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("extension", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(name, ibid, extension):
    release, ibid = HERE / name, ibid.absolute()
    if release.exists():
        raise click.UsageError(f"{release} exists. Choose another name.")
    printed = subprocess.check_output([ibid.with_name("python"), "-P", HERE / "declared.py"])
    interface = {"declared": json.loads(printed), "extension": extension_facts(extension)}
    with new_user(ibid) as user:
        make_shop(user.place)
        write_config(user, interface["declared"]["settings"])
        seen = use_commands(user) | use_editor(user)
        set_up_own_ollama(user)
        keep(user, release, seen, extension)
    for part, call in CALLS.items():
        with new_user(ibid) as user:
            user.restore(release)
            interface[part] = call(user)
    ordered = {
        part: {key: sorted(set(found[key])) for key in sorted(found)} for part, found in interface.items()
    }
    write_json(release / "interface.json", ordered)


@contextmanager
def new_user(ibid):
    def execute(words):
        done = subprocess.run([ibid, *words], capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    with (
        tempfile.TemporaryDirectory() as place,
        pytest.MonkeyPatch.context() as monkeypatch,
        ScriptedOllama() as ollama,
        socket.socket() as closed,
    ):
        for name in [name for name in os.environ if name.startswith("IBID_")]:
            monkeypatch.delenv(name)
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("IBID_OLLAMA_PROBE", f"127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setattr(lsp, "IBID", str(ibid))
        threading.Thread(target=ollama.serve_forever, daemon=True).start()
        yield User(Path(place).resolve(), execute, ollama, monkeypatch)
        ollama.shutdown()


def write_config(user, defaults):
    """It names every setting. One differs from its default, to show that the file is read."""
    lines = [line for line in defaults if not line.startswith("context_tokens ")]
    user.home.mkdir()
    (user.home / "config.toml").write_text("\n".join(["version = 1", "context_tokens = 6000", *lines, ""]))


def use_commands(user):
    user.run("share", "publish", user.place / "published", root=user.place / "billing")
    shutil.rmtree(user.home / "indexes")
    with user.monkeypatch.context() as patch:
        patch.setenv("IBID_EMBEDDER", f"ollama:{EMBEDDER}")
        user.run("index")
    user.run("share", "push", user.place / "vectors")
    user.ollama.reply("`postage` returns `4 + parcel.kilos * 2`.")
    cached = {"text": user.json(*CACHED_QUESTION)["text"], "prompt": user.ollama.sent()[-1]["messages"]}
    user.run("ask", "Why was the restocking fee halved?", "--deep", "--no-generate")
    user.run("source", "add", "vault", user.place / "vault")
    user.run("source", "add", "team", user.place / "published", "--everywhere", "-o", "timeout=120")
    (user.root / "notes").mkdir()
    user.ollama.reply("`refund` returns `order.total - restocking_fee(order)`.")
    user.run("ask", QUESTION, "--path", "pay.py", "--save", user.place / "shop/notes/refund.md")
    return {
        "cachedAnswer": cached,
        "embedded": sorted(set(user.embedded_texts())),
        "sources": user.json("source", "list"),
        "publications": user.json("share", "list", user.place / "published"),
    }


def use_editor(user):
    lines = {"uri": (user.root / "pay.py").as_uri(), "startLine": 9, "endLine": 10}
    with user.editor() as editor:
        user.ollama.reply(EXPLANATION)
        explain = {"question": "Explain `restocking_fee`.", "selection": lines, "explains": True}
        editor.request("ibid/ask", {**explain, "filters": ["source:workspace"]})
        citations, turns, notes = {}, [], {}
        for kind, (question, only) in CITED.items():
            answer = editor.request("ibid/ask", {"question": question, "filters": [only], "generate": False})
            assert answer["citations"], f"The release cites nothing for {question}"
            citations[kind] = answer["citations"][:1]
            uri = (user.root / "notes" / "any.md").as_uri()
            note = editor.request("ibid/note", {"question": question, "answer": answer, "uri": uri})
            notes[note["fileName"]] = note["text"]
            turns += [turn(question, answer)] * (kind in ("commit", "pdf", "remote source"))
        sentence = "A parcel that misses the collection waits in the locked cage until the next working day."
        citations["pdf, one sentence"] = editor.request("ibid/check", {"text": sentence})["citations"]
        user.ollama.reply(REPLY)
        turns.append(
            turn(QUESTION, editor.request("ibid/ask", {"question": QUESTION, "filters": ["path:pay.py"]}))
        )
        turns[-1]["question"]["attachment"] = {**lines, "path": "pay.py"}
        diagram = editor.request("ibid/connections", {"symbol": "refund"})
        turns.append({**turn("Connections of refund"), "diagram": diagram})
        turns.append({**turn("Is it open?"), "state": "failed", "error": "The server has stopped."})
    for name, text in notes.items():
        (user.root / "notes" / name).write_text(text, "utf-8")
    return {"citations": citations, "explanation": EXPLANATION, "turns": turns}


def turn(question, answer=None):
    """As the extension's chat holds it once the server has replied."""
    empty = {"sources": [], "steps": [], "text": "", "checked": {"claims": [], "citations": []}}
    answered = {"answer": answer, "sources": answer["sources"]} if answer else {}
    return {"question": {"text": question}, "state": "done", "startedAt": 1712664000000, **empty, **answered}


def set_up_own_ollama(user):
    user.monkeypatch.setenv("PATH", str(user.install_ollama().parent), prepend=os.pathsep)
    user.monkeypatch.delenv("OLLAMA_HOST")
    try:
        assert user.json("setup")["own"]
    finally:
        user.run("setup", "--stop")


def keep(user, release, seen, extension):
    stored = release / "stored"
    # `models` has the converted reranker, which is far too large to keep.
    ignored = shutil.ignore_patterns("*.lock", "lock", "*.log", "indexes", "models")
    for folder in ("home", "vault", "published", "vectors", "shop/notes"):
        shutil.copytree(user.place / folder, stored / folder, ignore=ignored)
    shutil.copytree(user.index, stored / "home/indexes/shop", ignore=ignored)
    git(user.root, "bundle", "create", "-q", str(release / "shop.bundle"), "HEAD", "main")
    save_conversation(extension, seen.pop("turns"), release / "conversations")
    write_json(release / "seen.json", seen)
    replace_in_texts(release, {real: placeholder for placeholder, real in user.placeholders.items()})
    for file in filter(Path.is_file, release.rglob("*")):
        for path in (user.place, Path.home(), HERE.parents[1], extension.resolve().parent):
            assert bytes(path) not in file.read_bytes(), f"{file} names {path}"


def save_conversation(extension, turns, folder):
    """With the release's own code."""
    esbuild = HERE.parents[1] / "vscode-extension/node_modules/.bin/esbuild"
    command = [esbuild, "--bundle", "--platform=node", "--loader=ts"]
    script = subprocess.check_output(command, input=SAVE_CONVERSATION, cwd=extension, text=True)
    numbered = json.dumps([{"id": number, **one} for number, one in enumerate(turns, 1)])
    subprocess.run(["node", "-e", script, "save", folder], input=numbered, text=True, check=True)


def write_json(file, value):
    file.write_text(json.dumps(value, indent=1) + "\n")


if __name__ == "__main__":
    main()
