import pytest
from support.disk import git, write
from support.history import clone, record

from ibid_indexer.history import commit_id, commit_paths, read_commits
from ibid_indexer.history.blame import blame
from ibid_indexer.history.patches import patches_of

START = "import bank\n\n\ndef charge(order):\n    return bank.send(order.total, 'EUR', attempts=1)\n"
RETRYING = START.replace("attempts=1", "attempts=3")
WRAPPED = (
    "import bank\n\n\ndef charge(order):\n    return (\n        bank.send(\n"
    '            order.total,\n            "EUR",\n            attempts=3,\n        )\n    )\n'
)


def behind(root, path, words, text=None):
    """The subjects of the commits behind the line with these words, the weightiest first."""
    lines = (text or (root / path).read_text("utf-8")).split("\n")
    row = next(row for row, line in enumerate(lines) if words in line)
    found = blame(root, path, lines, range(row, row + 1))
    ordered = sorted(found.shares, key=found.shares.get, reverse=True)
    return [commit.metadata.title for commit in read_commits(root, ordered)], found


@pytest.fixture
def shop(root):
    record(root, "Start", {"pay.py": START})
    record(root, "Retry", {"pay.py": RETRYING})
    return root


def test_the_last_change_comes_before_earlier_ones(shop):
    subjects, found = behind(shop, "pay.py", "attempts")
    assert (subjects, found.uncommitted) == (["Retry", "Start"], False)
    assert behind(shop, "pay.py", "def charge")[0] == ["Start"]


def test_formatting_renames_and_moves_are_passed_over(shop):
    record(shop, "Format", {"pay.py": WRAPPED + "\n\nLIMIT = 5\n"})
    git(shop, "mv", "pay.py", 'pä"y.py')
    record(shop, "Rename")
    record(shop, "Move", {'pä"y.py': "LIMIT = 5\n", "bank/cards.py": "# Cards.\n" + WRAPPED})
    assert behind(shop, "bank/cards.py", "attempts")[0] == ["Retry", "Start"]


def test_brackets_that_change_the_meaning_are_no_formatting(root):
    record(root, "Start", {"a.py": "x = a + b * c\n"})
    record(root, "Fix", {"a.py": "x = (a + b) * c\n"})
    assert behind(root, "a.py", "x =")[0] == ["Fix", "Start"]


def test_listed_revisions_are_passed_over(shop):
    renaming = record(shop, "Rename order", {"pay.py": RETRYING.replace("order", "purchase")})
    assert behind(shop, "pay.py", "attempts")[0][0] == "Rename order"
    write(shop, {".git-blame-ignore-revs": f"# Noise\nnonsense\n{renaming}  # a rename\n"})
    assert behind(shop, "pay.py", "attempts")[0] == ["Retry", "Start"]


def test_unsaved_lines_are_followed_from_what_they_were(shop):
    subjects, found = behind(shop, "pay.py", "attempts", "# New\n" * 30 + RETRYING)
    assert (subjects, found.uncommitted) == (["Retry", "Start"], False)
    subjects, found = behind(shop, "pay.py", "attempts", RETRYING.replace("=3", "=4"))
    assert (subjects, found.uncommitted) == (["Retry", "Start"], True)
    subjects, found = behind(shop, "pay.py", "LIMIT", "LIMIT = 5\n" + RETRYING)
    assert (subjects, found.uncommitted) == ([], True)


def test_a_rename_that_is_not_committed(shop):
    (shop / "pay.py").rename(shop / "charge.py")
    assert behind(shop, "charge.py", "attempts")[0] == ["Retry", "Start"]


def test_a_checkout_with_other_line_ends(shop):
    record(shop, "CRLF", {"pay.py": RETRYING.replace("\n", "\r\n")})
    assert behind(shop, "pay.py", "attempts")[0] == ["Retry", "Start"]


def test_a_subfolder_and_a_repository_inside_the_workspace(root):
    record(root / "app", "Start", {"src/pay.py": START})
    assert behind(root / "app/src", "pay.py", "attempts")[0] == ["Start"]
    assert behind(root, "app/src/pay.py", "attempts")[0] == ["Start"]
    assert blame(write(root, {"a.py": "x"}), "a.py", ["x"], range(1)) is None


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_that_lacks_the_past_says_so_and_blames_no_one_wrongly(shop, tmp_path, option):
    record(shop, "Unrelated", {"b.py": "1"})
    subjects, found = behind(clone(shop, tmp_path / "clone", option), "pay.py", "attempts")
    assert (subjects, found.incomplete) == ([], True)


def test_patches_withhold_what_may_not_be_shown(shop):
    key = "-----BEGIN PRIVATE KEY-----\nhunter2\n"
    record(shop, "Add", {".env": "A=hunter2\nB=hunter2\n", "deploy.yml": key, "b c.py": "x = 1\n"})
    git(shop, "mv", ".env", "settings.txt")
    record(shop, "Rename", {"settings.txt": "A=hunter2\nB=hunter2\nC=1\n", "pay.py": START})
    renamed, added, _, first = (patches_of(shop, path, ".env".__ne__) for path in commit_paths(shop, 9))
    assert {patch.path: patch.lines("+") for patch in added} == {
        ".env": [],
        "b c.py": ["x = 1"],
        "deploy.yml": [],
    }
    assert [(patch.path, bool(patch.text)) for patch in renamed] == [
        ("pay.py", True),
        ("settings.txt", False),
    ]
    assert first[0].lines("+") == START.splitlines()


def test_nothing_that_the_clones_config_names_is_run(shop, tmp_path):
    mark, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    program.chmod(0o755)
    record(shop, "Attributes", {".gitattributes": "* diff=x filter=x\n"})
    for key in "core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean gpg.program".split():  # noqa: SIM905
        git(shop, "config", key, str(program))
    git(shop, "config", "log.showSignature", "true")
    git(shop, "config", "blame.ignoreRevsFile", "missing")
    assert behind(shop, "moved.py", "attempts", RETRYING)[0] == ["Retry", "Start"]
    [patch] = patches_of(shop, (path := commit_paths(shop, 2)[1]), bool)
    assert "attempts=3" in patch.text and not mark.exists()
    git(shop, "show", commit_id(path))
    assert mark.exists()


def test_the_users_own_config_does_not_change_the_output(shop):
    for setting in (
        "blame.ignoreRevsFile missing",
        "color.ui always",
        "log.follow true",
        "color.grep always",
    ):
        git(shop, "config", "--global", *setting.split())
    assert behind(shop, "moved.py", "attempts", RETRYING)[0] == ["Retry", "Start"]
