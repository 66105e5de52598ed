"""The scan against real git."""

import random
import shutil

import pytest
from support.disk import commit, git, git_files, repository, write

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import Policy


def scanned(root, **settings):
    return set(Policy(root, IndexConfig(**settings)).scan().files)


def test_nested_files_negation_and_both_exclude_files_agree_with_git(root, home):
    write(home, {".config/git/ignore": "*.global\n*.wanted\n"})
    names = ["a.log", "sub/keep.log", "sub/b.log", "out/c.py", "d.global", "e.local", "f.wanted"]
    repository(root, dict.fromkeys(names, "") | {".gitignore": "*.log\nout/\n!out/c.py\n"})
    write(root, {"sub/.gitignore": "!keep.log\n", ".git/info/exclude": "*.local\n!*.wanted\n"})
    assert scanned(root) == git_files(root) == {".gitignore", "sub/.gitignore", "sub/keep.log", "f.wanted"}


def test_unusual_patterns_agree_with_git(root):
    names = [
        "#a",
        "!a",
        "a ",
        "a",
        "A",
        "é",
        "1",
        "]",
        "-",
        "[",
        "*",
        "a\\",
        "d/a",
        "d/e/a",
        "d/e/f/b",
        "x/d/a",
    ]
    patterns = [
        *(
            "#a",
            "\\#a",
            "\\!a",
            "a ",
            "a\\ ",
            "a\\",
            "a\\\\",
            "?",
            "??",
            "\\*",
            "[",
            "[]]",
            "[!]]",
            "[^a]",
            "[a-]",
        ),
        *(
            "[[:digit:]]",
            "[[:upper:]1]",
            "[[:nope:]]",
            "[z-a]",
            "[\\]]",
            "[[]",
            "é",
            "\ufeffa",
            "a\r",
            "/",
            "!",
        ),
        *(
            "d/**",
            "**/d/a",
            "d/**/a",
            "d/**/",
            "**/e/**/b",
            "/d/*/a",
            "d/***/b",
            "**",
            "d[/]a",
            "d//a",
            "/*/",
        ),
        *("*\n!*/\n!a", "d/*\n!d/e", "d\n!d/a", "/*\n!/d"),
    ]
    repository(root, dict.fromkeys(names, ""))
    for pattern in patterns:
        write(root, {".gitignore": pattern + "\n"})
        assert scanned(root) == git_files(root), pattern


def random_rules(rng):
    parts = ["a", "b", "ab", "x.c", "*", "**", "*.c", "a*", "?", "[ab]", "[!a]*", "*b*"]
    return "".join(
        rng.choice(["", "", "!"])
        + rng.choice(["", "", "/"])
        + "/".join(rng.choices(parts, k=rng.choice([1, 1, 2, 3])))
        + rng.choice(["\n", "\n", "/\n"])
        for _ in range(rng.randint(0, 4))
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_trees_agree_with_git_in_whole_and_in_part(root, seed):
    rng = random.Random(seed)
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"]
    paths = [folder + name for folder in folders for name in ("ab", "x.c", "y.c", "z")]
    repository(root, dict.fromkeys(paths, ""))
    git(root, "add", *rng.sample(paths, 3))
    for place in [".git/info/exclude", *(folder + ".gitignore" for folder in rng.sample(folders, 3))]:
        write(root, {place: random_rules(rng)})
    policy = Policy(root, IndexConfig())
    files = set(policy.scan().files)
    assert files == git_files(root)
    assert set(filter(policy.includes, paths)) == files & set(paths)
    for under in [*paths, *(folder[:-1] for folder in folders[1:])]:
        assert set(policy.scan(under).files) == {path for path in files if f"{path}/".startswith(f"{under}/")}


def test_a_pattern_with_many_stars_ends(root):
    write(root, {".gitignore": "*a" * 30 + "*b\n" + "**/a/" * 20 + "b\n", "a" * 100: "", "a/" * 40 + "c": ""})
    assert len(scanned(root)) == 3


def test_tracked_files_stay_although_a_rule_matches(root):
    commit(repository(root, {"out/kept.py": "", "kept.log": ""}))
    write(root, {".gitignore": "out/\n*.log\n", "out/new.py": "", "new.log": ""})
    assert scanned(root) == git_files(root) == {".gitignore", "out/kept.py", "kept.log"}


def test_case_is_ignored_where_git_ignores_it(root):
    repository(root, {".gitignore": "*.LOG\nBuild\n", "a.log": "", "build/b.py": ""})
    git(root, "config", "core.ignoreCase", "true")
    assert scanned(root) == git_files(root) == {".gitignore"}


def test_a_subfolder_inherits_its_repositorys_rules(root):
    repository(root, {".gitignore": "*.log\n/app/out\n", "app/a.py": "", "app/out/b": "", "app/kept.log": ""})
    git(root, "add", "-f", "app/kept.log")
    write(root, {"app/new.log": ""})
    assert scanned(root / "app") == git_files(root / "app") == {"a.py", "kept.log"}


def test_a_root_that_its_repository_ignores_is_a_plain_folder(root):
    repository(root, {".gitignore": "scratch/\n*.md\n", "scratch/x/a.md": "", "scratch/x/b.log": ""})
    write(root, {"scratch/x/.gitignore": "*.log\n"})
    assert scanned(root / "scratch/x") == {"a.md", ".gitignore"}


def test_a_worktree_has_its_own_index_and_the_shared_excludes(root, tmp_path):
    commit(repository(root, {"kept.log": ""}))
    write(root, {".git/info/exclude": "*.log\n"})
    git(root, "worktree", "add", str(tmp_path / "other"))
    other = write(tmp_path / "other", {"new.log": "", "new.py": ""})
    assert scanned(other) == git_files(other) == {"kept.log", "new.py"}


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("is_repository", [True, False])
def test_the_rules_hold_without_a_repository_or_git(root, home, monkeypatch, has_git, is_repository):
    write(home, {".gitconfig": "[core]\n\texcludesFile = ~/my ignores # mine\n", "my ignores": "*.tmp\n"})
    repository(root, {".gitignore": "*.log\n", "a.log": "", "b.tmp": "", "c.py": ""})
    if not is_repository:
        shutil.rmtree(root / ".git")
    if not has_git:
        monkeypatch.setenv("PATH", str(home))
    assert scanned(root) == {".gitignore", "c.py"}


def test_ibidignore_and_settings_only_add_to_the_rules_even_for_tracked_files(root):
    commit(
        repository(root, {"a.py": "", "docs/b.md": "", "docs/c.md": "", "é/d.py": "", ".gitignore": "*.log"})
    )
    write(root, {".ibidignore": "*.md\n.*ignore\n!*.log\n", "docs/.ibidignore": "!c.md\n", "e.log": ""})
    assert scanned(root, exclude=("/é",)) == {"a.py", "docs/c.md"}


@pytest.mark.parametrize("name", [".ibidignore", ".gitignore"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_an_ignore_file_counts_however_it_is_saved(root, name, encoding, end):
    rules = f"private/{end}résumé.md{end}".encode(encoding)
    assert scanned(write(root, {name: rules, "private/a.md": "", "résumé.md": "", "b.md": ""})) == {
        name,
        "b.md",
    }


def test_other_tools_ignore_files_play_no_part(root):
    write(root, {".dockerignore": "*", ".npmignore": "*", "a.py": ""})
    assert "a.py" in scanned(root)


def test_one_policy_follows_edits_of_the_rules(root):
    repository(root, {"a.py": "", "b.py": ""})
    policy = Policy(root, IndexConfig())
    assert policy.includes("a.py")
    write(root, {".git/info/exclude": "*.py\n"})
    assert not policy.includes("a.py")
    git(root, "add", "-f", "a.py")
    assert set(policy.scan("a.py").files) == set(policy.scan().files) == {"a.py"}
