"""Times ibid beside semble, in one run.

python benchmarks/speed.py PEER_PYTHON [--project NAME] [--vectors FOLDER]

PEER_PYTHON has semble installed. NAME is one of repo-questions; only Django, the default, gets every measure.
FOLDER is a vector cache that holds the project's vectors; it is used once the rate of embedding has been
measured, to spare the wait for the rest.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from unittest.mock import patch

import question_sets
from timing import IBID, Server, questions, report, seconds, serving, spread

ROUNDS = 3
SAVES = 100
EMBEDDING_SECONDS, IDLE_SECONDS = 30, 10
EXACT = {
    "Who calls `{}`?": r"^def (\w+)",
    "Which classes extend `{}`?": r"^class (\w+)",
    "What is the value of `{}`?": r"^([A-Z_]{4,}) =",
}
PEER = """
import json, sys, time
from pathlib import Path
from systems import semble
with semble(Path(sys.argv[1])) as search:
    questions, times = json.load(sys.stdin), []
    search(questions[0])
    ready = time.time()
    for question in questions:
        began = time.perf_counter()
        search(question)
        times.append(time.perf_counter() - began)
print(json.dumps([ready, times]))
"""


def time_peer(python: str, root: Path) -> tuple[float, float]:
    environment = {**os.environ, "PYTHONPATH": str(question_sets.FOLDER), "ORT_DISABLE_TELEMETRY": "1"}
    subprocess.run([python, "-c", "import systems; systems.stand_in_model()"], env=environment, check=True)
    began = time.time()
    output = subprocess.check_output(
        [python, "-c", PEER, root], input=json.dumps(questions(root.name)), env=environment, text=True
    )
    ready, times = json.loads(output)
    report("semble: cold start", f"{ready - began:.1f} s")
    report("semble: query", spread(times))
    return ready - began, median(times)


def hovers(server: Server, root: Path, go_on: Callable[[int], bool]) -> list[float]:
    """On the calls in one large open file, ten a second."""
    file, times = root / "django/db/models/query.py", []
    text = file.read_text("utf-8")
    document = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": text}
    server.client.notify("textDocument/didOpen", {"textDocument": document})
    calls = [
        {"line": number, "character": found.start(1) + 1}
        for number, line in enumerate(text.split("\n"))
        for found in re.finditer(r"(\w+)\(", line)
    ]
    choose = random.Random(0).choice
    while go_on(len(times)):
        params = {"textDocument": {"uri": file.as_uri()}, "position": choose(calls)}
        times.append(seconds(server.client.request, "textDocument/hover", params))
        time.sleep(0.1)
    return times


def saves(server: Server, root: Path) -> list[float]:
    def until_found(name: str) -> None:
        while not any(name in hit["text"] for hit in server.search(name)):
            time.sleep(0.005)

    times = []
    for number, file in enumerate(random.Random(0).sample(sorted(root.glob("django/**/[a-z]*.py")), SAVES)):
        name = f"freshly_saved_{number}_x"
        file.write_text(f"{file.read_text('utf-8')}\n\ndef {name}():\n    return {number}\n", "utf-8")
        times.append(seconds(until_found, name))
        time.sleep(0.3)
    return times


def time_first_run(root: Path, vectors: Path | None) -> None:
    with serving(root) as server:
        assert server.search(questions(root.name)[0])
        if root.name == "django":
            before, began = server.status()["embedded"], server.age()
            times = hovers(server, root, lambda _: server.age() < began + EMBEDDING_SECONDS)
            rate = (server.status()["embedded"] - before) / (server.age() - began)
            report("Embedding", f"{rate:.0f} chunks/s")
            report("Hover while embedding", spread(times))
        for file in vectors.glob("*.sqlite") if vectors else ():
            (folder := Path(os.environ["IBID_HOME"], "vectors")).mkdir(exist_ok=True)
            Path(shutil.copy(file, folder / "draft")).replace(folder / file.name)
        server.wait_until_ready()
        time.sleep(IDLE_SECONDS)
        report("Peak memory, first run", server.peak_memory())


def time_beside_peer(python: str, root: Path, scratch: str) -> None:
    """The two take turns, since a machine's speed drifts."""
    starts, queries, asked = [], [], questions(root.name)
    for number in range(ROUNDS):
        peer_start, peer_query = time_peer(python, root)
        with serving(root) as server:
            assert server.search(asked[0])
            report("Restart to first result", f"{server.age():.2f} s")
            times = [seconds(server.search, question) for question in asked]
            report("Fast query", spread(times))
            queries.append(median(times) / peer_query)
        with patch.dict(os.environ, IBID_HOME=f"{scratch}/home-{number}"), serving(root) as server:
            assert server.search(asked[0])
            report("Cold start to searchable", f"{server.age():.1f} s")
            starts.append(server.age() / peer_start)
    for measure, ratios in (("Cold start", starts), ("Query", queries)):
        report(f"{measure} against semble's", ", ".join(f"{ratio:.2f}" for ratio in ratios))


def time_daily_use(root: Path) -> None:
    def answers(asked: list[str]) -> str:
        params = ({"question": question, "generate": False} for question in asked)
        return spread([seconds(server.client.request, "ibid/ask", one) for one in params])

    with serving(root) as server:
        report("initialize", f"{server.initialized:.2f} s")
        for question in questions():
            server.search(question)
        report("Question to an exact answer", answers(exact_questions(root)))
        report("Question to sources", answers(questions()))
        report("Hover", spread(hovers(server, root, lambda count: count < 100)))
        report("Peak memory, before a save", server.peak_memory())
        report("Save to searchable", spread(saves(server, root)))
        time.sleep(IDLE_SECONDS)
        before = server.cpu_seconds()
        time.sleep(10)
        report("CPU in 10 idle seconds", f"{server.cpu_seconds() - before:.2f} s")
        report("Peak memory, after a restart", server.peak_memory())


def exact_questions(root: Path) -> list[str]:
    """About names drawn from the definitions at the top level of the code."""
    code = "\n".join(file.read_text("utf-8") for file in sorted(root.glob("django/**/*.py")))
    return [
        question.format(name)
        for question, definition in EXACT.items()
        for name in random.Random(0).sample(re.findall(definition, code, re.MULTILINE), 10)
    ]


def time_hover_while_indexing(root: Path) -> None:
    with serving(root) as server:
        report(
            "Hover in the first pass",
            spread(hovers(server, root, lambda _: server.status()["state"] == "indexing")),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python")
    parser.add_argument("--project", default="django")
    parser.add_argument("--vectors", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(
            shutil.copytree(question_sets.corpus(arguments.project), Path(scratch, arguments.project))
        )
        os.environ["IBID_HOME"] = f"{scratch}/home"
        times = [seconds(subprocess.check_output, [IBID, "--help"]) for _ in range(5)]
        report("ibid --help", f"{median(times):.2f} s")
        time_first_run(root, arguments.vectors)
        time_beside_peer(arguments.peer_python, root, scratch)
        if arguments.project == "django":
            time_daily_use(root)
            os.environ["IBID_HOME"] = f"{scratch}/another-home"
            time_hover_while_indexing(root)


if __name__ == "__main__":
    main()
