"""How well the configured model answers from just the labelled lines, to tell its faults from ibid's.

Usage: gold_lines.py EVERY CORPUS..., where EVERY picks questions as the scorer's --every does.
"""

import asyncio
import json
import sys
from statistics import mean

from question_sets import FOLDER, corpus, module

from ibid_server.answering import prompt
from ibid_server.answering.generation import complete
from ibid_server.config import load_settings
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.statements import statements_of
from ibid_server.engine import Engine
from ibid_server.evidence.gathering import Shortlist
from ibid_server.models.chat import ChatModel
from ibid_server.query.parsing import parse_query
from ibid_server.ranking.search import View

scorer = module("answers")


def labelled(view: View, span: dict) -> Passage:
    snapshot = view.corpus.snapshot
    file = statements_of(view.corpus, snapshot.find_file(snapshot.files[0].root, span["path"]))
    symbol = file.within(span["start"], span["end"])[0].symbol
    return Passage(file.file, span["start"], tuple(file.lines[span["start"] - 1 : span["end"]]), symbol)


async def is_right(view: View, case: dict) -> bool:
    found = Shortlist(view=view, query=parse_query(case["question"]), hits=[], likelihoods={})
    messages = prompt.messages(found, [], [labelled(view, span) for span in case["gold"]])
    model = await ChatModel.connect(load_settings())
    text = await complete(model, messages, prompt.shape_of(found.query).most_tokens, 600)
    opening = scorer.opening({"claims": [{"text": text, "verdict": "none"}]}, case["kind"], {"none"})
    print(
        json.dumps([case["kind"], right := scorer.states_facts(opening, case), case["question"], text]),
        flush=True,
    )
    return right


def main(every: int, names: list[str]) -> None:
    files = (FOLDER / "sets" / "answers" / f"{name}.jsonl" for name in sorted(names))
    cases = [(file.stem, json.loads(line)) for file in files for line in file.read_text("utf-8").splitlines()]
    right = []
    for name, case in cases[::every]:
        if case["kind"] != "absent":
            with Engine([corpus(name)]) as engine:
                right.append(asyncio.run(is_right(engine.workspace.view(), case)))
    print(f"{mean(right):.2f} of {len(right)} right")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
