"""Running git so that nothing from the workspace is executed."""

import logging
import os
import subprocess
from pathlib import Path

from ibid_indexer.errors import GitError, SlowGitError
from ibid_indexer.system import program_name, shell_word, windowless

_TIMEOUT_SECONDS = 20
_PROGRAM = program_name("git")
_log = logging.getLogger(__name__)


def run_git(arguments: list[str], top: Path | None, workspace: Path) -> bytes | None:
    """git's output in the repository at `top`, or in none. None if git is missing or fails.

    Raises GitError if git is too slow, or distrusts the repository.
    """
    program = _find_program(top or workspace, workspace)
    if program is None:
        return None
    place = ["-C", str(top)] if top else [f"--git-dir={os.devnull}"]
    command = next((word for word in arguments if not word.startswith("-")), "")
    try:
        return subprocess.run(
            [program, *place, "--no-pager", "-c", "core.fsmonitor=", *arguments],
            cwd=program.parent,
            env=_environment(top),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_SECONDS,
            creationflags=windowless(),
        ).stdout
    except subprocess.TimeoutExpired:
        raise SlowGitError(
            f"`git {command}` took more than {_TIMEOUT_SECONDS} s in {top or workspace}. "
            "`git gc` makes a large repository quicker."
        ) from None
    except (OSError, subprocess.SubprocessError) as error:
        complaint = getattr(error, "stderr", None) or b""
        # The one part of the message that is the same in every language and version.
        if top and b"--add safe.directory" in complaint:
            raise GitError(
                f"Git distrusts {top}, which belongs to another user. If you trust it, run "
                f"`git config --global --add safe.directory {shell_word(top.as_posix())}`."
            ) from None
        _log.info("git %s failed in %s: %s", command, top, complaint or error)
        return None


def _find_program(*untrusted: Path) -> Path | None:
    """Unlike `shutil.which`, never looks in the current folder or the workspace."""
    for entry in os.get_exec_path():
        program = Path(entry, _PROGRAM)
        if program.is_absolute() and os.access(program, os.X_OK) and program.is_file():
            places = (program, program.parent.resolve(), program.resolve())
            if not any(place.is_relative_to(folder) for place in places for folder in untrusted):
                return program
    return None


def _environment(top: Path | None) -> dict[str, str]:
    # Inside a git hook, GIT_DIR and its kin point at another repository.
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
    }
    # A partial clone fetches missing objects on demand, through programs that its config names.
    offline = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
    return kept | offline | {"GIT_CEILING_DIRECTORIES": str(top.parent) if top else ""}
