"""Docs that rot fail `ibid check --strict`, and healthy ones pass."""

import pytest
from support.disk import write
from support.history import record

from ibid_server.engine import Engine, NoteFile

WORKER = "package worker\n\n// Run refreshes each feed.\nfunc Run() {\n\tRefreshFeed()\n}\n"
NAMES = ("PORT", "HOST", "THEME", "DEBUG", "BASE_URL")
CODE = {
    "internal/worker/worker.go": WORKER,
    "internal/feed/feed.go": "package feed\n\nfunc RefreshFeed() {}\n\nfunc ParseAtomEntry() {}\n",
    "internal/config/config.go": "package config\n\nvar pollingLimit = 3\n"
    + "".join(f'var {name.lower()} = env("FEEDS_{name}")\n' for name in NAMES),
    ".gitignore": "*_gen.go\nbuild/\n",
    "logo.png": "\0",
}


def stale(engine, file):
    engine.update()
    return [one.message for one in engine.check_note(NoteFile.read(str(file)), file).stale]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write(tmp_path_factory.mktemp("feeds"), CODE)


@pytest.fixture
def alarms(root):
    with Engine([root], flags={"embedder": "none"}) as engine:
        yield lambda text, path="docs/a.md": stale(engine, write(root, {path: text}) / path)


@pytest.mark.parametrize(
    ("text", "alarm"),
    [
        ("Jobs wait in `internal/worker/queue.go`.", "no `internal/worker/queue.go`"),
        ("Jobs wait in internal/jobs/queue.go.", "no `internal/jobs/queue.go`"),
        ("See `internal/feed/worker.go`.", "Closest: `internal/worker/worker.go`"),
        ("The queue lives in `queue.go`.", "no `queue.go`"),
        ("`Run` refreshes each feed (`worker.go:900`).", "worker.go ends at line 6, before 900"),
        ("If it hangs, see worker.go:5-7.", "ends at line 6, before 7"),
        ("`StartScheduler()` begins the work.", "no `StartScheduler`"),
        ("The `MAX_JOBS` variable limits it.", "no `MAX_JOBS`"),
        ("In `worker.go`, jobs pass through `drainQueue`.", "no `drainQueue`"),
        ("| Step | Code |\n|---|---|\n| Drain | `drainQueue` in `worker.go` |", "no `drainQueue`"),
        ("Entries go through `ParseAtomEntries`.", "Closest: `ParseAtomEntry`"),
        ("Set `FEEDS_TURBO` to hurry.", "no `FEEDS_TURBO`"),
        ("[a](../internal/old) is it.", "../internal/old does not exist"),
        ("[a](/internal/worker/queue.go) is it.", "queue.go does not exist"),
        ("[a](a%00b/c.go)", "c.go does not exist"),
        (f"[a]({'a' * 300}/c.go)", "c.go does not exist"),
        ("![a](shot.png)", "shot.png does not exist"),
    ],
)
def test_what_is_gone_is_an_alarm(alarms, text, alarm):
    [message] = alarms(text)
    assert alarm in message


@pytest.mark.parametrize(
    "text",
    [
        "`Run` in `worker.go:4-6` calls `RefreshFeed()`, up to `POLLING_LIMIT` or `FEEDS_POLLING_LIMIT`.",
        "A place is `a.go:10-20` or `path/to/b.go:3`.",
        "It takes a `ParseAtomEntries`.\n\n## Parameter: `ParseAtomEntries`\n\nA list.",
        "Create `internal/worker/queue.go`.",
        "A file such as `internal/worker/queue.go:900` would do.",
        "`internal/worker/queue.go` was removed, with `StartScheduler()`.",
        "The build leaves `internal/worker/mocks_gen.go` and [a page](../build/index.html).",
        "Nginx needs `proxy_pass` in `sites/default.go`, and Node reads `NODE_OPTIONS`.",
        "`worker.go` listens on `localhost:8080`, `example.org:443`, and calls `time.AfterFunc()`.",
        "`StartScheduler()` begins the work.\n\n```go\nfunc StartScheduler() {}\n```",
        "`StartScheduler()` begins the work.\n\n<!-- ibid: ignore StartScheduler -->",
        "[`StartScheduler()`](https://example.org/internal/worker/queue.go) begins it in `worker.go`.",
        "[Options](/options), [API](/api/#auth), [feed](/feed.xml), ![logo](/logo.png), [a](a), [a](a.html).",
    ],
)
def test_healthy_docs_raise_none(alarms, text):
    assert alarms(text) == []


@pytest.mark.parametrize(
    "path", ["CHANGELOG.md", "docs/news.rst", "docs/upgrading.md", "docs/adr/0001-a.md", "2024-03-05.md"]
)
def test_a_page_about_another_time_may_name_what_is_gone(alarms, path):
    assert alarms("`StartScheduler()` is in `internal/worker/queue.go`.", path) == []


def test_a_site_s_links_are_read_as_its_generator_reads_them(alarms, root):
    write(root, {"site/mkdocs.yml": "site_name: a\n", "site/docs/use/b.md": "b\n", "site/docs/top.md": "a\n"})
    text = "[a](../b/) [b](../../top/) [c](top.md) [d](../b.md) [e](../api/feeds.Client) [f](lost.md)"
    assert alarms(text, "site/docs/use/a.md") == ["lost.md does not exist. Correct the link, or remove it."]


def test_a_claim_about_a_line_that_is_gone_is_not_supported(workspace):
    ws, claim = workspace(CODE), "`Run` calls `RefreshFeed` in `worker.go:{}`."
    notes = (NoteFile.of("-", claim.format(line).encode()) for line in (5, 900))
    verdicts = [ws.engine.check_note(note, None).claims[0].verdict for note in notes]
    assert verdicts[0] == "supported" != verdicts[1]


def test_what_the_code_had_when_the_line_was_written_is_missed_even_in_an_example(tmp_path):
    page = "If you like, call `fetch_all`, `their_hook`\r\nor `old.py`.\r\n\r\n```\r\nfetch_all()\r\n```\r\n"
    record(tmp_path, "Begin", {"a.md": page, "old.py": "def fetch_all(): ...\n", "b.py": "def b(): ...\n"})
    with Engine([tmp_path], flags={"embedder": "none"}) as engine:
        assert stale(engine, tmp_path / "a.md") == []
        write(tmp_path, {".ibidignore": "old.py\n"})
        assert stale(engine, tmp_path / "a.md") == []
        for name in (".ibidignore", "old.py"):
            (tmp_path / name).unlink()
        record(tmp_path, "Go on", {"a.md": f"{page}\r\nOthers have a `fetch_all` too.\r\n"})
        engine.update()
        checked = engine.check_note(NoteFile.read(str(tmp_path / "a.md")), tmp_path / "a.md")
    assert [(one.line, one.message.split()[3]) for one in checked.stale] == [
        (1, "`fetch_all`"),
        (2, "`old.py`"),
    ]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")])
def test_a_page_raises_the_same_alarm_however_it_is_saved(workspace, encoding, end):
    text = "---\nby: Zoé\n---\n\n# Jobs\n\n```\n`NoMore()`\n```\n\nThe\xa0`MAX_JOBS`\nvariable limits it.\n"
    note = NoteFile.of("-", text.replace("\n", end).encode(encoding))
    [alarm] = workspace(CODE).engine.check_note(note, None).stale
    assert (alarm.line, "`MAX_JOBS`" in alarm.message) == (11, True)
