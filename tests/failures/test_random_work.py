"""Whatever a user does to a repository, its index equals one that is built from nothing."""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from support.disk import git, repository, write
from support.lsp import eventually

from ibid_indexer.store import store
from ibid_indexer.sync import pool, worker
from ibid_server.engine import Engine

FOLDERS = st.sampled_from(["src", "src/deep", "notes", "build"])
NAMES = st.sampled_from(["pay.py", "a_b.py", "aXb.py", "it's é.md", "page.html"])
PATHS = st.builds("{}/{}".format, FOLDERS, NAMES)
PARAGRAPHS = [
    "def refund(order):\n    return charge(-order.total)\n",
    "def charge(amount):\n    return ledger.add(amount)\n",
    "class Ledger:\n    def add(self, amount):\n" + "        self.total += amount\n" * 30,
    "# Refunds\n\nA `refund` is a negative `charge`.\n",
    "<h1>Refunds</h1>\n" + "<p>A refund is a negative charge, and the ledger keeps both of them.</p>\n" * 4,
    "def broken(:\n",
    "\0\0\0 binary",
]
TEXTS = st.lists(st.sampled_from(PARAGRAPHS), max_size=3).map("\n\n".join)
RULE_FILES = st.sampled_from([".gitignore", "src/.gitignore", ".ibidignore", ".git/info/exclude"])
RULES = st.lists(st.sampled_from(["build/", "*.py", "!pay.py", "deep", "*.md", "/src"]), max_size=2)
QUERIES = ["refund", "Who calls charge?", "ledger amount total"]
START = {
    "README.md": "# Shop\n",
    "notes/page.html": PARAGRAPHS[4],
    "src/pay.py": PARAGRAPHS[0],
    "notes/it's é.md": PARAGRAPHS[3],
}


def contents(engine):
    """The files, chunks, symbols and search results."""
    status, snapshot = engine.status(), engine.workspace.view().corpus.snapshot
    rows = sorted(np.flatnonzero(snapshot.live).tolist(), key=lambda row: snapshot.file(row).path)
    return {
        "status": (status.state, status.files, status.chunks, status.embedded, status.skipped),
        "chunks": [(snapshot.file(row).path, snapshot.chunk(row)) for row in rows],
        "symbols": [(snapshot.definitions(row), snapshot.references(row)) for row in rows],
        "hits": [list(map(outline, engine.search(query, limit=100).hits)) for query in QUERIES],
    }


def outline(hit):
    return hit.path, hit.start_line, hit.end_line, hit.text, pytest.approx(hit.score, abs=0.005)


class Work(RuleBasedStateMachine):
    def __init__(self, folder, embedder):
        super().__init__()
        self.folder, self.flags = Path(tempfile.mkdtemp(dir=folder)), {"embedder": embedder}
        self.root = repository(self.folder / "root", START)
        self.commit()
        self.engine = None

    def teardown(self):
        if self.engine:
            self.engine.close()

    @initialize(watched=st.booleans())
    def start(self, watched):
        self.watched = watched
        self.engine = Engine([self.root], flags=self.flags, on_change=(lambda: None) if watched else None)

    @rule(watched=st.booleans(), meanwhile=st.dictionaries(PATHS, st.none() | TEXTS, max_size=2))
    def restart(self, watched, meanwhile):
        self.engine.close()
        self.edit(meanwhile)
        self.start(watched)

    @rule(files=st.dictionaries(PATHS, st.none() | TEXTS, min_size=1, max_size=4))
    def edit(self, files):
        for path, text in files.items():
            if text is None:
                (self.root / path).unlink(missing_ok=True)
            else:
                write(self.root, {path: text})

    @rule(which=st.integers(0, 9), to=PATHS)
    def rename_file(self, which, to):
        if files := self.files():
            (self.root / to).parent.mkdir(parents=True, exist_ok=True)
            files[which % len(files)].replace(self.root / to)

    @rule(which=st.integers(0, 9))
    def delete_file(self, which):
        if files := self.files():
            files[which % len(files)].unlink()

    @rule(folder=FOLDERS, to=FOLDERS)
    def rename_folder(self, folder, to):
        with contextlib.suppress(OSError):  # not every pair makes sense
            (self.root / folder).rename(self.root / to)

    @rule(folder=FOLDERS)
    def delete_folder(self, folder):
        shutil.rmtree(self.root / folder, ignore_errors=True)

    @rule(file=RULE_FILES, rules=RULES)
    def change_ignore_rules(self, file, rules):
        write(self.root, {file: "".join(f"{line}\n" for line in rules)})

    @rule()
    def commit(self):
        git(self.root, "add", "-A")
        git(self.root, "commit", "--allow-empty", "-qm", "Change how a refund is charged")

    @rule(branch=st.sampled_from(["main", "fix"]), files=st.dictionaries(PATHS, TEXTS, max_size=2))
    def switch_branch(self, branch, files):
        self.edit(files)
        self.commit()
        with contextlib.suppress(subprocess.CalledProcessError):  # it exists already
            git(self.root, "branch", branch, "HEAD~")
        git(self.root, "switch", "-qf", branch)

    @rule()
    def compact(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(store, "MOST_VERSIONS", 0)
            self.engine.workspace.require_folders()[0].index.tidy()

    @rule()
    def reindex(self):
        self.engine.reindex()

    @invariant()
    def equals_a_fresh_build(self):
        # A copy has an index of its own.
        copy = shutil.copytree(self.root, Path(tempfile.mkdtemp(dir=self.folder)) / "root")
        with Engine([copy], flags=self.flags) as fresh:
            fresh.update(all_vectors=True)
            expected = contents(fresh)
        if self.watched:
            eventually(lambda: contents(self.engine), expected)
        else:
            self.engine.update(all_vectors=True)
            assert contents(self.engine) == expected

    def files(self):
        return sorted(file for top in ("src", "notes", "build") for file in (self.root / top).rglob("*.*"))


def work_at_random(folder, embedder, examples, steps):
    # A watched index is given minutes to agree, which is too long to shrink a failure.
    limits = settings(
        max_examples=examples,
        stateful_step_count=steps,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Work(folder, embedder), settings=limits)


def test_the_index_equals_a_fresh_build(tmp_path, monkeypatch):
    def in_this_process(self, jobs):
        return [worker.extract(self._root, self._config, job) for job in jobs]

    # Starting a parser's process for each fresh build would take most of the time.
    monkeypatch.setattr(pool.Pool, "_run", in_this_process)
    work_at_random(tmp_path, "none", examples=4, steps=12)


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_the_index_and_its_vectors_equal_a_fresh_build_through_long_work(tmp_path):
    work_at_random(tmp_path, "minilm", examples=6, steps=30)
