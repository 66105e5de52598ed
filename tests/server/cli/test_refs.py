"""`ibid refs`, and the format for a quickfix list."""

import json
import os
import subprocess

import pytest
from support.disk import repository
from support.lsp import IBID

FILES = {"pay/fees.py": "def fee():\n    return 5\n", "till.py": 'def close():\n    log("é\x1b", fee())\n'}


@pytest.fixture
def ibid(tmp_path):
    repository(tmp_path, FILES)

    def run(*words):
        environment = {**os.environ, "IBID_EMBEDDER": "none"}
        return subprocess.run(
            [IBID, *words], cwd=tmp_path / "pay", env=environment, capture_output=True, encoding="utf-8"
        )

    return run


def test_lines_are_printed_as_grep_prints_them_under_their_roles(ibid):
    assert ibid("refs", "fee").stdout.splitlines() == [
        "definition:",
        "pay/fees.py:1:def fee():",
        "call:",
        r'till.py:2:log("é\x1b", fee())',
        "2 lines",
    ]
    found = json.loads(ibid("refs", "fee", "-path:pay", "--json").stdout)
    [line] = found["references"]
    assert (found["total"], line["role"], line["startLine"], line["endLine"]) == (1, "call", 2, 2)
    assert line["text"] == FILES["till.py"].split("\n")[1]


def test_a_quickfix_list_counts_paths_from_the_current_folder_and_columns_in_bytes(ibid):
    assert ibid("refs", "fee", "--quickfix").stdout.splitlines() == [
        "fees.py:1:5: def fee():",
        r'../till.py:2:16: log("é\x1b", fee())',
    ]
    assert ibid("search", "return", "--quickfix").stdout == "fees.py:2:1: return 5\n"


def test_a_miss_is_no_failure_and_two_names_are(ibid):
    missed = ibid("refs", "clsoe")
    assert (missed.returncode, missed.stdout) == (0, "")
    assert missed.stderr.endswith("Nothing matches `clsoe`. Did you mean `close`?\n")
    refused = ibid("refs", "def", "fee")
    assert refused.returncode == 2 and "Put quotes around" in refused.stderr
