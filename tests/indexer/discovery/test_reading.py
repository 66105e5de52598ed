import base64
import json
import os
import random
import subprocess
import sys

import pytest
from support.disk import write

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import read_text
from ibid_indexer.errors import SkippedError

NOISE = random.Random(0).randbytes(9000)
ENCODED = base64.b64encode(NOISE).decode()
MINIFIED = "function a(b,c){return b.d?c(b):void 0};var e=a(1,2);" * 300
PARAGRAPH = "The refund is paid once the order (or a part of it) comes back. " * 320
KEY = f"-----BEGIN RSA PRIVATE KEY-----\n{ENCODED[:64]}\n-----END RSA PRIVATE KEY-----\n"

WRITTEN = {
    "paragraph.md": PARAGRAPH,
    "NOTES": PARAGRAPH,
    "chinese.txt": "订单退回之后才会退款。" * 2000,
    "table.py": f"PRIMES = {list(range(5000))}\n\ndef first():\n    return PRIMES[0]\n",
    "icon.js": f'const icon = "{ENCODED}";\nexport function draw() {{\n  paint(icon);\n}}\n',
    "sizes.js": f"const sizes = {json.dumps([{'a': 1}] * 900)};\nexport default sizes;\n",
    "survey.csv": "\n".join(",".join(f'"answer {row}"' for _ in range(150)) for row in range(9)),
    "small.json": '{"a":1}',
    "key_format.txt": "A key starts with -----BEGIN PRIVATE KEY-----\nand then goes on.\n",
    "test_tls.py": f'KEY = """{KEY}"""\n',
}
GENERATED = {
    "bundle.js": MINIFIED,
    "licensed.js": f"/*!\n * Library 1.0\n * MIT\n */\n{MINIFIED}\n//# sourceMappingURL=a.map\n",
    "styles.css": "a.b{color:red;margin:0 auto}" * 400,
    "dump.json": json.dumps([{"id": n, "name": "a b"} for n in range(900)]),
    "blob.txt": ENCODED,
    "wrapped.b64": base64.encodebytes(NOISE).decode(),
}


def read(root, name, content, **settings):
    return read_text(write(root, {name: content}), name, IndexConfig(**settings))


@pytest.mark.parametrize("name", WRITTEN)
def test_what_people_write_is_read_to_its_end(root, name):
    assert read(root, name, WRITTEN[name]) == WRITTEN[name]


@pytest.mark.parametrize("name", GENERATED)
def test_minified_and_generated_content_is_skipped(root, name):
    with pytest.raises(SkippedError, match="minified or generated"):
        read(root, name, GENERATED[name])


def test_binary_content_is_skipped(root):
    with pytest.raises(SkippedError, match="binary"):
        read(root, "program", NOISE)


def test_the_size_limit_is_exact(root):
    assert read(root, "a.txt", "abc", max_file_bytes=3) == "abc"
    with pytest.raises(SkippedError, match="max_file_bytes"):
        read(root, "a.txt", "abcd", max_file_bytes=3)


@pytest.mark.parametrize(("name", "content"), [("deploy", KEY), ("account.json", json.dumps({"key": KEY}))])
def test_a_private_key_is_skipped_unless_asked_for(root, name, content):
    assert read(root, name, content, index_secrets=True) == content
    with pytest.raises(SkippedError, match="index_secrets"):
        read(root, name, content)


@pytest.mark.parametrize("path", ["link.py", "folder/a.py", "../outside/a.py", "fifo", ""])
def test_links_fifos_and_outside_paths_are_not_read(root, tmp_path, path):
    outside = write(tmp_path / "outside", {"a.py": ""})
    (root / "link.py").symlink_to(outside / "a.py")
    (root / "folder").symlink_to(outside)
    os.mkfifo(root / "fifo")
    with pytest.raises(SkippedError):
        read_text(root, path, IndexConfig())


def test_a_file_that_cannot_be_opened_is_skipped(root):
    with pytest.raises(SkippedError, match="unreadable"):
        read_text(root, "a" * 300, IndexConfig())


@pytest.mark.parametrize("path", ["gone.py", "a.py/b.py"])
def test_a_missing_file_is_not_found(root, path):
    with pytest.raises(FileNotFoundError):
        read_text(write(root, {"a.py": ""}), path, IndexConfig())


def test_names_and_content_survive_the_c_locale(root):
    program = """
import pathlib, sys
from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import Policy, read_text
root = pathlib.Path(sys.argv[1])
paths = Policy(root, IndexConfig()).scan().files
print(ascii({path: read_text(root, path, IndexConfig()) for path in paths}))
"""
    command = [sys.executable, "-c", program, write(root, {"café.md": "crème"})]
    printed = subprocess.check_output(command, env=os.environ | {"LC_ALL": "C"}, text=True)
    assert printed.strip() == ascii({"café.md": "crème"})


@pytest.mark.parametrize("limit", [10**13, 10**30])
def test_a_limit_may_be_far_above_the_machine_s_memory(root, limit):
    assert read_text(write(root, {"a.py": "x = 1\n"}), "a.py", IndexConfig(max_file_bytes=limit)) == "x = 1\n"
