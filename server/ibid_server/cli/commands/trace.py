"""`ibid trace`."""

from pathlib import Path

import click

from ibid_server.cli.terminal import common_options, print_result
from ibid_server.errors import IbidError
from ibid_server.markdown import counted


@click.command()
@click.argument("trace_id", metavar="[ID]", required=False)
@click.option("--list", "listing", is_flag=True, help="List this workspace's traces, the newest first.")
@click.option("--clear", is_flag=True, help="Delete the traces of every workspace.")
@common_options
def trace(trace_id: str | None, listing: bool, clear: bool, root: Path, as_json: bool) -> None:
    """Show how an answer came about; without ID, this workspace's last one."""
    from ibid_server.engine import Traces, trace_report

    traces = Traces()
    if clear:
        count = traces.clear()
        print_result({"cleared": count}, as_json, f"Deleted {counted(count, 'trace')}.")
    elif listing:
        rows = [{key: one[key] for key in ("id", "askedAt", "question")} for one in traces.of(root)]
        lines = ["  ".join(" ".join(value.split()) for value in row.values()) for row in rows]
        print_result(rows, as_json, *lines or ["No traces."])
    elif found := (traces.get(trace_id) if trace_id else next(iter(traces.of(root)), None)):
        print_result(found, as_json, *trace_report(found))
    else:
        raise IbidError(f"There is no trace for {root}. Ask a question there, with the `traces` setting on.")
