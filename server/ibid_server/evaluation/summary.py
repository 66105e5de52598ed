"""A result as plain text."""

from collections import defaultdict

from ibid_server.evaluation.measures import MEASURES, Measure, faults
from ibid_server.evaluation.result import Result, Run

MISSES_SHOWN = 5
QUESTION_CHARS = 70


def summary(result: Result) -> str:
    names = [run.configuration.name for run in result.runs]
    lines = [f"{result.file}: {result.counts}"]
    lines += [_named(result, run) + run.configuration.label for run in result.runs]
    lines += ["", _row("", names, "")] if len(names) > 1 else [""]
    for measure in MEASURES:
        values = [measure.shown(run.scores[measure.key].value) for run in result.runs]
        lines.append(_row(measure.name(result.k), values, _remark(result, measure)))
    lines += _footnotes(result)
    for run in result.runs:
        lines += _misses(result, run)
    return "\n".join(lines)


def _named(result: Result, run: Run) -> str:
    return f"{run.configuration.name}: " if len(result.runs) > 1 else ""


def _row(name: str, values: list[str], remark: str) -> str:
    return f"{name:<19}{''.join(f'{value:>9}' for value in values)}   {remark}".rstrip()


def _remark(result: Result, measure: Measure) -> str:
    scores = [run.scores[measure.key] for run in result.runs]
    if measure.is_time:
        return "median; 95th percentile " + " and ".join(measure.shown(score.p95) for score in scores)
    if difference := result.comparison.get(measure.key):
        return difference.verdict + ("" if difference.finding == "same" else f": {difference.tally}")
    count = scores[0].questions
    return f"{count:,} question{'s' * (count != 1)}" if count and len(scores) == 1 else ""


def _footnotes(result: Result) -> list[str]:
    absent: dict[str, dict[str, None]] = defaultdict(dict)
    for run in result.runs:
        for measure in MEASURES:
            if reason := run.scores[measure.key].absent:
                absent[reason][measure.name(result.k)] = None
    notes = [f"{', '.join(names)}: {reason}" for reason, names in absent.items()]
    if any(run.scores["faithfulness"].questions for run in result.runs):
        notes.append("Faithfulness is the view of ibid's own checker, not an independent judge's.")
    return ["", *notes] if notes else []


def _misses(result: Result, run: Run) -> list[str]:
    missed = [trial for trial in run.trials if faults(trial)]
    lines = ["", f"{_named(result, run)}{len(missed):,} missed"]
    for trial in missed[:MISSES_SHOWN]:
        question = " ".join(trial.case.question.split())
        question = question if len(question) <= QUESTION_CHARS else question[:QUESTION_CHARS] + "..."
        lines.append(f"  line {trial.case.line}: {question} ({'; '.join(faults(trial))})")
    if len(missed) > MISSES_SHOWN:
        lines.append(f"  and {len(missed) - MISSES_SHOWN:,} more, which --report and --json list")
    return lines
