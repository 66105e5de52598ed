"""A user's folders, and ibid as that user runs it."""

import hashlib
import json
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

from support.disk import git
from support.lsp import Editor

HERE = Path(__file__).parent
RELEASES = sorted(file.parent for file in HERE.glob("*/interface.json"))
MODEL, EMBEDDER = "shop:1b", "shop-embed"
CACHED_QUESTION = ("ask", "How is postage worked out?", "--path", "postage.py")
"""The file is one chunk, so every ranking gives the same evidence."""

OWN_OLLAMA = f"""#!{sys.executable}
import os, sys
sys.path.insert(0, {str(HERE.parent)!r})
from support.scripted_ollama import ScriptedOllama

class Own(ScriptedOllama):
    def server_bind(self):
        self.server_address = ("127.0.0.1", int(os.environ["OLLAMA_HOST"].rpartition(":")[2]))
        super().server_bind()

own = Own()
own.add_model({MODEL!r})
own.reply("This comes from the Ollama that ibid started.")
own.serve_forever()
"""


class User:
    """`execute` takes a command's words, and returns its exit status, its output and its errors."""

    def __init__(self, place, execute, ollama, monkeypatch):
        self.place, self.execute, self.ollama, self.monkeypatch = place, execute, ollama, monkeypatch
        self.root, self.home = place / "shop", place / "home"
        self._hash_of_root = hashlib.sha256(bytes(self.root)).hexdigest()
        monkeypatch.setenv("IBID_HOME", str(self.home))
        monkeypatch.setenv("OLLAMA_HOST", ollama.host)
        ollama.add_model(MODEL, size=1000)
        ollama.add_model(EMBEDDER, "embedding")

    @property
    def index(self):
        return self.home / "indexes" / self._hash_of_root[:16]

    @property
    def placeholders(self):
        """What stands, in a release's files, for all that depends on where they were made."""
        return {"/PLACE": self.place.as_posix(), "/FOLDER-KEY/": f"/{self._hash_of_root[:8]}/"}

    def restore(self, release):
        """Puts back what the release stored, as if it had run here."""
        git(self.place, "clone", "-q", "-c", "core.autocrlf=false", str(release / "shop.bundle"), "shop")
        shutil.copytree(release / "stored", self.place, dirs_exist_ok=True)
        shutil.copy(release / "seen.json", self.place)
        (self.home / "indexes" / "shop").rename(self.index)
        replace_in_texts(self.place, self.placeholders)

    def without_vectors(self):
        """Each command is then spared loading the embedder."""
        self.monkeypatch.setenv("IBID_EMBEDDER", "none")

    def install_ollama(self):
        program = self.place / "bin" / "ollama"
        program.parent.mkdir()
        program.write_text(OWN_OLLAMA)
        program.chmod(0o755)
        return program

    def run(self, *words, root=None):
        status, output, errors = self.execute([*map(str, words), "--root", str(root or self.root)])
        assert status == 0, f"ibid {words} failed: {errors}"
        return output

    def json(self, *words, root=None):
        return json.loads(self.run(*words, "--json", root=root))

    def editor(self, **options):
        return closing(Editor([self.root], IBID_EMBEDDER=os.environ.get("IBID_EMBEDDER", ""), **options))

    def embedded_texts(self):
        return [text for request in self.ollama.sent("/api/embed") for text in request["input"]]


def replace_in_texts(folder, replacements):
    for file in [*folder.rglob("*.json"), *folder.rglob("notes/*.md")]:
        for old, new in replacements.items():
            file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def read_json(file):
    return json.loads(file.read_bytes())
