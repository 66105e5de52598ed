"""Times the first word of the same answers from each model file, in Ollama and in llama-server.

Usage: first_word.py GGUF... [--llama-server] [--threads N] [--questions N] [--evidence-chars N]
[--conversation] [--cold]. The servers take turns. Each figure is seconds by the clock, then of CPU.
"""

import argparse
import asyncio
import hashlib
import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from question_sets import corpus

from ibid_server.engine import Engine
from ibid_server.models.chat_formats import CHATML, SMOLLM3, STOPS
from ibid_server.models.own_server import OwnOllama
from ibid_server.types import AnswerProgress, Question, Turn

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.llama_server import serving
from support.ollama import ollama_program

CORPUS = "flask"
FLAGS = {"answer_cache": False, "embedder": "none", "context_tokens": 2048}
FIGURES = "{:.1f}, {:.1f}, with {:.0f} characters"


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


@dataclass
class Asker:
    engine: Engine
    options: argparse.Namespace
    history: tuple[Turn, ...] = ()
    waits: list[tuple[float, float, int]] = field(default_factory=list)
    """The seconds by the clock and of CPU, and the characters of evidence."""

    async def ask(self, text: str) -> bool:
        """Whether the answer needed the model. Only in a conversation is it written to its end."""
        if not self.options.cold:
            await self.engine.warm(None, self.history)
        start, shown, before = clocks(), list[AnswerProgress](), len(self.waits)

        def follow(progress: AnswerProgress) -> None:
            shown.append(progress)
            is_writing = progress.delta and any("is reading" in (one.step or "") for one in shown)
            if is_writing and len(self.waits) == before:
                end, chars = clocks(), sum(len(cited.quote) for one in shown for cited in one.sources or ())
                self.waits.append((end[0] - start[0], end[1] - start[1], chars))
                if not self.options.conversation:
                    asking.cancel()

        asking = asyncio.create_task(self.engine.ask(Question(text, self.history), follow))
        await asyncio.wait([asking])
        if not asking.cancelled() and asking.result().kind == "generated":
            self.history += (Turn("user", text), Turn("assistant", asking.result().text))
        return len(self.waits) > before


def servers(options: argparse.Namespace, stack: ExitStack) -> Iterator[tuple[str, dict[str, str]]]:
    for file in options.files:
        yield f"{file.stem[:20]} in Ollama", in_ollama(file, options.threads, stack)
        if options.llama_server:
            llama = stack.enter_context(serving(file, "--threads", str(options.threads)))
            yield f"{file.stem[:20]} in llama-server", {"openai_url": llama.url}


def main(options: argparse.Namespace) -> None:
    rows = [line.split("\t") for line in Path(__file__).with_name("answers.tsv").read_text().splitlines()]
    questions = [question for name, question in rows if name == CORPUS]
    flags, askers = FLAGS | {"evidence_chars": options.evidence_chars}, {}
    with ExitStack() as stack:
        for name, server in servers(options, stack):
            engine = stack.enter_context(Engine([corpus(CORPUS)], flags=flags | server))
            engine.update()
            engine.search(CORPUS)
            askers[name] = Asker(engine, options)
        for question, (name, asker) in itertools.product(questions, askers.items()):
            if len(asker.waits) < options.questions and asyncio.run(asker.ask(question)):
                print(f"{name}: {FIGURES.format(*asker.waits[-1])}: {question}", flush=True)
    for name, asker in askers.items():
        print(f"{name}, median: {FIGURES.format(*map(statistics.median, zip(*asker.waits, strict=True)))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--llama-server", action="store_true")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--questions", type=int, default=7)
    parser.add_argument("--evidence-chars", type=int, default=2200, help="0 follows the model's speed.")
    parser.add_argument("--conversation", action="store_true", help="Each question has the earlier turns.")
    parser.add_argument("--cold", action="store_true", help="Nothing is loaded or read ahead of a question.")
    main(parser.parse_args())
