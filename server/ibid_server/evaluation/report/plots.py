"""The report's plots, as inline SVG that takes its colours from the style sheet."""

import math
from statistics import fmean, median
from xml.etree.ElementTree import Element

from ibid_server.evaluation.measures import duration, ranks
from ibid_server.evaluation.report.markup import el
from ibid_server.evaluation.result import Result, Run

WIDTH, HEIGHT = 460, 240
LEFT, RIGHT, TOP, BOTTOM = 44, 436, 12, 198
TIMES_LEFT = 76
MOST_TICKS = 10


def bar(name: str, share: float) -> Element:
    track, filled = el("rect.track", width=100, height=6), el("rect.mark", width=share * 100, height=6)
    return el(f"svg.bar.{name}", track, filled, viewBox="0 0 100 6", aria_hidden="true")


def recall_plot(result: Result) -> Element | None:
    if result.runs[0].scores["recall"].value is None:
        return None
    marks = []
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = _between(BOTTOM, TOP, share)
        marks.append(el("line.grid", x1=LEFT, x2=RIGHT, y1=y, y2=y))
        marks.append(_text(f"{share:.0%}", LEFT - 8, y + 4, "end"))
    step = math.ceil(result.k / MOST_TICKS)
    for rank in sorted({1, *range(step, result.k + 1, step)}):
        marks.append(_text(str(rank), _rank_x(rank, result.k), BOTTOM + 18))
    marks += [_text("Hits read", (LEFT + RIGHT) / 2, HEIGHT - 4), *(_curve(r, result.k) for r in result.runs)]
    key = "; A is solid, B dashed" if len(result.runs) > 1 else ""
    return _figure("Recall by rank", f"Expected places within the first hits{key}", marks)


def time_plot(result: Result) -> Element:
    rows = [("Search", run, [trial.search_ms for trial in run.trials]) for run in result.runs]
    rows += [("Answer", run, [trial.answer_ms for trial in run.trials]) for run in result.runs]
    powers = [math.log10(ms) for *_, times in rows for ms in times]
    decades = range(math.floor(min(powers)), math.floor(max(powers)) + 2)
    marks = [_text("Time, on a log scale", (TIMES_LEFT + RIGHT) / 2, HEIGHT - 4)]
    for power in decades:
        x = _time_x(10.0**power, decades)
        label = f"{10.0**power:g} ms" if power < 3 else f"{10 ** (power - 3)} s"
        marks += [el("line.grid", x1=x, x2=x, y1=TOP, y2=BOTTOM), _text(label, x, BOTTOM + 18)]
    for number, (title, run, times) in enumerate(rows):
        y, name = _between(TOP, BOTTOM, (number + 0.5) / len(rows)), run.configuration.name
        label = f"{title} {name}" if len(result.runs) > 1 else title
        marks += [_text(label, TIMES_LEFT - 10, y + 4, "end"), _strip(name, times, y, decades)]
    return _figure("Latency", "A dot is a question; the line is the median", marks)


def _curve(run: Run, k: int) -> Element:
    found = [(ranks(t.case.gold, t.hits), len(t.case.gold)) for t in run.trials if t.case.gold]
    shares = [fmean(sum(r <= n for r in at) / gold for at, gold in found) for n in range(1, k + 1)]
    points = [(_rank_x(n, k), _between(BOTTOM, TOP, share)) for n, share in enumerate(shares, 1)]
    line = el("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))
    dots = [el("circle.point", cx=x, cy=y, r=3) for x, y in points] if k <= 2 * MOST_TICKS else []
    return el(f"g.{run.configuration.name}", line, *dots)


def _strip(name: str, times: list[float], y: float, decades: range) -> Element:
    dots = [
        el("circle.mark.dot", el("title", duration(ms)), cx=_time_x(ms, decades), cy=y + n * 7 % 17 - 8, r=3)
        for n, ms in enumerate(times)
    ]
    x = _time_x(median(times), decades)
    return el(f"g.{name}", *dots, el("line.median", x1=x, x2=x, y1=y - 15, y2=y + 15))


def _rank_x(rank: int, k: int) -> float:
    return _between(LEFT + 10, RIGHT - 10, (rank - 1) / (k - 1) if k > 1 else 0.5)


def _time_x(ms: float, decades: range) -> float:
    return _between(TIMES_LEFT, RIGHT, (math.log10(ms) - decades[0]) / (len(decades) - 1))


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def _text(text: str, x: float, y: float, anchor: str = "middle") -> Element:
    return el("text", text, x=x, y=y, text_anchor=anchor)


def _figure(title: str, caption: str, marks: list[Element]) -> Element:
    plot = el("svg", *marks, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=f"{title}. {caption}.")
    return el("figure", el("figcaption", el("b", title), el("small", caption)), plot)
