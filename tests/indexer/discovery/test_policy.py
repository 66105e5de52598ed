import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.disk import commit, git, repository, write

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import Policy, Scan, Stamp, read_text
from ibid_indexer.errors import IbidError


def scan(root, under="", **settings):
    return Policy(root, IndexConfig(**settings)).scan(under)


def test_a_file_comes_with_its_stamp(root):
    info = (write(root, {"a/b.py": "pass"}) / "a/b.py").stat()
    assert scan(root) == Scan({"a/b.py": Stamp(4, info.st_mtime_ns, info.st_ctime_ns)}, {})


def test_links_are_never_followed_and_a_fifo_is_never_opened(root, tmp_path):
    write(root, {"src/a.py": ""})
    outside = write(tmp_path / "outside", {"b.py": ""})
    links = {
        "src/loop": root,
        "out": outside,
        "b.py": outside / "b.py",
        "again": root / "src",
        "dead": "gone",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / ".gitignore")
    found = scan(root)
    assert set(found.files) == {"src/a.py"}
    others = {"out": "a link to a folder outside the workspace", ".gitignore": "not a regular file"}
    assert found.skipped == dict.fromkeys(links, "symbolic link") | others
    assert scan(root, "out/b.py") == scan(root, "again/a.py") == Scan({}, {})


def test_a_workspace_opened_through_a_link_keeps_that_path(root, tmp_path):
    repository(root, {"a.py": ""})
    (tmp_path / "link").symlink_to(root)
    policy = Policy(tmp_path / "link", IndexConfig())
    assert (policy.root, set(policy.scan().files)) == (tmp_path / "link", {"a.py"})


@pytest.mark.parametrize(
    "name", ["it's", 'a"b', "100%", "a_b", "#1", "a b", "café", "笔记", "[x]*", "a\nb", "-a"]
)
def test_any_name_is_found_and_read(root, name):
    path = f"{name}/{name}.md"
    commit(repository(root, {path: "text"}))
    write(root, {".gitignore": "*"})
    assert set(scan(root).files) == set(scan(root, name).files) == set(scan(root, path).files) == {path}
    assert read_text(root, path, IndexConfig()) == "text"


def test_undecodable_names_are_skipped_under_a_printable_one(root):
    write(root, {os.fsdecode(b"a\xff.py"): "", os.fsdecode(b"b\xff/c.py"): ""})
    assert scan(root) == Scan(
        {}, dict.fromkeys(["a\\xff.py", "b\\xff"], "the name is not valid Unicode; rename it")
    )


def test_secrets_are_skipped_unless_asked_for(root):
    secrets = {
        ".env",
        ".env.local",
        "prod.env",
        "id_rsa",
        "tls.key",
        ".aws/credentials",
        ".netrc",
        "secrets.yml",
    }
    harmless = {".env.example", "id_rsa.pub", "secrets.py", "credentials.md", "environment.yml", "keys.ts"}
    write(root, dict.fromkeys(secrets | harmless, ""))
    assert set(scan(root).files) == harmless
    assert scan(root).skipped == dict.fromkeys(secrets, "may hold secrets; set `index_secrets` to index it")
    assert set(scan(root, index_secrets=True).files) == secrets | harmless


def test_files_that_nobody_reads_are_skipped_with_a_reason(root):
    reasons = {
        "Logo.PNG": "binary file",
        "de/LC_MESSAGES/app.mo": "binary file",
        "uv.lock": "lock file",
        "package-lock.json": "lock file",
        "app.js.map": "source map",
        "app.min.js": "minified file",
    }
    write(root, dict.fromkeys([*reasons, "main.mo", "lock.py", "zip"], ""))
    assert scan(root).skipped == reasons


def test_a_huge_file_is_skipped_by_its_size(root):
    os.truncate(write(root, {"huge.log": ""}) / "huge.log", 2**31)
    assert "max_file_bytes" in scan(root).skipped["huge.log"]


def test_ignored_files_are_not_listed_as_skipped(root):
    write(root, {".gitignore": ".env\nnode_modules/\n", ".env": "", "node_modules/a.js": ""})
    write(root, {".venv/pyvenv.cfg": "", ".venv/.gitignore": "*"})
    assert scan(root).skipped == {}


def test_installed_and_own_folders_are_skipped_whole(root):
    write(root, dict.fromkeys(["web/node_modules/a.js", "py/pyvenv.cfg", "__pycache__/b", "data/ibid/c"], ""))
    policy = Policy(root, IndexConfig(), own_folders=[root / "data/ibid"])
    assert set(policy.scan().skipped) == {"web/node_modules", "py", "__pycache__", "data/ibid"}
    assert set(policy.scan("web").skipped) == {"web/node_modules"}
    assert policy.scan("py/pyvenv.cfg") == policy.scan("data/ibid/c") == Scan({}, {})
    assert not policy.scan().files


def test_a_note_application_s_settings_and_old_notes_are_skipped_though_tracked(root):
    left_out, notes = (
        [".obsidian", "vault/.trash", ".stversions", "logseq/bak"],
        ["bak/a.md", "my.trash/a.md"],
    )
    commit(repository(root, dict.fromkeys([*(f"{folder}/a.md" for folder in left_out), *notes], "")))
    assert (set(scan(root).skipped), set(scan(root).files)) == (set(left_out), set(notes))


def test_only_the_tracked_files_of_node_modules_are_included(root):
    commit(repository(root, {"node_modules/patched/a.js": ""}))
    write(root, {"node_modules/other/b.js": ""})
    assert set(scan(root).files) == {"node_modules/patched/a.js"}


def add_submodule(root, library, path):
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-f", str(library), path)


def test_submodules_and_nested_repositories_go_by_their_own_rules(root, tmp_path):
    commit(library := repository(tmp_path / "library", {"a.py": "", ".gitignore": "*.tmp"}))
    repository(root, {".gitignore": "*.md\nvendor/\nclones/", ".ibidignore": "private.py"})
    add_submodule(root, library, "vendor/module")
    write(root, dict.fromkeys(["vendor/loose.py", "vendor/module/new.md", "vendor/module/b.tmp"], ""))
    repository(root / "nested", {"b.md": "", "private.py": ""})
    repository(root / "clones/ignored", {"c.py": ""})
    inner = {"vendor/module/a.py", "vendor/module/.gitignore", "vendor/module/new.md", "nested/b.md"}
    assert set(scan(root).files) == {".gitignore", ".ibidignore", ".gitmodules", *inner}
    assert set(scan(root, "vendor").files) == inner - {"nested/b.md"}


def test_a_missing_submodule_and_a_second_worktree_are_named(root, tmp_path):
    commit(library := repository(tmp_path / "library", {"a.py": ""}))
    add_submodule(repository(root, {}), library, "module")
    commit(root)
    git(root, "submodule", "deinit", "module")
    git(root, "worktree", "add", "trees/fix")
    found = scan(root)
    assert set(found.files) == {".gitmodules"}
    assert "git submodule update --init" in found.skipped["module"]
    assert "another worktree" in found.skipped["trees/fix"]


def test_each_repository_in_a_plain_folder_has_its_own_rules(root):
    write(root, {".gitignore": "*.md\n", "a.md": ""})
    write(repository(root / "one", {"b.md": "", "c.log": ""}), {".git/info/exclude": "*.log"})
    repository(root / "two", {"d.log": ""})
    assert set(scan(root).files) == {".gitignore", "one/b.md", "two/d.log"}


def test_too_many_files_are_refused(root):
    write(root, dict.fromkeys("abc", ""))
    assert len(scan(root, max_files=3).files) == 3
    with pytest.raises(IbidError, match="max_files"):
        scan(root, max_files=2)


@pytest.mark.parametrize(
    "under", ["gone", "gone/a.py", "a.py/b", "..", "../project/a.py", "/", ".git", "a\0"]
)
def test_nothing_is_under_a_missing_or_outside_path(root, under):
    assert scan(repository(root, {"a.py": ""}), under) == Scan({}, {})


def test_a_deleted_root_is_empty(root):
    policy = Policy(repository(root, {"a.py": ""}), IndexConfig())
    shutil.rmtree(root)
    assert policy.scan() == Scan({}, {})


def test_unsaved_files_are_judged_like_saved_ones(root):
    policy = Policy(repository(root, {".gitignore": "out/\n"}), IndexConfig())
    left_out = ["out/a.py", ".env", "node_modules/a.js", ".git/a", "../a.py", "/a.py", "", "a//b.py"]
    assert list(filter(policy.includes, ["new/folder/a.py", *left_out])) == ["new/folder/a.py"]


def test_threads_share_a_policy(root):
    commit(repository(root, {"a/b.py": ""}))
    policy = Policy(write(root, {".gitignore": "*"}), IndexConfig())
    with ThreadPoolExecutor(4) as pool:
        assert [set(found.files) for found in pool.map(policy.scan, ["", "a"] * 6)] == [{"a/b.py"}] * 12
