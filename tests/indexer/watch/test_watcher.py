import errno
import queue
import random
import shutil
import threading
from pathlib import Path

import psutil
import pytest
from support.disk import commit, git, repository, write
from watchdog.observers.inotify_c import InotifyConstants, InotifyEvent, InotifyFD

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import Policy
from ibid_indexer.watch import inotify
from ibid_indexer.watch.recursive import RecursiveEvents
from ibid_indexer.watch.watcher import Watcher, native_events

PATIENCE = 20


class Mirror:
    """Knows the workspace only through one scan and the watcher's reports, as an index does."""

    def __init__(self, root, **options):
        self.policy = Policy(root, IndexConfig())
        self.reports = queue.SimpleQueue()
        self.watcher = Watcher(self.policy, self.reports.put, poll_seconds=0.05, **options)
        self.watcher.start()
        self.known = self.scan("")

    def scan(self, under):
        found = self.policy.scan(under)
        return found.files | found.skipped

    def take_report(self):
        paths = self.reports.get(timeout=PATIENCE)
        for under in paths:
            kept = {p: v for p, v in self.known.items() if under and not f"{p}/".startswith(f"{under}/")}
            self.known = kept | self.scan(under)
        return paths

    def catch_up(self):
        """Fails unless the reports lead to what a fresh scan finds."""
        fresh = self.scan("")
        while self.known != fresh:
            self.take_report()
        return set(self.known)

    def reports_so_far(self):
        """Events keep their order, so everything earlier has come once a new file is reported."""
        write(self.policy.root, {"fence": ""})
        paths = set()
        while paths.isdisjoint({"fence", ""}):
            paths |= self.take_report()
        return paths - {"fence"}


@pytest.fixture(params=[native_events, RecursiveEvents])
def events(request):
    return request.param


@pytest.fixture
def watch():
    mirrors = []
    yield lambda root, **options: mirrors.append(Mirror(root, **options)) or mirrors[-1]
    for mirror in mirrors:
        mirror.watcher.stop()


@pytest.fixture
def follow(watch, events):
    """Starts a mirror that must get by on events."""
    mirrors = []
    yield lambda root: mirrors.append(watch(root, open_events=events)) or mirrors[-1]
    assert [mirror.watcher.notice for mirror in mirrors] == [None]


def test_a_save_reports_only_that_file(root, follow):
    mirror = follow(repository(root, {"src/a.py": "", "src/b.py": ""}))
    write(root, {"src/a.py": "new"})
    assert mirror.reports_so_far() == {"src/a.py"}


def test_atomic_save_create_rename_and_delete(root, follow):
    mirror = follow(write(root, {"a.py": "", "b.py": "", "a_b.py": "", "aXb.py": ""}))
    (write(root, {"a.tmp": "new", "it's 笔记.md": ""}) / "a.tmp").replace(root / "a.py")
    (root / "b.py").rename(root / "c.py")
    (root / "a_b.py").unlink()
    assert mirror.catch_up() == {"a.py", "c.py", "aXb.py", "it's 笔记.md"}


def test_a_renamed_folder_is_watched_under_its_new_name(root, follow):
    mirror = follow(write(root, {"old/deep/a.py": ""}))
    (root / "old").rename(root / "new")
    assert mirror.catch_up() == {"new/deep/a.py"}
    write(root, {"new/deep/b.py": ""})
    assert mirror.catch_up() == {"new/deep/a.py", "new/deep/b.py"}


def test_folders_move_in_and_out_with_their_content(root, tmp_path, follow):
    mirror = follow(write(root, {"leaving/a.py": ""}))
    write(tmp_path / "coming", {"deep/b.py": ""}).rename(root / "coming")
    (root / "leaving").rename(tmp_path / "left")
    assert mirror.catch_up() == {"coming/deep/b.py"}


def test_a_branch_switch(root, follow):
    commit(repository(root, {"a.py": "", "one/b.py": ""}))
    git(root, "switch", "-c", "other")
    git(root, "mv", "one", "two")
    commit(write(root, {"a.py": "changed", ".gitignore": "*.log"}))
    mirror = follow(write(root, {"c.log": ""}))
    git(root, "switch", "main")
    assert mirror.catch_up() == {"a.py", "one/b.py", "c.log"}


@pytest.mark.parametrize(
    "rules",
    [
        "top/app/.gitignore",
        "top/app/.ibidignore",
        "top/.gitignore",
        "top/.git/info/exclude",
        "home/.config/git/ignore",
    ],
)
def test_rules_come_and_go(tmp_path, follow, rules):
    root = repository(tmp_path / "top", {"app/out/a.py": ""}) / "app"
    mirror = follow(root)
    write(tmp_path, {rules: "out/\n.*ignore\n"})
    assert mirror.catch_up() == set()
    (tmp_path / rules).unlink()
    assert mirror.catch_up() == {"out/a.py"}
    write(root, {"out/b.py": ""})
    assert mirror.catch_up() == {"out/a.py", "out/b.py"}


def test_a_newly_named_global_excludes_file_is_followed_through_its_link(root, home, follow):
    mirror = follow(write(root, {"a.py": "", "b.py": ""}))
    (home / "ignores").symlink_to(write(home, {"dotfiles/ignores": "a.py"}) / "dotfiles/ignores")
    write(home, {".gitconfig": "[core]\nexcludesFile = ~/ignores\n"})
    assert mirror.catch_up() == {"b.py"}
    write(home, {"dotfiles/ignores": "b.py\n"})
    assert mirror.catch_up() == {"a.py"}


def test_tracking_an_ignored_file_includes_and_watches_it(root, follow):
    mirror = follow(repository(root, {".gitignore": "out/\n.gitignore", "out/a.py": ""}))
    git(root, "add", "-f", "out/a.py")
    assert mirror.catch_up() == {"out/a.py"}
    write(root, {"out/a.py": "new"})
    assert mirror.catch_up() == {"out/a.py"}
    git(root, "rm", "-f", "--cached", "out/a.py")
    assert mirror.catch_up() == set()


@pytest.mark.parametrize(
    ("marker", "found"), [("pyvenv.cfg", {"sub"}), (".git/HEAD", {"sub/deep/a.py", "sub/b.log"})]
)
def test_a_folder_becomes_an_environment_or_a_repository_and_ceases_to_be(root, follow, marker, found):
    mirror = follow(
        repository(root, {"sub/deep/a.py": "", "sub/b.log": "", ".gitignore": "*.log\n.gitignore"})
    )
    write(root / "sub", {marker: ""})
    assert mirror.catch_up() == found
    (root / "sub" / Path(marker).parts[0]).rename(root.parent / "removed")
    assert mirror.catch_up() == {"sub/deep/a.py"}


def test_reading_building_and_committing_report_nothing(root, follow):
    mirror = follow(repository(root, {".gitignore": "out/\n*.log", "src/a.py": "", "out/b": ""}))
    (root / "src/a.py").read_text()
    mirror.scan("")
    commit(write(root, {"out/deep/c.js": "", "src/d.log": ""}))
    assert mirror.reports_so_far() == set()


def test_the_root_is_deleted_and_comes_back(root, follow):
    mirror = follow(repository(root, {"src/a.py": ""}))
    shutil.rmtree(root)
    assert mirror.catch_up() == set()
    write(root, {"b.py": ""})
    assert mirror.catch_up() == {"b.py"}


def test_the_root_is_away_just_when_its_watch_is_set(root, tmp_path, follow, monkeypatch):
    add_callback = InotifyFD.add_callback

    def while_away(self, path, *rest):
        if path != bytes(root):
            return add_callback(self, path, *rest)
        monkeypatch.setattr(InotifyFD, "add_callback", add_callback)
        away = root.rename(tmp_path / "away")
        try:
            return add_callback(self, path, *rest)
        finally:
            away.rename(root)

    monkeypatch.setattr(InotifyFD, "add_callback", while_away)
    mirror = follow(write(root, {"a.py": ""}))
    assert mirror.take_report() == {""}
    write(root, {"b.py": ""})
    assert mirror.take_report() == {"b.py"}


def random_change(root, rng):
    folder, other = (root.joinpath(*rng.choices("ab", k=rng.randint(1, 2))) for _ in range(2))
    match rng.randrange(7):
        case 0:
            shutil.rmtree(folder, ignore_errors=True)
        case 1 if folder.exists() and other.parent.exists() and not other.exists() and other.parent != folder:
            folder.rename(other)
        case 2:
            write(folder.parent, {".gitignore": rng.choice(["a/", "*.c", "b\n!x.c", "*", ""])})
        case 3 if folder.exists():
            git(root, "add", "-f", str(folder))
        case 4:
            git(root, "read-tree", "--empty")
        case _:
            write(folder, {rng.choice(["x.c", "y.py", "node_modules/z.js"]): "x" * rng.randrange(99)})


@pytest.mark.parametrize("seed", range(5))
def test_random_changes_leave_the_watcher_and_a_fresh_scan_agreeing(root, watch, seed):
    rng, mirror = random.Random(seed), watch(repository(root, {}))
    for _ in range(12):
        for _ in range(4):
            random_change(root, rng)
        mirror.catch_up()
    assert mirror.watcher.notice is None


def test_ignored_and_installed_folders_cost_no_watch(root, watch):
    watch(write(root, {".gitignore": "out/", "src/a.py": "", "out/b": "", "node_modules/c/d.js": ""}))
    descriptors = [file for file in Path("/proc/self/fdinfo").iterdir() if file.exists()]
    watches = "".join(file.read_text() for file in descriptors if file.exists())
    names = ["src", "out", "node_modules", "node_modules/c"]
    assert [name for name in names if f" ino:{(root / name).stat().st_ino:x} " in watches] == ["src"]


def test_a_log_that_stays_open_is_reported_now_and_then_and_when_it_is_closed(root, watch, monkeypatch):
    mirror = watch(write(root, {"app.log": ""}))
    monkeypatch.setattr(inotify, "SECONDS_BETWEEN_REPORTS", 0.05)
    with (root / "app.log").open("ab", buffering=0) as log:
        log.write(b"started\n")
        assert mirror.take_report() == {"app.log"}
        monkeypatch.setattr(inotify, "SECONDS_BETWEEN_REPORTS", 600)
        log.write(b"served\n")
        assert mirror.reports_so_far() == set()
    mirror.catch_up()


def test_lost_events_cause_a_rescan(root, watch, monkeypatch):
    overflow, handle = InotifyEvent(-1, InotifyConstants.IN_Q_OVERFLOW, 0, b""), InotifyFD.handle_event
    mirror = watch(root)
    monkeypatch.setattr(InotifyFD, "handle_event", lambda self, _: handle(self, overflow))
    write(root, {"a.py": ""})
    assert mirror.take_report() == {""}


def fail_to_watch(monkeypatch, error):
    def add_callback(*_):
        raise error

    monkeypatch.setattr(InotifyFD, "add_callback", add_callback)


def test_the_inotify_limit_at_the_start_falls_back_to_polling(root, watch, monkeypatch):
    fail_to_watch(monkeypatch, OSError(errno.ENOSPC, "inotify watch limit reached"))
    mirror = watch(root)
    assert "fs.inotify.max_user_watches" in mirror.watcher.notice
    write(root, {"a.py": ""})
    assert mirror.catch_up() == {"a.py"}


def test_a_folder_that_is_costly_to_scan_is_polled_less_often(root, watch, monkeypatch):
    fail_to_watch(monkeypatch, OSError(errno.ENOSPC, ""))
    monkeypatch.setattr("ibid_indexer.watch.watcher.thread_time", iter([0, 2]).__next__)
    mirror = watch(root)
    mirror.take_report()
    assert "every 40 s" in mirror.watcher.notice


@pytest.mark.parametrize(
    ("error", "cause"),
    [(OSError(errno.ENOSPC, ""), "max_user_watches"), (ValueError("surprise"), "surprise")],
)
def test_a_later_failure_falls_back_to_polling(root, watch, monkeypatch, error, cause):
    mirror = watch(root)
    fail_to_watch(monkeypatch, error)
    write(root, {"new/a.py": ""})
    assert mirror.catch_up() == {"new/a.py"}
    assert cause in mirror.watcher.notice


@pytest.mark.parametrize(("folder", "polls"), [("my share", True), ("my share/local", False), ("my", False)])
def test_a_network_mount_is_polled(root, watch, monkeypatch, folder, polls):
    share = f"{root}/my\\040share"
    table = f"/dev/a / ext4 rw 0 0\nnas:/x {share} nfs4 rw 0 0\n/dev/b {share}/local ext4 rw 0 0\n"
    monkeypatch.setattr(psutil, "PROCFS_PATH", str(write(root / "proc", {"self/mounts": table})))
    notice = watch(write(root / folder, {})).watcher.notice
    assert ("network mount (nfs4)" in (notice or "")) == polls


def test_paths_are_reported_again_after_the_listener_fails(root, caplog):
    reports = queue.SimpleQueue()

    def on_change(paths):
        if not caplog.records:
            raise RuntimeError("busy")
        reports.put(paths)

    watcher = Watcher(Policy(write(root, {"a.py": ""}), IndexConfig()), on_change, poll_seconds=0.05)
    watcher.start()
    (root / "a.py").unlink()
    assert reports.get(timeout=PATIENCE) == {"a.py"}
    watcher.stop()
    assert "busy" in caplog.text


def test_stopping_ends_every_thread(root, follow):
    before = set(threading.enumerate())
    follow(root).watcher.stop()
    assert set(threading.enumerate()) <= before
