import json
import os
import shutil
import stat
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support.disk import write
from support.history import record

from ibid_server.cli import main
from ibid_server.notes import note_text
from ibid_server.notes.files import NoteFile
from ibid_server.notes.links import find_links
from ibid_server.types import Selection

PAY = "RETRY_LIMIT = 5\n\n\ndef refund(order):\n    return ledger.credit(order.total)\n"
FILES = {"pay.py": PAY}


def check(root, *arguments, text=None):
    arguments = ["check", "--root", root, *arguments]
    return CliRunner().invoke(main, list(map(str, arguments)), text, {"IBID_EMBEDDER": "none"}, False)


@pytest.fixture
def note(workspace):
    ws = workspace(FILES)
    file = ws.root / "note.md"
    answer = ws.ask("refund", selection=Selection(ws.root / "pay.py", 1, 5), generate=False)
    file.write_text(note_text("Réfund?", answer, file), "utf-8")
    ws.engine.close()
    return file


def test_a_note_holds_in_a_teammate_s_clone(note, tmp_path):
    clone = shutil.copytree(note.parent, tmp_path / "clone")
    (clone / "pay.py").write_bytes(PAY.replace("\n", "\r\n").encode())
    result = check(clone, "--strict", clone / "note.md")
    assert result.stdout == "Claims: 1 supported, 0 unverified, 0 contradicted. Citations: 0 stale.\n"
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("encoding", "mark", "end"),
    [("utf-8", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n"), ("cp1252", "", "\r")],
)
def test_fix_updates_a_moved_link_and_nothing_else(note, encoding, mark, end):
    root, text = note.parent, mark + note.read_text("utf-8").replace("\n", end)
    note.write_bytes(text.encode(encoding))
    note.chmod(0o640)
    mode = stat.S_IMODE(note.stat().st_mode)
    (root / "pay.py").rename(root / "billing.py")
    assert check(root, "--strict", note).exit_code == 1
    assert check(root, "--strict", "--fix", note).exit_code == 0
    fixed = note.read_bytes().decode(encoding)
    assert fixed.partition('"ibid:')[0] == text.partition('"ibid:')[0].replace("pay.py", "billing.py")
    assert fixed.endswith(f'"){end}')
    assert stat.S_IMODE(note.stat().st_mode) == mode


OWN_LABELS = ["agreed on Monday at 10:30", "ISO 8601:2004", "Refund policy, page 4", "commit 9ba124e"]
OWN_LABELS += ["see pay.py:1-5", "repay.py:1-5", "pay.py:4", "pay.py, page 4", "`John 3:16`"]


@pytest.mark.parametrize(
    ("label", "fixed"),
    [
        *((label, label) for label in OWN_LABELS),
        ("pay.py:1-5", "pay.py:2-6"),
        ("`pay.py:1-5`", "`pay.py:2-6`"),
        ("TODO:pay.py:1-5", "TODO:pay.py:2-6"),
    ],
)
def test_fix_changes_a_label_only_when_it_is_the_link_s_old_place(note, label, fixed):
    note.write_text(note.read_text("utf-8").replace("[pay.py:1-5]", f"[{label}]"), "utf-8")
    (note.parent / "pay.py").write_text(f"import ledger\n{PAY}")
    check(note.parent, "--fix", note)
    assert f"[{fixed}](pay.py#L2-L6 " in note.read_text("utf-8")


@pytest.mark.parametrize(
    ("wrapped", "fixed"),
    [("[pay.py:1-5]", "[pay.py:2-6]"), ("[the\n> refund]", "[the\n> refund]")],
)
def test_fix_mends_a_link_that_wraps_inside_a_block_quote(note, wrapped, fixed):
    [link] = find_links(note.read_text("utf-8"))
    note.write_text(f'> See {wrapped}(pay.py#L1-L5\n> "ibid:{link.anchor}") now.\n')
    (note.parent / "pay.py").write_text(f"import ledger\n{PAY}")
    assert check(note.parent, "--fix", "--strict", note).exit_code == 0
    assert note.read_text().startswith(f'> See {fixed}(pay.py#L2-L6 "ibid:')
    assert note.read_text().endswith('") now.\n')


def test_fix_rewrites_the_same_file_so_that_its_owner_attributes_and_hard_links_stay(note, tmp_path):
    os.link(note, tmp_path / "twin.md")
    inode = note.stat().st_ino
    (note.parent / "pay.py").rename(note.parent / "b.py")
    assert check(note.parent, "--fix", "--strict", note).exit_code == 0
    assert (note.stat().st_ino, (tmp_path / "twin.md").read_bytes()) == (inode, note.read_bytes())
    assert note.read_text("utf-8").endswith('")\n')


def test_fix_leaves_a_read_only_note_alone(note):
    before = note.read_bytes()
    note.chmod(0o444)
    (note.parent / "pay.py").rename(note.parent / "billing.py")
    result = check(note.parent, "--fix", note)
    assert (result.exit_code, note.read_bytes()) == (1, before)
    assert "is read-only. Make it writable" in result.stderr


@pytest.mark.parametrize("room", [1, 5])
def test_a_note_that_cannot_grow_keeps_its_text(tmp_path, room):
    (tmp_path / "note.md").write_text("old")
    code = (
        "import resource; from ibid_server.notes.files import NoteFile; "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, {room, room}); "
        "NoteFile.read('note.md').rewrite('much longer')"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "note.md cannot be written" in result.stderr
    assert [file.read_text() for file in tmp_path.glob("note.md*")] == ["old"]


def test_a_kill_in_mid_write_leaves_the_old_text_beside_the_note_for_good(tmp_path):
    (note := tmp_path / "note.md").write_text("old")
    code = (
        "import resource, signal; from ibid_server.notes.files import NoteFile; "
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5)); NoteFile.read('note.md').rewrite('much longer')"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode < 0
    assert note.read_text() == "much "
    NoteFile.read(str(note)).rewrite("new")
    assert [copy.read_text() for copy in tmp_path.glob("note.md.*.bak")] == ["old"]


def test_fix_leaves_changed_lines_to_the_author(note):
    before = note.read_bytes()
    (note.parent / "pay.py").write_text(PAY.replace("credit", "debit"))
    result = check(note.parent, "--fix", "--strict", "--json", note)
    checked = json.loads(result.stdout)
    assert [(stale["state"], stale["path"]) for stale in checked["stale"]] == [("changed", "pay.py")]
    assert "".join(claim["text"] for claim in checked["claims"]) == note.read_text("utf-8")
    assert (result.exit_code, note.read_bytes()) == (1, before)


def test_contradicted_claims_and_broken_links_are_shown_with_their_lines(note):
    text = "# Pay\n\n`RETRY_LIMIT` is 3.\n\n[a](no.py)\n\n[b](pay.py#L6)\n\n"
    text += "[c](pay.py#L5)\n\n```\n[d](no.py)\n```\n"
    result = check(note.parent, "-", text=text)
    assert result.exit_code == 0
    assert "<stdin>:3: contradicted: " in result.stdout
    assert "<stdin>:5: gone: no.py does not exist." in result.stdout
    assert "<stdin>:7: gone: pay.py ends at line 5" in result.stdout
    assert "Citations: 2 stale." in result.stdout
    assert check(note.parent, "--strict", "-", text="`RETRY_LIMIT` is 3.").exit_code == 1
    quiet = check(note.parent, "--strict", "-", text="The moon is made of cheese.")
    assert (quiet.exit_code, quiet.stdout.count("\n"), "1 unverified" in quiet.stdout) == (0, 1, True)


def test_a_note_outside_the_workspace_links_into_it(note, tmp_path):
    (tmp_path / "n.md").write_bytes(b"[a](/pay.py#L1)\r\r`RETRY_LIMIT`\xc2\xa0is 3.\r")
    checked = json.loads(check(note.parent, "--json", tmp_path / "n.md").stdout)
    assert checked["stale"] == []
    assert (3, "contradicted") in [(doubt["line"], doubt["verdict"]) for doubt in checked["doubts"]]


def test_a_file_that_cannot_be_checked_fails_without_stopping_the_rest(note):
    newer = note.with_name("newer.md")
    newer.write_text("<!-- ibid note 2 -->\n")
    note.with_name("empty").mkdir()
    result = check(note.parent, "--json", note.with_name("missing.md"), note.with_name("empty"), newer, note)
    assert result.exit_code == 1
    assert [json.loads(line)["file"] for line in result.stdout.splitlines()] == [str(note)]
    for cause in ("cannot be read", "has no Markdown", "Upgrade ibid"):
        assert cause in result.stderr


@pytest.mark.parametrize("inside", [True, False])
def test_a_folder_stands_for_its_notes_that_are_not_ignored(note, tmp_path, inside):
    names = ["a.md", "deep/b.rst", "c.py", "node_modules/d.md", "drafts/e.md"]
    folder = note.parent / "docs" if inside else tmp_path / "docs"
    write(folder, dict.fromkeys(names, "Text.\n") | {".ibidignore": "drafts/\n"})
    lines = check(note.parent, "--json", folder, folder / "a.md").stdout.splitlines()
    assert [json.loads(line)["file"] for line in lines] == [str(folder / name) for name in names[:2]]


@pytest.mark.parametrize("kept_by", ["git", "the note"])
def test_a_changed_citation_shows_its_diff_and_can_be_accepted(note, kept_by):
    if kept_by == "git":
        [link] = find_links(text := note.read_text("utf-8"))
        note.write_text(text[link.start : link.stop])
        record(note.parent, "Pay")
    (note.parent / "pay.py").write_text(PAY.replace("credit", "debit"))
    diff = "    -    return ledger.credit(order.total)\n    +    return ledger.debit(order.total)\n"
    before = check(note.parent, "--strict", note)
    assert (before.exit_code, diff in before.stdout, "--accept" in before.stdout) == (1, True, True)
    accepted = check(note.parent, "--accept", note).stdout
    assert "accepted: The link now cites pay.py" in accepted
    assert diff in accepted
    assert check(note.parent, "--strict", note).exit_code == 0


def test_a_note_in_another_folder_is_checked_against_the_code_that_it_links_to(workspace, tmp_path):
    ws, file = workspace(FILES), write(tmp_path / "vault", {"a.md": "A note.\n"}) / "note.md"
    answer = ws.ask("refund", selection=Selection(ws.root / "pay.py", 1, 5), generate=False)
    file.write_text(note_text("Refund?", answer, file))
    assert [check(root, "--strict", file).exit_code for root in (ws.root, file.parent)] == [0, 0]
    (ws.root / "pay.py").write_text(f"import ledger\n{PAY}")
    assert "is now at pay.py:2-6" in check(file.parent, file).stdout
    file.with_name("plain.md").write_text("[a](pay.py#L6) [b](pay.py#L7)")
    result = check(ws.root, "--strict", file.with_name("plain.md")).stdout
    assert ("ends at line 6, before 7" in result, "1 stale" in result) == (True, True)
    shutil.rmtree(ws.root)
    assert check(file.parent, "--strict", file).exit_code == 0
