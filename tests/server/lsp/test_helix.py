"""Real Helix on a pseudo-terminal, with the configuration that docs/guide.md gives."""

import os
import re
from contextlib import closing
from pathlib import Path

import pytest
from support.conda import program
from support.disk import repository, write
from support.lsp import IBID
from support.terminal import Terminal

DOCS = Path(__file__).parents[3] / "docs" / "guide.md"
FAR_BELOW = "\n" * 25 + "UNQUOTED = 1\n"
FILES = {
    "pay.py": 'def refund(order):\n    """Gives the money back."""\n    return order.total\n' + FAR_BELOW,
    "notes.md": "`refund` is [here](pay.py#L40-L50).\n",
}


@pytest.mark.slow
def test_diagnostics_hover_actions_asking_and_leaving(tmp_path, scripted_ollama):
    languages = re.search(r"```toml\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
    write(tmp_path, {"config/helix/languages.toml": languages})
    (temporary := tmp_path / "temporary").mkdir()
    environment = {
        "PATH": f"{Path(IBID).parent}{os.pathsep}{os.environ['PATH']}",
        "OLLAMA_HOST": scripted_ollama.host,
        "TMPDIR": str(temporary),
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
    }
    command = [program("helix", "hx"), "--log", tmp_path / "log", "notes.md:1:3"]
    with closing(Terminal(repository(tmp_path / "shop", FILES), *command, **environment)) as helix:
        helix.until_drawn("●")
        helix.type(" k")
        helix.until_drawn("Gives the money back.")
        helix.type(" a")
        helix.until_drawn("Why is this here?")
        helix.type("\x03")

        scripted_ollama.reply("`refund` takes an `order`.")
        helix.type(':lsp-workspace-command ibid.ask "What does refund take?"\r')
        helix.until_drawn("## Sources")
        helix.type("3gggd")
        helix.until_drawn("UNQUOTED")
        helix.type(":quit!\r")
        with pytest.raises(OSError):
            helix.until("the end of its output")
    assert not list(temporary.iterdir())
