"""`ibid setup`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ibid_server.cli.progress import progress_bar
from ibid_server.cli.terminal import common_options, complain, consents, print_result, size_of
from ibid_server.errors import IbidError
from ibid_server.models.progress import silent

if TYPE_CHECKING:
    from ibid_server.models.setup import Step


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Download without asking.")
@click.option("--model", metavar="NAME", help="Pull this model instead of the one that suits the memory.")
@click.option(
    "--from-hugging-face",
    "repo",
    is_flag=False,
    flag_value="",
    metavar="[REPO]",
    help="Import a model from Hugging Face instead of pulling one. Default: the fallback.",
)
@click.option("--stop", is_flag=True, help="Stop ibid's own Ollama. The next question starts it again.")
@common_options
def setup(yes: bool, model: str | None, repo: str | None, stop: bool, root: Path, as_json: bool) -> None:
    """Find or install Ollama, and give it a model."""
    if sum([model is not None, repo is not None, stop]) > 1:
        raise click.UsageError("Give only one of --model, --from-hugging-face and --stop.")
    if stop:
        return _stop(as_json)
    from ibid_server.config import load_settings
    from ibid_server.models.setup import Setup

    settings = load_settings(root)
    plan = Setup(settings, repo, model)
    with closing(plan.steps()) as steps:
        for step in steps:
            _run(step, yes)
    ready = plan.result()
    server = "ibid's own Ollama" if ready.own else "the server" if settings.openai_url else "Ollama"
    print_result(ready, as_json, f"Ready: {server} at {ready.host} has {ready.model}.", *ready.notices)


def _stop(as_json: bool) -> None:
    from ibid_server.models.own_server import OwnOllama

    stopped = OwnOllama().stop()
    line = "Stopped ibid's own Ollama." if stopped else "ibid's own Ollama is not running."
    print_result({"stopped": stopped}, as_json, line)


def _run(step: "Step", yes: bool) -> None:
    complain(f"{step.title}{_size(step.download_bytes)}.")
    if step.note:
        complain(f"  {step.note}")
    if step.needs_consent and not (yes or consents("This step", "Go ahead?", default=True)):
        raise IbidError("Setup stopped before that step. Run `ibid setup` again to go on.")
    with progress_bar() as update:
        step.run(update if sys.stderr.isatty() else silent)  # In a log, the title is enough.


def _size(download_bytes: int | None) -> str:
    if download_bytes is None:
        return " (a download that can be several GB)"
    return f" (a download of about {size_of(download_bytes)})" if download_bytes else ""
