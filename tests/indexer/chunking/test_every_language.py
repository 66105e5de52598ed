"""The table of `support.languages`, and what is special to keys, scripts and the bundle of grammars."""

import os
import subprocess
import sys

import pytest
from support.documents import assert_exact_cover
from support.languages import SAMPLES

from ibid_indexer.chunking import chunk_file


def defined(chunked):
    return ", ".join(dict.fromkeys(f"{d.kind} {'.'.join((*d.scope, d.name))}" for d in chunked.definitions))


def used(chunked, kind):
    return " ".join(sorted({each.name for each in chunked.references if each.kind == kind}))


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("path", SAMPLES)
def test_definitions_calls_and_imports(path, end):
    sample = SAMPLES[path]
    chunked = chunk_file(path, sample.text.replace("\n", end))
    assert (defined(chunked), used(chunked, "call"), used(chunked, "import")) == sample[1:4]
    for each in chunked.definitions:
        assert each.name in sample.text.split("\n")[each.line - 1]
        assert each.name != "total" or each.doc == "Adds tax(9)."


@pytest.mark.parametrize("path", SAMPLES)
def test_a_long_file_that_is_half_typed_loses_no_line(path):
    whole = SAMPLES[path].text
    text = "\n".join(whole[:cut] for cut in range(0, len(whole), 13)) + whole * 5
    assert_exact_cover(text, chunk_file(path, text))


def test_a_long_section_of_settings_is_a_chunk_under_its_path():
    service = "".join(f"    setting_{number}: some value\n" for number in range(20))
    chunked = chunk_file("a.yaml", f"services:\n  web:\n{service}\n  # The store.\n  db:\n{service}")
    assert [(chunk.scope, chunk.end_line) for chunk in chunked.chunks] == [
        (("services", "web"), 22),
        (("services", "db"), 45),
    ]


def test_a_dump_of_data_is_searched_but_has_no_keys():
    chunked = chunk_file("a.json", "[\n" + '{"id": 1},\n' * 30_000 + "{}]")
    assert (chunked.language, chunked.definitions, chunked.chunks[-1].end_line) == ("json", (), 30_002)


def test_the_methods_of_a_vue_component_are_definitions():
    text = "<script>\nexport default defineComponent({ data() {}, methods: { save() {} } })\n</script>"
    assert defined(chunk_file("a.vue", text)) == "method data, method save"


@pytest.mark.parametrize("first", ["", 'syntax = "proto2";', '// Orders.\nsyntax = "proto3";'])
def test_every_dialect_of_protobuf_is_read(first):
    text = first + "\nmessage A {\n  required int32 x = 1;\n  extensions 5 to max;\n}\n"
    assert defined(chunk_file("a.proto", text)) == "struct A, field A.x"


def test_scripts_on_one_line_stay_apart():
    text = "<script>const a = 1</script><script>function b() {}</script><script>function c() {}"
    assert defined(chunk_file("a.html", text)) == "variable a, function b, function c"


def test_a_bundled_grammar_loads_where_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    script = "from ibid_indexer.chunking import *; print(chunk_file('a.lua', 'x = 1').definitions[0].name)"
    blocked = os.environ | {"SEMBLE_GRAMMARS_CACHE_DIR": str(tmp_path / "file")}
    assert subprocess.check_output([sys.executable, "-c", script], text=True, env=blocked).strip() == "x"
