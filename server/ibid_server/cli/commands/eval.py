"""`ibid eval`."""

import os
from pathlib import Path

import click

from ibid_server.cli.progress import progress_bar
from ibid_server.cli.terminal import common_options, complain, print_result, write_file
from ibid_server.errors import UsageError
from ibid_server.limits import DEFAULT_HITS, MOST_HITS


@click.command("eval")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-k", type=click.IntRange(1, MOST_HITS), default=DEFAULT_HITS, show_default=True, help="Hits to score."
)
@click.option("--generate", is_flag=True, help="Have the model answer, for faithfulness and citations. Slow.")
@click.option(
    "--set",
    "shared",
    multiple=True,
    metavar="KEY=VALUE",
    help="A setting, search=fast|thorough or ask=quick|deep. Repeatable.",
)
@click.option(
    "--against",
    multiple=True,
    metavar="KEY=VALUE",
    help="Compare with a second configuration that differs in this. Repeatable.",
)
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report here.")
@common_options
def eval_command(
    file: Path,
    k: int,
    generate: bool,
    shared: tuple[str, ...],
    against: tuple[str, ...],
    report: Path | None,
    root: Path,
    as_json: bool,
) -> None:
    """Score search and answers on your own questions.

    FILE is CSV or JSON Lines. A question with no expected place is one that ibid should decline.

    \b
      question,expected
      How are refunds rounded?,src/pay.py:10-20; docs/pay.md

    \b
      {"question": "...", "gold": [{"path": "src/pay.py", "start": 10, "end": 20}]}
    """
    from ibid_server.evaluation.configuration import configuration
    from ibid_server.evaluation.evaluator import Evaluator
    from ibid_server.evaluation.report import render
    from ibid_server.evaluation.summary import summary

    if report:
        _check_report(report, file)
    configurations = [configuration("A", shared, root)]
    configurations += [configuration("B", shared + against, root)] if against else []
    with progress_bar() as update:
        result = Evaluator(
            root=root,
            file=file,
            k=k,
            generate=generate,
            report=report,
            on_progress=update,
            on_notice=complain,
        ).evaluate(configurations)
    print_result(result.as_record(), as_json, summary(result))
    if report:
        write_file(report, render(result), "w")
        complain(f"Wrote {report}.")


def _check_report(report: Path, file: Path) -> None:
    """Before the run, which can take an hour."""
    if report.resolve() == file.resolve():
        raise UsageError(f"The report would overwrite {file}. Give --report another name.")
    if not (report.parent.is_dir() and os.access(report.parent, os.W_OK)):
        raise UsageError(f"{report.parent} is not a folder that can be written. Give --report another path.")
