import errno
import re
from pathlib import Path
from typing import get_args

import pytest
from support.disk import write
from support.lsp import ReplyError

from ibid_indexer.errors import Code, IbidError

PROJECT = Path(__file__).parents[3]


def test_the_extension_knows_exactly_the_codes_of_the_server():
    table = (PROJECT / "vscode-extension/src/cures.ts").read_text("utf-8").split("FOR_SERVER_CODES = {")[1]
    known = re.findall(r'^  "?([a-z-]+)"?:', table.split("\n};")[0], re.MULTILINE)
    assert sorted(known) == sorted(get_args(Code))


def test_each_code_is_given_to_some_failure():
    files = [file for part in ("indexer", "server") for file in (PROJECT / part).rglob("*.py")]
    source = "".join(file.read_text("utf-8") for file in files if file.name != "errors.py")
    assert [code for code in get_args(Code) if f'"{code}"' not in source] == []


def test_a_failed_request_and_the_status_carry_the_code_and_the_cure(editor, tmp_path):
    client = editor(write(tmp_path, {".ibid.toml": "max_fils = 3\n", "pay.py": "def refund(): ...\n"}))
    with pytest.raises(ReplyError) as refusal:
        client.paths("refund")
    problem = {"text": str(refusal.value), "code": "bad-workspace-file", "cure": {"file": ".ibid.toml"}}
    status = client.request("ibid/status")
    assert (refusal.value.data, status["error"], status["problems"]) == (problem, problem["text"], [problem])


def test_a_notice_of_the_status_stays_a_string_beside_its_code(editor, tmp_path):
    client = editor(tmp_path)
    with pytest.raises(ReplyError):
        client.paths("refund")
    status = client.request("ibid/status")
    [text] = status["notices"]
    assert status["problems"] == [{"text": text, "code": "not-indexed", "cure": {"command": "ibid status"}}]


def test_a_full_disk_is_known_by_the_cause_of_a_failure():
    failure = IbidError("It cannot be written.")
    failure.__cause__ = OSError(errno.ENOSPC, "full")
    assert failure.notice.code == "disk-full"
