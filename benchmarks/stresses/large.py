"""A server opens SIZE files, with terms and symbols only, and is then left alone."""

import resource
import statistics

from support.lsp import eventually

from stresses import programs
from stresses.project import Project

MOST_MEGABYTES, MOST_OPEN_FILES = 2000, 256
IDLE_SECONDS = 10


def check_found(project, client, path):
    name = project.files[path].split()[1].partition("(")[0]

    def hits():
        return client.request("ibid/search", {"query": name})["hits"]

    eventually(lambda: [(hit["path"], name in hit["text"]) for hit in hits()], [(path, True)])
    assert not project.wrong_hits(hits())


def seconds_for_a_save(project, client):
    project.save(path := project.any_path())
    return programs.seconds_for(lambda: check_found(project, client, path))


def milliseconds(seconds):
    return f"median {1000 * statistics.median(seconds):,.0f} ms, worst {1000 * max(seconds):,.0f} ms"


def limited_server(root):
    """It gets as few file descriptors as macOS gives a program."""
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_OPEN_FILES, before[1]))
    try:
        return programs.server(root, "none")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def run(folder, size, rng):
    project = Project(folder / "project", rng, size)
    with limited_server(project.root) as client:
        with programs.Meter(client.process.pid, MOST_MEGABYTES, 30 + size / 200) as meter:
            waits = programs.waits_while_indexing(client)
            status = client.request("ibid/status")
            assert (status["files"], status["skipped"]) == (size, [])
            for _ in range(100):
                check_found(project, client, project.any_path())
            saves = [seconds_for_a_save(project, client) for _ in range(20)]
        yield f"{size:,} files in {status['chunks']:,} chunks: {meter}"
        yield f"`ibid/status` while indexing: {milliseconds(waits[1:] or waits)}"
        yield f"save to searchable: {milliseconds(saves)}"
        seconds, switches = programs.idle_use(client.process.pid, IDLE_SECONDS)
    yield f"idle for {IDLE_SECONDS} s: {seconds:.2f} s of CPU, {switches} context switches"
    assert seconds <= 0.01 * IDLE_SECONDS
