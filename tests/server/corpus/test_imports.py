"""What the names that a file imports stand for."""

from ibid_server.corpus.imports import Import, origin

FILES = {
    "pkg/__init__.py": "from .core import run as start\n",
    "pkg/core.py": "def run():\n    pass\n",
    "pkg/sub/user.py": "import os.path\nimport numpy as np  # why\nfrom pkg import start\n"
    "from ..core import (\n    run as go,  # why\n)\n",
    "web/lib.js": "export default function make() {}\n",
    "web/tools.js": "export default function build() {}\n",
    "web/loop.js": "export { spin } from './loop';\n",
    "web/app.ts": "import made from './tools.js';\nimport * as all from 'react';\n"
    "const { a: b } = require('../x');\nconst c = require('y').d;\nimport own from './lib';\n",
    "main.go": 'package main\n\nimport (\n\tpp "a.org/b/pretty"\n\t"a.org/yaml/v3"\n)\n',
    "src/main.rs": "use crate::io::{read, write as put};\n",
    "A.java": "import static org.x.Text.trim;\n",
    "a.php": "<?php\nuse App\\Mail\\Sender as Post;\n",
}
ROWS = {
    ("pkg/sub/user.py", "os"): Import("os"),
    ("pkg/sub/user.py", "np"): Import("numpy"),
    ("pkg/sub/user.py", "start"): Import("/pkg/core", "run"),
    ("pkg/sub/user.py", "go"): Import("/pkg/core", "run"),
    ("pkg/sub/user.py", "why"): None,
    ("web/app.ts", "made"): Import("/web/tools", "build"),
    ("web/app.ts", "own"): Import("/web/lib", "make"),
    ("web/app.ts", "all"): Import("react", is_namespace=True),
    ("web/app.ts", "b"): Import("/x", "a"),
    ("web/app.ts", "c"): Import("y", "d"),
    ("web/loop.js", "spin"): Import("/web/loop", "spin"),
    ("main.go", "pp"): Import("a.org/b/pretty"),
    ("main.go", "yaml"): Import("a.org/yaml/v3"),
    ("src/main.rs", "put"): Import("crate::io", "write"),
    ("A.java", "trim"): Import("org.x.Text.trim"),
    ("a.php", "Post"): Import("App\\Mail", "Sender"),
}


def test_origins(workspace):
    ws = workspace(FILES)
    ws.engine.update()
    corpus = ws.engine.workspace.corpus_so_far(60)
    assert {(path, name): origin(corpus, corpus.files_named(path)[0], name) for path, name in ROWS} == ROWS
