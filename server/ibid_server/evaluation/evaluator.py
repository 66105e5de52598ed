"""Runs a question file under one or two configurations."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ibid_indexer.types import Progress
from ibid_server.config import load_settings
from ibid_server.engine import Engine
from ibid_server.errors import IbidError
from ibid_server.evaluation.case import Case
from ibid_server.evaluation.comparison import compare
from ibid_server.evaluation.configuration import Configuration
from ibid_server.evaluation.gold import IndexedFiles
from ibid_server.evaluation.leaks import earlier_results, patterns_for
from ibid_server.evaluation.measures import Trial
from ibid_server.evaluation.question_file import read_cases
from ibid_server.evaluation.result import Result, Run, score
from ibid_server.types import Question

# A cached answer would falsify the times, and these questions would crowd out the user's own traces.
_MEASURING = {"answer_cache": False, "traces": False}


@dataclass(kw_only=True)
class Evaluator:
    root: Path
    file: Path
    k: int
    generate: bool
    report: Path | None
    on_progress: Callable[[str, int, int | None], None]
    on_notice: Callable[[str], None]
    _notices: list[str] = field(default_factory=list)

    def evaluate(self, configurations: Sequence[Configuration]) -> Result:
        cases = read_cases(self.file)
        tried = [self._trials(configuration, cases) for configuration in configurations]
        shared = [number for number in range(len(cases)) if all(number in trials for trials in tried)]
        self._require(shared)
        paired = [[trials[number] for number in shared] for trials in tried]
        return Result(
            file=self.file.name,
            k=self.k,
            generate=self.generate,
            runs=[Run(c, t, score(t, self.generate)) for c, t in zip(configurations, paired, strict=True)],
            comparison=compare(*paired) if len(paired) > 1 else {},
            left_out=[cases[number].line for number in sorted(set(range(len(cases))) - set(shared))],
            notices=self._notices,
        )

    def _trials(self, configuration: Configuration, cases: list[Case]) -> dict[int, Trial]:
        label = f"Asking questions ({configuration.label})"
        trials: dict[int, Trial] = {}
        with self._open(configuration) as engine:
            engine.update(self._indexing)
            earlier = earlier_results(engine)
        with self._open(configuration, earlier) as engine:
            engine.update(self._indexing, all_vectors=True)
            scorable = self._scorable(engine, cases)
            self._warm(engine, configuration)
            for number, case in scorable.items():
                self.on_progress(label, len(trials), len(scorable))
                trials[number] = self._trial(engine, case, configuration)
                for notice in trials[number].answer.notices:
                    self._notice(notice)
        return trials

    def _trial(self, engine: Engine, case: Case, configuration: Configuration) -> Trial:
        started = time.perf_counter()
        hits = engine.search(case.question, self.k, configuration.search).hits
        searched = time.perf_counter()
        question = Question(case.question, mode=configuration.ask, generate=self.generate)
        answer = asyncio.run(engine.ask(question))
        answered = time.perf_counter()
        return Trial(case, self.k, hits, answer, (searched - started) * 1000, (answered - searched) * 1000)

    def _open(self, configuration: Configuration, earlier: Sequence[Path] = ()) -> Engine:
        hidden = [self.file, *filter(None, [self.report]), *earlier]
        excluded = load_settings(self.root, flags=configuration.settings).exclude
        exclude = [*excluded, *patterns_for(hidden, self.root)]
        return Engine([self.root], flags={**configuration.settings, **_MEASURING, "exclude": exclude})

    def _scorable(self, engine: Engine, cases: list[Case]) -> dict[int, Case]:
        files, scorable = IndexedFiles(engine, self.root), {}
        for number, case in enumerate(cases):
            checked, faults = files.checked(case)
            for fault in faults:
                self._notice(f"{self.file}:{case.line}: {fault}")
            if checked:
                scorable[number] = checked
        self._require(list(scorable))
        return scorable

    def _warm(self, engine: Engine, configuration: Configuration) -> None:
        """Loading the models is no part of a question's time."""
        self.on_progress("Warming up", 0, None)
        for notice in engine.search("warm up", self.k, configuration.search).notices:
            self._notice(notice)
        if self.generate:
            asyncio.run(engine.warm())

    def _require(self, scorable: list[int]) -> None:
        if not scorable:
            raise IbidError(f"No question in {self.file} can be scored. Correct its places, or set --root.")

    def _indexing(self, step: Progress) -> None:
        self.on_progress(step.stage.capitalize(), step.done, step.total)

    def _notice(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.append(notice)
            self.on_notice(notice)
