"""Each of the index's files, at most SIZE, is in turn cut to half, emptied and deleted.

Those that a start maps are also overwritten in part, and each is harmed under a running server.
"""

import os
import shutil
from pathlib import Path

from ibid_server.engine import Engine
from ibid_server.wire import to_wire
from stresses import programs
from stresses.project import EVERYTHING, Project


def overwrite(file):
    with file.open("r+b") as opened:
        opened.seek(third := file.stat().st_size // 3)
        opened.write(b"\x7f" * third)


HARMS = {
    "cut to half": lambda file: os.truncate(file, file.stat().st_size // 2),
    "emptied": lambda file: os.truncate(file, 0),
    "deleted": Path.unlink,
}


MAPPED_HARMS = HARMS | {"overwritten": overwrite}


def is_mapped(file):
    return file.parent.suffix == ".shelf"


def files_in(folder):
    return sorted(file for file in folder.rglob("*") if file.is_file() and file.stat().st_size)


def check_next_start(project):
    """What `ibid search` does, in this process, which saves seconds of imports each time."""
    with Engine([project.root]) as engine:
        engine.update()
        found = to_wire(engine.search(**EVERYTHING))
    project.check(found)
    assert not found["notices"], found["notices"]
    return sorted(round(hit["score"], 4) for hit in found["hits"])


def harm_stopped(project, home, intact, file, harm):
    shutil.rmtree(home)
    shutil.copytree(intact, home)
    MAPPED_HARMS[harm](home / file.relative_to(intact))
    return check_next_start(project)


def harm_running(project, home, size, rng):
    with programs.server(project.root) as client:
        for _ in range(size):
            programs.wait_until_ready(client)
            rng.choice(list(HARMS.values()))(rng.choice(files_in(home)))
            project.change(3)
            programs.wait_until_current(client, project)
        programs.wait_until_ready(client)
        shutil.rmtree(home)
        project.change(3)
        programs.wait_until_current(client, project)
        programs.wait_until_ready(client)
        return client.request("ibid/search", EVERYTHING)


def harm_mapped(project, home, place, harm):
    """The server has no cause to look at its files again before the next search."""
    programs.ibid(project.root, "index")
    with programs.server(project.root) as client:
        programs.wait_until_ready(client)
        harm(list(filter(is_mapped, files_in(home)))[place])
        project.check(client.request("ibid/search", EVERYTHING))


def run(folder, size, rng):
    project, home = Project(folder / "project", rng, 12), folder / "home"
    programs.ibid(project.root, "index")
    project.change(4)
    scores = check_next_start(project)
    files = files_in(intact := shutil.copytree(home, folder / "intact"))
    chosen = rng.sample(files, min(size, len(files)))
    for file in chosen:
        for harm in MAPPED_HARMS if is_mapped(file) else HARMS:
            try:
                found = harm_stopped(project, home, intact, file, harm)
                assert all(abs(a - b) < 0.005 for a, b in zip(found, scores, strict=True)), "other scores"
            except AssertionError as fault:
                raise AssertionError(f"{file.relative_to(intact)} {harm}: {fault}") from fault
    yield f"{len(chosen)} of {len(files)} files, each {', '.join(HARMS)}: the next search was right"
    mapped = sum(map(is_mapped, files))
    for number, harm in enumerate(MAPPED_HARMS.values()):
        for place in range(4) if size > len(files) else [number]:
            harm_mapped(project, home, place, harm)
    yield f"{mapped} of them are mapped. Harmed under a running server, they changed no hit"
    programs.check_against_fresh_build(project, harm_running(project, home, len(chosen), rng), folder / "new")
    check_next_start(project)
    yield f"{len(chosen)} files, then the whole cache, harmed under a running server: it kept up"
