"""The measures, and the questions on which two configurations differ."""

from xml.etree.ElementTree import Element

from ibid_server.evaluation.comparison import SIGNIFICANCE
from ibid_server.evaluation.measures import MEASURES, Measure, Trial
from ibid_server.evaluation.report.markup import badge, el, table
from ibid_server.evaluation.report.plots import bar
from ibid_server.evaluation.result import Result, Run

_METHOD = (
    "p is how often a difference this large would arise by chance if neither configuration were better "
    "(a paired sign-flip test, Holm-adjusted for the measures that differ). "
    f"Under {SIGNIFICANCE} counts as beyond noise. With few questions, a real difference can look like noise."
)


def measures(result: Result) -> Element:
    compared = len(result.runs) > 1
    head = [el("th", badge(run.configuration.name) if compared else "Score") for run in result.runs]
    head = [el("th", "Measure"), *head, *([el("th", "B against A")] if compared else [])]
    rows = [_measure_row(result, measure) for measure in MEASURES]
    return el(
        "section", el("h2", "Measures"), table(head, rows), el("p.note.below", _METHOD) if compared else None
    )


def changes(result: Result) -> Element | None:
    if len(result.runs) < 2:
        return None
    differing = [m for m in MEASURES if (d := result.comparison.get(m.key)) and d.finding != "same"]
    pairs = zip(*(run.trials for run in result.runs), strict=True)
    changed = [(a, b) for a, b in pairs if any(m.gain(a, b) for m in differing)]
    changed.sort(key=lambda pair: sum(m.gain(*pair) or 0 for m in differing))
    title = el("h2", "Questions that changed ", el("span.count", f"{len(changed):,}"))
    if not changed:
        return el("section", title, el("p.note", "Every question scores the same under A and B."))
    head = [el("th", "Question"), *(el("th.number", m.name(result.k)) for m in differing)]
    rows = [el("tr", _question(a), *(_change(m, a, b) for m in differing)) for a, b in changed]
    return el("section", title, el("p.note", "From A to B, the worst change first."), table(head, rows))


def _measure_row(result: Result, measure: Measure) -> Element:
    name = el("th", measure.name(result.k), el("small", measure.meaning), scope="row")
    reasons = {run.scores[measure.key].absent for run in result.runs}
    compared = len(result.runs) > 1
    if len(reasons) == 1 and (reason := reasons.pop()):
        return el("tr", name, _absent(reason, colspan=3 if compared else 1))
    cells = [_score(run, measure) for run in result.runs]
    return el("tr", name, *cells, _finding(result, measure) if compared else None)


def _absent(reason: str, colspan: int = 1) -> Element:
    return el("td.absent", "Absent", el("small", reason), colspan=colspan)


def _score(run: Run, measure: Measure) -> Element:
    score = run.scores[measure.key]
    if score.value is None:
        return _absent(score.absent or "")
    value = el("b", measure.shown(score.value))
    if measure.is_time:
        return el("td.score", value, el("small", f"95% within {measure.shown(score.p95)}"))
    count = el("small", f"{score.questions:,} question{'s' * (score.questions != 1)}")
    return el("td.score", value, bar(run.configuration.name, score.value), count)


def _finding(result: Result, measure: Measure) -> Element:
    if not (difference := result.comparison.get(measure.key)):
        reason = "Times vary with the machine's load" if measure.is_time else "No question has both values"
        return el("td.absent", "Not tested", el("small", reason))
    if difference.finding == "same":
        return el("td.absent", "No difference")
    change = el("b", f"{difference.change:+.3f}".replace("-", "\u2212"))
    paired = difference.better + difference.worse + difference.same
    partial = any(run.scores[measure.key].questions != paired for run in result.runs)
    notes = [difference.tally, *([f"on the {paired:,} that both have"] if partial else [])]
    return el(f"td.{difference.finding}", change, f" {difference.verdict}", *(el("small", n) for n in notes))


def _question(trial: Trial) -> Element:
    return el("td.question", trial.case.question, el("small", f"line {trial.case.line}"))


def _change(measure: Measure, first: Trial, second: Trial) -> Element:
    a, b = measure.of(first), measure.of(second)
    if a is None or b is None:
        return el("td.number.absent", "\u2013")
    if not (gain := measure.gain(first, second)):
        return el("td.number.absent", f"{a:.2f}")
    return el(f"td.number.{'better' if gain > 0 else 'worse'}", f"{a:.2f} \u2192 {b:.2f}")
