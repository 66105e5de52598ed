"""Real headless Neovim, with the configuration that docs/guide.md gives."""

import os
import re
from contextlib import suppress
from pathlib import Path

import pynvim
import pytest
from support.conda import program
from support.disk import repository
from support.lsp import IBID, eventually

DOCS = Path(__file__).parents[3] / "docs" / "guide.md"
FILES = {
    "pay.py": '\n\ndef refund(order):\n    """Gives the money back."""\n    return order.total\n',
    "shop.py": "from pay import refund\n\n\ndef cancel(order):\n    return refund(order)\n",
    "notes.md": "Refunds are [here](pay.py#L40-L50).\n",
}


@pytest.fixture
def nvim(tmp_path, monkeypatch, scripted_ollama):
    root, config = repository(tmp_path / "my shop", FILES), tmp_path / "init.lua"
    config.write_text(re.search(r"```lua\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1], "utf-8")
    arguments = [program("nvim"), "--embed", "--headless", "-n", "-i", "NONE", "-u", config, root / "shop.py"]
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / name))
    monkeypatch.setenv("PATH", f"{Path(IBID).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    running = pynvim.attach("child", argv=list(map(str, arguments)))
    yield running
    running.command("qall!", async_=True)
    with suppress(EOFError):
        running.next_message()
    with suppress(EOFError):
        running.close()


def attached(nvim):
    eventually(lambda: nvim.exec_lua("return #vim.lsp.get_clients({bufnr = 0})"), 1)


def opened(nvim, name):
    eventually(lambda: Path(nvim.current.buffer.name).name, name)
    attached(nvim)
    return "\n".join(nvim.current.buffer)


def edit(nvim, file, line, column):
    nvim.command(f"edit {nvim.funcs.fnameescape(str(file))}")
    nvim.current.window.cursor = (line, column)
    attached(nvim)


def floating(nvim):
    return "\n".join(line for one in nvim.windows if one.api.get_config()["relative"] for line in one.buffer)


def test_hover_symbols_asking_actions_and_diagnostics(nvim, scripted_ollama):
    attached(nvim)
    shop = Path(nvim.current.buffer.name)
    edit(nvim, shop, 5, 12)
    nvim.input("K")
    eventually(lambda: "Gives the money back." in floating(nvim), True)
    assert "def refund(order)" in floating(nvim)
    assert "command:" not in floating(nvim)

    nvim.exec_lua("vim.lsp.buf.workspace_symbol('refu')")
    eventually(
        lambda: [(item["text"], item["lnum"]) for item in nvim.funcs.getqflist()], [("[Function] refund", 3)]
    )
    nvim.command("cclose")

    scripted_ollama.reply("`refund` returns `order.total`.")
    nvim.command("Ibid What does refund return?")
    assert "`refund` returns `order.total`. [pay.py:" in opened(nvim, "what-does-refund-return.md")
    nvim.input("3G$F[l<C-]>")
    opened(nvim, "pay.py")
    assert nvim.current.window.cursor[0] in range(3, 6)

    edit(nvim, shop, 5, 12)
    nvim.exec_lua("vim.ui.select = function(items, _, choose) choose(items[1]) end")
    nvim.input("gra")
    opened(nvim, "explain-refund.md")

    edit(nvim, shop, 5, 12)
    nvim.exec_lua(
        "vim.diagnostic.set(vim.api.nvim_create_namespace('x'), 0, {{lnum = 4, col = 0, message = 'Bad'}})"
    )
    nvim.command("IbidError")
    assert "[shop.py:" in opened(nvim, "explain-this-error-bad.md")

    nvim.command("IbidSearch money")
    assert "Gives the money back." in opened(nvim, "money.md")
    page = Path(nvim.current.buffer.name)

    edit(nvim, shop.with_name("notes.md"), 1, 0)
    eventually(
        lambda: nvim.exec_lua("return vim.tbl_map(function(d) return d.source end, vim.diagnostic.get(0))"),
        ["ibid"],
    )
    nvim.exec_lua("vim.lsp.enable('ibid', false)")
    eventually(page.exists, False)
