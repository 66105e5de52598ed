import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from ibid_indexer import system


def test_a_child_and_a_library_get_none_of_the_input_that_was_taken():
    code = """
import os, subprocess, sys
from ibid_indexer.system import take_standard_input
taken = take_standard_input()
child = subprocess.check_output([sys.executable, "-c", "import sys; print(len(sys.stdin.read()), end='')"])
print(child, os.read(0, 9), taken.read())
"""
    said = subprocess.check_output([sys.executable, "-c", code], input=b"a\r\n\x1ab")
    assert said.strip() == rb"b'0' b'' b'a\r\n\x1ab'"


def test_numpy_loads_while_a_thread_waits_for_input():
    code = """
import os, threading
from ibid_indexer.system import take_standard_input
threading.Thread(target=take_standard_input().read, daemon=True).start()
import numpy
os._exit(7)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as process:
        assert process.wait(120) == 7


@pytest.mark.parametrize(("platform", "kept"), [("win32", "new"), ("linux", "old")])
def test_only_on_windows_does_a_replacement_wait_for_a_reader(tmp_path, monkeypatch, platform, kept):
    def refuse_once(*_):
        monkeypatch.undo()
        raise PermissionError

    (draft := tmp_path / "draft").write_text("new")
    (target := tmp_path / "target").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse_once)
    monkeypatch.setattr(sys, "platform", platform)
    with nullcontext() if kept == "new" else pytest.raises(PermissionError):
        system.replace_file(draft, target)
    assert target.read_text() == kept
