import subprocess
import sys

import pytest

from ibid_indexer.chunking import chunk_file, chunk_plain, language_of
from ibid_indexer.chunking.languages import language_named


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("a/b.PY", "python"),
        ("a.mjs", "javascript"),
        ("Gemfile", "ruby"),
        ("a.mdx", "markdown"),
        ("a.yml", "yaml"),
        ("a.py/LICENSE", "text"),
    ],
)
def test_language_by_path(path, language):
    assert language_of(path) == language


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("run", "#!/usr/bin/env bash\n", "bash"),
        ("run", "#!/bin/sh -e\n", "bash"),
        ("run", "#!/usr/bin/env -S python3.12 -u\n", "python"),
        ("run", "#!/usr/bin/perl\n", "perl"),
        ("run", "#!/usr/bin/env Rscript\n", "r"),
        ("run", "#!/usr/bin/awk -f\n", "text"),
        ("a.h", "@interface A : NSObject\n@end\n", "objc"),
        ("a.m", "function y = f(x)\nend\n", "matlab"),
        ("a.h", "struct a { int class; };\n", "c"),
        ("a.h", "namespace a {}\n", "cpp"),
        ("a.txt", "Title\n=====\n", "rst"),
        ("a.txt", "flask\nclick\n", "text"),
    ],
)
def test_text_decides_where_the_path_leaves_doubt(path, text, language):
    assert chunk_file(path, text).language == language


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("hcl", "terraform tf hcl"),
        ("objc", "objective-c objc m"),
        ("cpp", "c++ cpp cuda"),
        ("csharp", "c# cs csharp"),
        ("makefile", "make makefile mk"),
        ("dockerfile", "docker dockerfile"),
        ("bash", "shell sh zsh"),
        ("javascript", "node js jsx"),
        ("powershell", "pwsh ps1"),
        ("proto", "protobuf proto"),
    ],
)
def test_a_language_goes_by_the_names_that_people_use(language, names):
    assert set(map(language_named, names.split())) == {language}


def test_plain_chunks_keep_the_language_and_define_nothing():
    chunked = chunk_plain("a.py", "def f(): pass\n")
    assert (chunked.language, len(chunked.chunks), chunked.definitions) == ("python", 1, ())


def test_naming_a_language_and_plain_chunking_load_no_parser():
    script = (
        "import sys; from ibid_indexer.chunking import *; language_of('a.py'); chunk_plain('a.md', '# a');"
        "print([name for name in sys.modules if name.startswith(('tree_sitter', 'markdown_it'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
