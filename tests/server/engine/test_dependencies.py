"""A question about an installed package is answered from it, and no other question is."""

import json
import shlex
from pathlib import Path

import pytest
from support.disk import isolate_home, repository, write

from ibid_server.engine import Engine, attach_source
from ibid_server.engine.purging import prune
from ibid_server.errors import IbidError
from ibid_server.notes.files import NoteFile
from ibid_server.sources import detach
from ibid_server.types import Turn

APP = """import ferry
import ferry as fy
from ferry import Boat

def book():
    return ferry.Boat(seats=2)
"""
BOAT = "class Boat:\n    def on_storm(self):\n        return shelter(hours=%d)\n"
STORM = "What does `ferry.Boat` do in a storm?"


def environment(folder, version="1.4", hours=6):
    site = f"{folder}/lib/python3.12/site-packages"
    return {
        f"{folder}/pyvenv.cfg": "",
        f"{site}/ferry_kit-{version}.dist-info/RECORD": "ferry/__init__.py,,\nferry/boat.py,,\n",
        f"{site}/ferry/__init__.py": "from ferry.boat import Boat\n",
        f"{site}/ferry/boat.py": BOAT % hours,
        f"{site}/tide-0.3.dist-info/RECORD": "tide.py,,\n",
        f"{site}/tide.py": "def slack_water():\n    return noon()\n",
    }


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "GOPATH", "GOMODCACHE", "CARGO_HOME"):
        monkeypatch.delenv(name, raising=False)
    return isolate_home(tmp_path, monkeypatch)


@pytest.fixture
def ws(workspace):
    return workspace({"app.py": APP, ".gitignore": ".venv\n", **environment(".venv")})


def sources(ws, question, **options):
    return {one.source for one in ws.ask(question, generate=False, **options).sources}


def allow(ws, answer):
    [notice] = answer.notices
    assert "installed outside the workspace" in notice
    words = shlex.split(notice.split("`")[1])
    return attach_source([ws.root], *words[-2:], "--everywhere" in words, {}).name


def test_the_installed_version_is_cited_and_followed(ws):
    citation = ws.ask(STORM, generate=False).citations[0]
    assert citation.label.startswith("ferry_kit@1.4:boat.py:") and "hours=6" in citation.quote
    file = ws.root / ".venv/lib/python3.12/site-packages/ferry/boat.py"
    assert citation.uri == file.as_uri()
    file.write_text("import sea\n\n" + BOAT % 6)
    with Engine([ws.root], flags={"embedder": "none"}) as later:
        for hint in (None, file):
            found = later.tracker().locate(citation.anchor, hint)
            assert (found.state, found.span.source) == ("moved", "ferry_kit@1.4")
    assert not prune()
    file.write_text(BOAT % 9)
    assert "hours=9" in ws.ask(STORM, generate=False).text


def test_a_saved_answer_is_checked_against_the_package(ws):
    note = ws.root / "storm.md"
    note.write_text(ws.engine.tracker().note(STORM, ws.ask(STORM, generate=False), note))
    assert not ws.engine.check_note(NoteFile.read(str(note)), note).stale
    assert ws.engine.check("`on_storm` calls `shelter`.", STORM).claims[0].verdict == "supported"


@pytest.mark.parametrize(
    "question",
    [
        "How does ferry handle a storm?",
        "What does fy.Boat do in a storm?",
        "What does Boat do in a storm?",
        "What is ferry's shelter time in a storm?",
        "What happens in a storm? source:ferry-kit",
    ],
)
def test_a_package_is_known_by_any_of_its_names(ws, question):
    assert sources(ws, question) == {"ferry_kit@1.4"}


@pytest.mark.parametrize(
    "question",
    [
        "Where is ferry.Boat used?",
        "Who calls Boat?",
        "How many seats do we give `ferry.Boat`?",
        "What does book do with `ferry.Boat`?",
        "How does the ferry get booked?",
        "What happens in a storm?",
        "How does tide work?",
        f"{STORM} source:workspace",
    ],
)
def test_other_questions_never_see_it(ws, question):
    ws.ask(STORM, generate=False)
    assert sources(ws, question) <= {None}
    assert not ws.search("storm shelter") and ws.engine.status().files == 2


def test_a_follow_up_keeps_it_and_a_question_about_both_has_both(ws):
    assert sources(ws, "And for how many hours?", history=(Turn("user", STORM),)) == {"ferry_kit@1.4"}
    assert sources(ws, "What does `ferry.Boat` do in a storm when we book seats?") == {None, "ferry_kit@1.4"}


def test_a_module_of_one_file_that_nothing_imports_can_be_named(ws):
    assert sources(ws, "What does tide.slack_water return?") == {"tide@0.3"}
    assert ws.paths("noon shelter source:tide") == ["tide.py"]


def test_a_project_that_is_installed_in_its_own_environment_answers_for_itself(ws):
    ws.write("src/ferry/__init__.py", BOAT % 1)
    assert sources(ws, STORM) == {None}


def test_an_environment_outside_is_read_only_while_it_is_allowed(workspace, home, monkeypatch):
    write(home, environment("my envs/app", "2.0"))
    ws = workspace({"app.py": APP})
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "my envs/app"))
    answer = ws.ask(STORM, generate=False)
    assert "shelter" not in answer.text
    with pytest.raises(IbidError, match="outside the workspace"):
        ws.search("storm source:ferry")
    name = allow(ws, answer)
    monkeypatch.delenv("VIRTUAL_ENV")
    assert sources(ws, STORM) == {"ferry_kit@2.0"}
    assert ws.engine.status().files == 1
    detach(name, [ws.root])
    assert [Path(one.root).name for one in prune()] == ["ferry"]
    assert sources(ws, STORM) <= {None}


def node_project(version="3.1.0"):
    return {
        "web/package.json": json.dumps({"dependencies": {"@sea/ferry": "^3", "../../../up": "1"}}),
        "web/app.ts": 'import { castOff } from "@sea/ferry/dock";\ncastOff();\n',
        "node_modules/@sea/ferry/package.json": json.dumps({"version": version}),
    }


def test_node_s_package_is_found_above_its_importer_despite_the_project_s_ignore_rules(workspace):
    built = {"node_modules/@sea/ferry/dist/dock.js": "export function castOff() {\n  return untie(3);\n}\n"}
    ws = workspace(node_project() | built | {".gitignore": "dist/\n"})
    repository(ws.root, {})
    assert sources(ws, "What does castOff return?") == {"@sea/ferry@3.1.0"}
    assert sources(ws, "What does @sea/ferry untie?") == {"@sea/ferry@3.1.0"}


def test_a_link_out_of_node_modules_is_not_followed(workspace, home):
    files = node_project()
    write(home / "private", {"package.json": files.popitem()[1], "a.js": "function castOff() { hush(); }"})
    ws = workspace(files)
    (ws.root / "node_modules/@sea").mkdir(parents=True)
    (ws.root / "node_modules/@sea/ferry").symlink_to(home / "private")
    answer = ws.ask("What does castOff return?", generate=False)
    assert "hush" not in answer.text and "a link to a folder outside" in answer.notices[0]


GO = {
    "go.mod": "module app\n\nrequire (\n\texample.org/Sea/ferry v1.0.0 // indirect\n)\n\n"
    "replace example.org/Sea/ferry => example.org/Sea/ferry v1.2.0\n",
    "main.go": 'package main\n\nimport "example.org/Sea/ferry"\n\nfunc main() { ferry.Sail() }\n',
}
GO_CACHE = {
    "go/pkg/mod/cache/download/a": "",
    "go/pkg/mod/example.org/!sea/ferry@v1.0.0/a.go": "package ferry\n\nfunc Sail() int { return 10 }\n",
    "go/pkg/mod/example.org/!sea/ferry@v1.2.0/a.go": "package ferry\n\nfunc Sail() int { return 12 }\n",
}
RUST = {
    "Cargo.lock": '[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = ["sea-ferry 1.2.0"]\n'
    + "".join(f'[[package]]\nname = "sea-ferry"\nversion = "1.{n}.0"\nsource = "registry"\n' for n in (0, 2)),
    "src/main.rs": "fn main() {\n    sea_ferry::sail();\n}\n",
}
CRATES = {
    f".cargo/registry/src/index/sea-ferry-1.{n}.0/src/lib.rs": f"pub fn sail() -> u8 {{\n    1{n}\n}}\n"
    for n in (0, 2)
}


@pytest.mark.parametrize(
    ("project", "cache", "name", "label"),
    [
        (GO, GO_CACHE, "ferry.Sail", "example.org/Sea/ferry@v1.2.0"),
        (RUST, CRATES, "sea_ferry::sail", "sea-ferry@1.2.0"),
    ],
    ids=["go", "cargo"],
)
def test_a_cache_is_allowed_once_and_indexed_once_for_all_workspaces(
    workspace, home, project, cache, name, label
):
    write(home, cache)
    first, second, question = workspace(project), workspace(project), f"What does `{name}` return?"
    allow(first, first.ask(question, generate=False))
    for ws in (first, second):
        answer = ws.ask(question, generate=False)
        assert answer.citations[0].source == label and "12" in answer.citations[0].quote
    assert not prune()
    assert len(list(first.engine.workspace.index_folder().parent.iterdir())) == 3


@pytest.mark.parametrize(
    "junk", ["", "[1]", "package = 3", '{"dependencies": ["ferry"]}', "[" * 5000, b"\xff\xfe\0"]
)
def test_a_broken_manifest_names_no_package(workspace, junk):
    ws = workspace({"app.py": APP, **dict.fromkeys(("package.json", "Cargo.lock", "go.mod"), junk)})
    assert sources(ws, "What does harbour.Crane lift?") <= {None}
