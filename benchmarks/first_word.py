"""Times the first word of the same answers from Ollama and from llama-server, with one model file.

Usage: first_word.py GGUF [--threads N] [--questions N].
The servers take turns, so that both meet the same load.
"""

import argparse
import asyncio
import hashlib
import math
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from question_sets import corpus

from ibid_server.engine import Engine
from ibid_server.models.chat_formats import CHATML, SMOLLM3, STOPS
from ibid_server.models.own_server import OwnOllama
from ibid_server.types import Question

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.llama_server import serving
from support.ollama import ollama_program

CORPUS = "flask"
FLAGS = {"answer_cache": False, "embedder": "none", "evidence_chars": 2200, "context_tokens": 2048}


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


async def seconds_to_first_word(engine: Engine, question: str) -> float:
    start, first = time.monotonic(), asyncio.Event()

    asking = asyncio.create_task(engine.ask(Question(question), lambda step: step.delta and first.set()))
    await asyncio.wait([asking, asyncio.create_task(first.wait())], return_when=asyncio.FIRST_COMPLETED)
    asking.cancel()
    return time.monotonic() - start if first.is_set() else float("nan")


def main(file: Path, threads: int, count: int) -> None:
    rows = [line.split("\t") for line in Path(__file__).with_name("answers.tsv").read_text().splitlines()]
    questions = [question for name, question in rows if name == CORPUS][:count]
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
        turns = [
            [asyncio.run(seconds_to_first_word(one, text)) for one in engines.values()] for text in questions
        ]
    generated = [turn for turn in turns if not any(map(math.isnan, turn))]
    for name, seconds in zip(engines, zip(*generated, strict=True), strict=True):
        print(f"{name}: median {statistics.median(seconds):.1f} s of", *(f"{one:.1f}" for one in seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--questions", type=int, default=5)
    arguments = parser.parse_args()
    main(arguments.file, arguments.threads, arguments.questions)
