import os
import shutil
import stat
import sys
from contextlib import ExitStack, closing

import numpy as np
import pytest
from support.disk import write

from ibid_indexer.config import IndexConfig
from ibid_indexer.documents import parser_process
from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.store import database, store, vectors
from ibid_indexer.sync import pool, records
from ibid_indexer.sync.index import Index
from ibid_indexer.terms import Field, term_id

FILES = {"pay.py": "def refund(order):\n    return order.total\n", "notes/why.md": "# Why\n\n \nBecause.\n"}


class Counting(MiniLM):
    def __init__(self, name="counting"):
        super().__init__()
        self.name, self.texts = name, []

    def identity(self):
        return self.name

    def embed(self, texts):
        self.texts += texts
        return super().embed(texts)


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "root", FILES)


@pytest.fixture
def opened(tmp_path, root):
    with ExitStack() as indexes:

        def open_index(embedder=None, config=IndexConfig(), at=root):  # noqa: B008
            index = indexes.enter_context(closing(Index(at, config, tmp_path / "cache", embedder)))
            return brought_up_to_date(index)

        yield open_index


def brought_up_to_date(index):
    index.sync()
    index.load_vectors()
    while index.lacks_vectors():
        index.embed_some()
    return index


def contents(index):
    snapshot = index.snapshot
    live = np.flatnonzero(snapshot.live_files)
    found = {snapshot.files[number].path: "\n".join(snapshot.lines(number)) + "\n" for number in live}
    assert len(found) == len(live)
    return found


def test_the_index_gives_back_every_line(opened):
    assert contents(opened()) == FILES


def test_an_overlong_line_comes_back_whole(root, opened):
    text = "first\n\n" + "word " * 3000 + "end\nlast\n"
    write(root, {"long.md": text})
    assert contents(opened())["long.md"] == text


def test_edits_renames_and_deletes_are_followed(root, opened):
    index = opened()
    write(root, {"pay.py": "def charge(): ...\n", "new.txt": "new\n"})
    (root / "notes").rename(root / "docs")
    index.sync({"pay.py", "new.txt", "notes", "docs"})
    assert contents(index) == {
        "pay.py": "def charge(): ...\n",
        "new.txt": "new\n",
        "docs/why.md": FILES["notes/why.md"],
    }
    assert not len(index.snapshot.rows_with(Field.DEFINES, "refund"))


def test_odd_paths_are_only_themselves(root, opened):
    names = ["a_b.py", "aXb.py", "it's 100% #1.py", "résumé 文档.md", "a_b.py.d/c.py"]
    write(root, dict.fromkeys(names, "x = 1\n"))
    index = opened()
    (root / "a_b.py").unlink()
    index.sync({"a_b.py"})
    assert contents(index).keys() == {*FILES, *names[1:]}


def test_a_restart_reads_only_what_changed(root, opened, monkeypatch):
    monkeypatch.setattr(records, "SETTLING_NS", 0)
    opened()
    write(root, {"pay.py": "def charge(): ...\n"})
    read, extract = [], pool.Pool.extract
    monkeypatch.setattr(pool.Pool, "extract", lambda self, jobs: read.extend(jobs) or extract(self, jobs))
    assert contents(opened())["pay.py"] == "def charge(): ...\n"
    assert {job.path for job in read} == {"pay.py"}


def test_an_edit_that_keeps_size_and_time_is_seen(root, opened):
    index, before = opened(), (root / "pay.py").stat()
    write(root, {"pay.py": FILES["pay.py"].replace("total", "price")})
    os.utime(root / "pay.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    index.sync()
    assert "price" in contents(index)["pay.py"]


def test_known_text_is_never_embedded_again(root, opened, tmp_path):
    embedder = Counting()
    opened(embedder)
    assert len(embedder.texts) == 2
    (root / "pay.py").rename(root / "billing.py")
    (root / "notes/why.md").touch()
    assert opened(embedder).embedding_progress()[1:] == (2, 2)
    assert opened(embedder, at=shutil.copytree(root, tmp_path / "clone")).embedding_progress()[1:] == (2, 2)
    assert len(embedder.texts) == 2


def test_another_embedder_starts_afresh(opened):
    opened(Counting("one"))
    opened(other := Counting("other"))
    assert len(other.texts) == 2


def test_two_processes_share_one_index(root, opened):
    first, second = opened(), opened()
    write(root, {"new.txt": "new\n"})
    first.sync({"new.txt"})
    second.sync(())
    assert contents(second) == FILES | {"new.txt": "new\n"}


def test_what_another_process_adds_is_held_against_this_one_s_settings(opened):
    strict = opened(config=IndexConfig(exclude=("notes/",)))
    opened()
    strict.sync(())
    assert contents(strict).keys() == {"pay.py"}


def test_compaction_keeps_the_contents_for_every_process(root, opened, monkeypatch):
    monkeypatch.setattr(store, "MOST_VERSIONS", 3)
    writer, reader = opened(Counting()), opened(Counting())
    (root / "notes/why.md").unlink()
    for number in range(12):
        write(root, {f"f{number % 10}.txt": f"version {number}\n"})
        brought_up_to_date(writer)
    before, files_before = contents(writer), len(list(writer.folder.rglob("*")))
    writer.compact_if_needed()
    reader.sync(())
    assert contents(writer) == contents(reader) == contents(opened()) == before
    assert not reader.lacks_vectors()
    assert len(list(writer.folder.rglob("*"))) < files_before / 2


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: os.truncate(file, 7)])
def test_damage_to_any_file_is_repaired(opened, damage):
    embedder = Counting()
    folder = opened(embedder).folder
    count = sum(file.is_file() for file in folder.rglob("*"))
    assert count > 8
    for place in range(count):
        shutil.rmtree(folder)
        opened(embedder).close()
        damage(sorted(file for file in folder.rglob("*") if file.is_file())[place])
        with closing(opened(embedder)) as index:
            assert (contents(index), index.embedding_progress()[1:]) == (FILES, (2, 2))


def test_a_word_does_not_match_another_with_the_same_short_id(root, opened):
    one, other = "rtldhgjn", "rxpbdfdh"
    assert term_id(Field.BODY, one) == term_id(Field.BODY, other)
    snapshot = opened(at=write(root, {"one.txt": one})).snapshot
    assert [len(snapshot.rows_with(Field.BODY, word)) for word in (one, other)] == [1, 0]


def shelved(index):
    index.shelve()
    return index


def shelf_files(index):
    return sorted(index.folder.glob("tables/*/*.shelf/*"))


def cosines(index):
    snapshot = index.snapshot
    found = snapshot.similarities(index.embedder.embed_query("money back"))
    return {snapshot.text(row): found[row] for row in np.flatnonzero(snapshot.live)}


def overwrite(file):
    with file.open("r+b") as opened_file:
        opened_file.seek(file.stat().st_size // 3)
        opened_file.write(b"\xff" * (file.stat().st_size // 3))


SHELF_HARMS = [lambda file: file.unlink(), lambda file: os.truncate(file, 7), overwrite]


def test_a_restart_does_without_lancedb(opened, monkeypatch):
    monkeypatch.setattr(records, "SETTLING_NS", 0)
    monkeypatch.setattr(vectors, "ROWS_A_PIECE", 1)
    first = shelved(opened(Counting()))
    monkeypatch.setattr(database, "lancedb", lambda: pytest.fail("The tables were opened."))
    again = shelved(opened(Counting()))
    assert (contents(again), cosines(again)) == (FILES, cosines(first))
    assert len(again.snapshot.rows_with(Field.DEFINES, "refund")) == 1


def test_what_was_written_after_the_shelf_is_read_from_the_tables(root, opened):
    index = shelved(opened(Counting()))
    write(root, {"pay.py": "def charge(): ...\n"})
    (root / "notes/why.md").unlink()
    brought_up_to_date(index)
    again = opened(embedder := Counting())
    assert (contents(again), cosines(again)) == ({"pay.py": "def charge(): ...\n"}, cosines(index))
    assert not embedder.texts


def test_two_processes_take_turns_at_the_shelf(root, opened):
    indexes, files = [shelved(opened(Counting())), shelved(opened(Counting()))], dict(FILES)
    for number in range(8):
        files[f"f{number % 3}.txt"] = f"version {number}\n"
        write(root, {f"f{number % 3}.txt": f"version {number}\n"})
        shelved(brought_up_to_date(indexes[number % 2]))
        assert contents(indexes[number % 2]) == contents(opened(Counting())) == files
    assert len(shelf_files(indexes[0])) <= 6


@pytest.mark.parametrize("harm", SHELF_HARMS)
@pytest.mark.parametrize("place", range(4))
def test_a_harmed_shelf_costs_only_time(opened, harm, place):
    running = shelved(opened(Counting()))
    expected = FILES, cosines(running)
    harm(shelf_files(running)[place])
    started = opened(embedder := Counting())
    running.mend_if_harmed()
    assert (contents(started), cosines(started)) == (contents(running), cosines(running)) == expected
    assert not embedder.texts
    assert contents(shelved(started)) == contents(opened()) == FILES


def test_a_purge_clears_the_shelf_of_old_text(root, opened):
    index = shelved(opened())
    assert any(b"order.total" in file.read_bytes() for file in shelf_files(index))
    write(root, {"pay.py": "def charge(): ...\n"})
    brought_up_to_date(index).purge()
    held = [file.read_bytes() for file in shelf_files(shelved(index))]
    assert [any(text in one for one in held) for text in (b"order.total", b"Because")] == [False, True]


def test_the_shelf_does_not_hide_a_lost_table_from_a_purge(root, opened):
    [table] = shelved(opened(at=write(root, {"long.txt": "word\n" * 2000}))).folder.glob(
        "tables/*/chunks.lance"
    )
    shutil.rmtree(table)
    index = shelved(opened())
    (root / "pay.py").unlink()
    brought_up_to_date(index).purge()
    assert not any(b"order.total" in file.read_bytes() for file in shelf_files(shelved(index)))


def test_the_index_is_private_and_outside_the_workspace(root, opened):
    folder = opened().folder
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file()} == FILES.keys()


@pytest.mark.parametrize("fault", ["os.abort()", "time.sleep(600)"])
def test_a_file_that_kills_or_hangs_the_parser_is_indexed_as_plain_text(root, opened, monkeypatch, fault):
    faulty = (
        "import os, time; from ibid_indexer.sync import worker; real = worker.rows_of\n"
        f"worker.rows_of = lambda path, *rest: {fault} if path == 'bad.py' else real(path, *rest)\n"
        "from ibid_indexer.documents.parser_process import serve; serve()"
    )
    monkeypatch.setattr(parser_process, "COMMAND", [sys.executable, "-c", faulty])
    run = parser_process.ParserProcess.run

    def impatient_with_the_bad_file(worker, work, seconds):
        return run(worker, work, 3 if "bad.py" in repr(work) else seconds)

    monkeypatch.setattr(parser_process.ParserProcess, "run", impatient_with_the_bad_file)
    write(root, {"bad.py": "def trouble(): ...\n"})
    index = opened()
    assert contents(index) == FILES | {"bad.py": "def trouble(): ...\n"}
    assert [len(index.snapshot.rows_with(Field.DEFINES, name)) for name in ("refund", "trouble")] == [1, 0]
