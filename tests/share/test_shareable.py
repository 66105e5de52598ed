import hashlib

import pytest
from support.disk import commit, git, repository, write

from ibid_indexer.config import IndexConfig
from ibid_indexer.errors import IbidError
from ibid_indexer.share.shareable import shareable_files
from ibid_indexer.sync.index import Index


@pytest.fixture
def leaving(tmp_path):
    def judge(root, uncommitted=False, **config):
        index = Index(root, IndexConfig(**config), tmp_path / "cache", None)
        try:
            return shareable_files(index, uncommitted)
        finally:
            index.close()

    return judge


def test_only_what_the_commit_holds_may_leave(tmp_path, leaving):
    digest = hashlib.sha256(b"big").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 3\n"
    files = dict.fromkeys(["same é.py", "edited.py", "hidden.py", "staged.py", "crlf.py", ".env"], "a = 1\n")
    root = repository(
        tmp_path / "repo", {f"app/{name}": text for name, text in (files | {"lfs.txt": pointer}).items()}
    )
    commit(root)
    git(root, "update-index", "--assume-unchanged", "app/hidden.py")
    changed = ("edited.py", "hidden.py", "staged.py")
    write(
        root / "app",
        dict.fromkeys([*changed, "new.py"], "a = 2\n") | {"crlf.py": "a = 1\r\n", "lfs.txt": "big"},
    )
    git(root, "add", "app/staged.py")

    files = leaving(root / "app")
    assert files.commit == git(root, "rev-parse", "HEAD").strip()
    assert (files.paths, files.changed, files.untracked) == (
        {"same é.py", "crlf.py", "lfs.txt"},
        changed,
        ("new.py",),
    )
    asked = leaving(root / "app", uncommitted=True)
    assert (asked.commit, asked.paths) == ("", {*files.paths, *changed, "new.py"})


def test_nothing_leaves_without_a_commit_or_with_secrets_indexed(tmp_path, leaving):
    root = repository(tmp_path / "repo", {"a.py": "a = 1\n"})
    with pytest.raises(IbidError, match=r"no commit .* --uncommitted"):
        leaving(root)
    with pytest.raises(IbidError, match="`index_secrets` is on"):
        leaving(root, uncommitted=True, index_secrets=True)
