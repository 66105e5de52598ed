"""The real command on a pseudo-terminal, and real shells."""

import os
import re
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from support.conda import program
from support.disk import write
from support.lsp import IBID, eventually
from support.scripted_ollama import HANG
from support.terminal import Terminal

from ibid_server.cli import main, passages
from ibid_server.types import Span

FILES = {"pay.py": "def refund(order):\n    return order.total\n"}
LINK = re.compile(r"\x1b]8;;(file://[!-~]*)\x1b\\(.*?)\x1b]8;;\x1b\\")


@pytest.fixture
def terminal(tmp_path):
    with ExitStack() as opened:
        yield lambda *command, **environment: opened.enter_context(
            closing(Terminal(write(tmp_path, FILES), *command, **environment))
        )


def test_a_conversation_streams_remembers_completes_and_survives_ctrl_c(terminal, scripted_ollama, tmp_path):
    scripted_ollama.reply("`refund` returns `order.total`.")
    scripted_ollama.reply("It takes ", HANG)
    session = terminal(IBID, "ask", OLLAMA_HOST=scripted_ollama.host)
    session.until("> ")
    session.type("/help\n")
    assert "/new starts afresh" in session.until("\n> ") and not scripted_ollama.sent()
    session.type("What does refund return in @pay.\t\n")
    shown = session.until("\n> ")
    assert "@pay.py" in shown
    assert "\x1b[32msupported" in shown
    assert LINK.search(shown)[1].rpartition("#")[0].endswith(str(tmp_path / "pay.py"))
    eventually(lambda: "returns `order.total`" in str(scripted_ollama.warm_ups), True)
    session.type("What argument does refund take?\n")
    session.until("It takes")
    assert "returns `order.total`" in str(scripted_ollama.sent()[-1]["messages"])
    session.process.send_signal(2)
    session.until("Stopped.")
    assert scripted_ollama.disconnected.wait(60)
    session.until("> ")
    session.type("\x04")
    assert session.process.wait() == 0


def test_a_conversation_ends_at_once_while_the_model_is_loading(terminal, scripted_ollama):
    scripted_ollama.warm_up = (HANG,)
    session = terminal(IBID, "ask", OLLAMA_HOST=scripted_ollama.host)
    session.until("> ")
    assert scripted_ollama.hanging.wait(60)
    session.type("\x04")
    assert session.process.wait(60) == 0


def test_a_reason_is_wrapped_below_its_claim_and_links_the_place_that_it_names(terminal, scripted_ollama):
    scripted_ollama.reply("`refund` returns `order.price`.\n\n```python\nreturn order.total\n```\n")
    session = terminal(
        IBID, "ask", "What does refund return?", OLLAMA_HOST=scripted_ollama.host, COLUMNS="50"
    )
    session.until("\n```\r\n")
    shown = session.until("supported") + session.until("\n")
    first, *reason, last = click.unstyle(LINK.sub(r"\2", shown)).splitlines()[1:]
    assert first.endswith("`refund` returns `order.price`.") and last == "supported    return order.total"
    assert len(reason) > 1 and all(line.startswith(" " * 13) and len(line) < 50 for line in reason)
    assert "".join(reason).count("pay.py:") == len(LINK.findall(shown))


def test_help_cuts_no_summary_off_and_a_misspelt_command_gets_its_name():
    for arguments in (["--help"], ["share", "--help"]):
        assert "..." not in CliRunner().invoke(main, arguments).stdout.partition("Commands:")[2]
    result = CliRunner().invoke(main, ["serch", "refund"])
    assert (result.exit_code, "Did you mean `ibid search`?" in result.stderr) == (2, True)


def test_no_color_leaves_out_colours_and_links(terminal):
    shown = terminal(IBID, "search", "refund", NO_COLOR="1").until("order.total")
    assert "\x1b" not in shown[shown.index("pay.py") :]
    assert not re.search(r"\x1b]|\x1b\[3\dm", shown)


def test_a_pipe_gives_the_question_and_gets_plain_text(tmp_path, monkeypatch):
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    arguments = ["ask", "--no-generate", "--lang", "python", "--root", str(write(tmp_path, FILES))]
    shown = CliRunner().invoke(main, arguments, input="What does refund return?\n").stdout
    assert shown.endswith("pay.py:1-2  refund\n1  def refund(order):\n2      return order.total\n")


@pytest.mark.parametrize("name", ["a.py", "\x1b]8;;http://x\x07\nb.py", "\x9b2J \u202e;é.py", "none.unknown"])
@pytest.mark.parametrize("text", ['\n\ndef f():\n\t"""a\n\n\x1b[2J"""\n', "\ufeffif x: \x0c\r pass"])
def test_colours_and_links_add_nothing_to_the_text(monkeypatch, name, text):
    span = Span(path=name, uri=Path("/w", name).as_uri(), start_line=1, end_line=6)
    unstyled = click.unstyle(passages.passage(span, text))
    monkeypatch.setattr(passages, "is_styled", lambda: True)
    styled = passages.passage(span, text)
    assert click.unstyle(LINK.sub(r"\2", styled)) == unstyled
    assert unstyled.replace("\t", "").replace("\n", "").isprintable() or "\ufeff" in text
    assert unstyled.count("\n") == text.count("\n") + 1
    assert ("\x1b[34mdef" in styled) == (name.endswith(".py") and "def" in text)


@pytest.mark.parametrize("start", ["", '"""\n', 'def pay():  # noqa\n  """\n', 'text = r"""\n'])
def test_a_passage_may_start_inside_a_docstring(monkeypatch, start):
    monkeypatch.setattr(passages, "is_styled", lambda: True)
    span = Span(path="a.py", uri="file:///w/a.py", start_line=1, end_line=6)
    styled = passages.passage(span, start + 'Pays for it.\n"""\nraise Late')
    assert "\x1b[34mraise" in styled and "\x1b[34mfor" not in styled


def completed(*command):
    environment = {**os.environ, "PATH": f"{Path(IBID).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.split()


def test_bash_completes():
    typed = "COMP_WORDS=(ibid search --kind te); COMP_CWORD=3; _ibid_completion ibid; echo $COMPREPLY"
    assert completed("bash", "-c", f'eval "$(ibid completion bash)"; {typed}') == ["test"]


@pytest.mark.slow
def test_fish_completes():
    assert (
        completed(program("fish"), "-N", "-c", "ibid completion fish | source; complete -C 'ibid doct'")[0]
        == "doctor"
    )


@pytest.mark.slow
def test_zsh_completes_with_the_line_that_the_help_gives(terminal, tmp_path):
    line = re.search(r"zshrc: +(.*)", CliRunner().invoke(main, ["completion", "--help"]).stdout)[1]
    path = f"{Path(IBID).parent}{os.pathsep}{os.environ['PATH']}"
    session = terminal(program("zsh"), "-f", PATH=path, HOME=str(tmp_path))
    session.type(f"{line}\nibid doct\t")
    session.until("doctor")
