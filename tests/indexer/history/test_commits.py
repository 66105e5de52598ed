import pytest
from support.disk import git, repository, write
from support.history import clone, record

from ibid_indexer.history import commit_id, commit_path, commit_paths, is_commit, read_commits, tip
from ibid_indexer.types import Metadata


def history(root, limit=100):
    return list(read_commits(root, commit_paths(root, limit)))


def summary(root):
    return [(commit.metadata.title, commit.metadata.touched) for commit in history(root)]


def test_a_commit_is_its_message_with_author_date_and_files(root):
    record(root, "Start", {"a.py": "1"})
    name = record(root, "Retry twice\n\nThe bank drops requests.", {"pay/é 1.py": "2"}, "Zoë", "2023-01-31")
    [commit] = history(root, limit=1)
    assert is_commit(commit.path) and commit_id(commit.path) == name
    assert [row.text for row in commit.rows] == ["Retry twice\n\nThe bank drops requests."]
    assert commit.metadata == Metadata(
        title="Retry twice",
        author="Zoë",
        date="2023-01-31",
        seconds=1675166400,
        touched=("pay/é 1.py",),
        extracted=True,
    )


def test_empty_messages_empty_commits_and_merges(root):
    record(root, "", {"a.py": "1"})
    git(root, "checkout", "-qb", "side")
    record(root, "Side", {"b.py": "1"})
    git(root, "checkout", "-q", "main")
    record(root, "Nothing")
    git(root, "merge", "-qm", "Join", "side")
    assert dict(summary(root)) == {
        "Join": ("b.py",),
        "Nothing": (),
        "Side": ("b.py",),
        "(no message)": ("a.py",),
    }


def test_there_is_no_history_without_a_repository_a_commit_or_git(root, monkeypatch):
    assert commit_paths(write(root, {"a.py": ""}), 10) == []
    assert commit_paths(repository(root, {}), 10) == []
    path = commit_path(record(root, "Start"))
    assert commit_paths(root, 0) == []
    monkeypatch.setenv("PATH", "")
    assert commit_paths(root, 10) == list(read_commits(root, [path])) == []


def test_a_subfolder_has_only_its_own_commits_and_paths(root):
    record(root, "Both", {"app[1]/a.py": "1", "app1/b.py": "1"})
    record(root, "Other", {"app1/b.py": "2"})
    assert summary(root / "app[1]") == [("Both", ("a.py",))]


def test_a_worktree_has_its_own_head(root, tmp_path):
    record(root, "Start", {"a.py": "1"})
    git(root, "worktree", "add", "-q", str(tmp_path / "tree"))
    before = tip(root), tip(tmp_path / "tree")
    record(tmp_path / "tree", "More", {"b.py": "1"})
    assert [title for title, _ in summary(tmp_path / "tree")] == ["More", "Start"]
    assert tip(root) == before[0] and tip(tmp_path / "tree") != before[1]


def test_deepening_a_shallow_clone_renews_its_oldest_commit(root, tmp_path):
    record(root, "First", {"a.py": "1"})
    record(root, "Second", {"b.py": "1"})
    shallow = clone(root, tmp_path / "shallow", "--depth=1")
    before, [path] = tip(shallow), commit_paths(shallow, 10)
    assert summary(shallow) == [("Second", ())]
    git(shallow, "fetch", "-q", "--unshallow")
    assert tip(shallow) != before and path not in commit_paths(shallow, 10)
    assert history(shallow) == history(root)


def test_the_tip_changes_with_head_and_not_with_files(root):
    first = record(root, "First", {"a.py": "1"})
    tips = [tip(root)]
    git(write(root, {"a.py": "2"}), "add", ".")
    assert tip(root) == tips[0]
    for step in (
        "commit -m B",
        "commit --amend -m C",
        "pack-refs --all",
        "commit --amend -m D",
        f"checkout {first}",
    ):
        git(root, *step.split())
        tips.append(tip(root))
    assert len(set(tips)) == len(tips)


def test_a_commit_that_is_gone_costs_only_itself(root):
    kept = commit_path(record(root, "Start"))
    assert [commit.path for commit in read_commits(root, [commit_path("1" * 40), kept, "--all"])] == [kept]
    assert list(read_commits(root, [commit_path("1" * 40)])) == []


def test_sha256_and_a_legacy_encoding(root):
    git(write(root, {"m": "Café".encode("latin-1")}), "init", "-q", "--object-format=sha256")
    git(root, "-c", "i18n.commitEncoding=ISO-8859-1", "commit", "-q", "--allow-empty", "-F", "m")
    assert summary(root) == [("Café", ())]


@pytest.mark.parametrize(("lacking", "touched"), [("blob:none", ("a.py",)), ("tree:0", ())])
def test_a_partial_clone_fetches_nothing(root, tmp_path, lacking, touched):
    record(root, "First", {"a.py": "1"})
    partial = clone(root, tmp_path / "partial", f"--filter={lacking}", "--no-checkout")
    packs = set((partial / ".git/objects/pack").iterdir())
    assert summary(partial) == [("First", touched)]
    assert set((partial / ".git/objects/pack").iterdir()) == packs
