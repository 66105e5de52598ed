"""`ibid lsp` and `ibid mcp`, which another program runs."""

import gc
from pathlib import Path

import click

from ibid_server.cli.terminal import root_option


@click.command()
@root_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some clients always pass this.")
def lsp(root: Path) -> None:
    """Run the language server on standard input and output.

    It serves the editor's workspace folders, or --root with a client that knows of none.
    """
    from ibid_server.lsp.early_reply import reply_early

    streams = reply_early()
    from ibid_indexer.cpu import collect_garbage_seldom

    # Before the imports, which otherwise spend a tenth of their time in collections.
    collect_garbage_seldom()
    from ibid_server.lsp.server import serve

    gc.freeze()  # Modules live for good, so no collection needs to go through them.
    serve(root, streams)


@click.command()
@root_option
def mcp(root: Path) -> None:
    """Offer read-only tools to a coding agent, over MCP on standard input and output."""
    from ibid_server.mcp.server import serve

    serve(root)
