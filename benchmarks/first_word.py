"""Times the first word of the same answers from Ollama and from llama-server, with one model file.

Usage: first_word.py GGUF [--threads N] [--questions N].
The servers take turns. Each figure is seconds by the clock, then of CPU.
"""

import argparse
import asyncio
import hashlib
import itertools
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
from question_sets import corpus

from ibid_server.engine import Engine
from ibid_server.models.chat_formats import CHATML, SMOLLM3, STOPS
from ibid_server.models.own_server import OwnOllama
from ibid_server.types import AnswerProgress, Question

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.llama_server import serving
from support.ollama import ollama_program

CORPUS = "flask"
FLAGS = {"answer_cache": False, "embedder": "none", "evidence_chars": 1200, "context_tokens": 2048}


def in_ollama(file: Path, threads: int, stack: ExitStack) -> dict[str, str]:
    own = OwnOllama(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    own.adopt(ollama_program(), private=True)
    stack.callback(own.stop)
    server = own.start()
    with file.open("rb") as content:
        digest = f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"
        content.seek(0)
        server.upload(digest, content)
    template = (SMOLLM3 if "smollm3" in file.name else CHATML).go
    fields = {"files": {file.name: digest}, "parameters": {"num_thread": threads, "stop": STOPS}}
    server.create("timed", lambda *_: None, template=template, **fields)
    return {"ollama_host": server.address, "model": "timed"}


def clocks() -> tuple[float, float]:
    """The wall's, and the CPU time of ibid and the servers, which other load does not add to."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return time.monotonic(), sum(sum(process.cpu_times()[:2]) for process in family)


async def wait_for_first_word(engine: Engine, question: str) -> tuple[float, float] | None:
    """None if the answer needs no model."""
    start, first, reading = clocks(), asyncio.Event(), asyncio.Event()

    def follow(progress: AnswerProgress) -> None:
        if "is reading" in (progress.step or ""):
            reading.set()
        if progress.delta and reading.is_set():
            first.set()

    asking = asyncio.create_task(engine.ask(Question(question), follow))
    await asyncio.wait([asking, asyncio.create_task(first.wait())], return_when=asyncio.FIRST_COMPLETED)
    end = clocks()
    asking.cancel()
    return (end[0] - start[0], end[1] - start[1]) if first.is_set() else None


def main(file: Path, threads: int, count: int) -> None:
    rows = [line.split("\t") for line in Path(__file__).with_name("answers.tsv").read_text().splitlines()]
    questions = [question for name, question in rows if name == CORPUS]
    with ExitStack() as stack:
        llama = stack.enter_context(serving(file, "--threads", str(threads)))
        servers = {"Ollama": in_ollama(file, threads, stack), "llama-server": {"openai_url": llama.url}}
        engines = {
            name: stack.enter_context(Engine([corpus(CORPUS)], flags=FLAGS | flags))
            for name, flags in servers.items()
        }
        for engine in engines.values():
            engine.update()
            asyncio.run(engine.warm())
            engine.search(CORPUS)
        waits: dict[str, list[tuple[float, float]]] = {name: [] for name in engines}
        for question, (name, engine) in itertools.product(questions, engines.items()):
            if len(waits[name]) < count and (wait := asyncio.run(wait_for_first_word(engine, question))):
                waits[name].append(wait)
                print(f"{name}: {wait[0]:.1f}, {wait[1]:.1f}: {question}", flush=True)
    for name, timed in waits.items():
        wall, cpu = map(statistics.median, zip(*timed, strict=True))
        print(f"{name}, median: {wall:.1f}, {cpu:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--questions", type=int, default=3)
    arguments = parser.parse_args()
    main(arguments.file, arguments.threads, arguments.questions)
