"""Answers and hits as Markdown files, for editors without a chat, and `textDocument/definition` in those.

They lie in a private temporary folder that goes with the server, since they quote what a user may later
lose the right to read.
"""

import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ibid_indexer.system import make_read_only
from ibid_server.errors import IbidError
from ibid_server.lsp.positions import Positions
from ibid_server.lsp.session import Session, path_of

# The text of a link can hold brackets only behind a backslash.
_LINK = re.compile(r"\[(?:\\.|[^]\\\[])*\]\[(\d+)\]|^\[(\d+)\]: .*")


@dataclass
class Pages:
    opens: bool = False
    """Whether the editor takes `window/showDocument`."""
    _targets: dict[Path, list[types.Location]] = field(default_factory=dict)
    _folder: Path | None = None

    def write(self, name: str, text: str, targets: Sequence[types.Location] = ()) -> Path:
        """`targets` are where the links numbered from 1 lead. Every page is a new, read-only file."""
        try:
            file = self._new_file(name)
            file.write_text(text, "utf-8", errors="replace", newline="\n")
            make_read_only(file)
        except OSError as error:
            raise IbidError(
                f"The answer cannot be written to {tempfile.gettempdir()}: {error.strerror}. Free some space."
            ) from error
        self._targets[file] = list(targets)
        return file

    def meet(self, params: types.InitializeParams) -> None:
        window, editor = params.capabilities.window, params.client_info
        # Helix takes the request, and does not say so.
        is_helix = editor is not None and editor.name == "helix"
        self.opens = is_helix or bool(window and window.show_document and window.show_document.support)

    async def show(self, session: Session, file: Path) -> None:
        request = types.ShowDocumentParams(file.as_uri(), take_focus=True)
        with suppress(JsonRpcException):
            result = await session.window_show_document_async(request) if self.opens else None
            if result and result.success:
                return
        told = types.ShowMessageParams(types.MessageType.Info, f"ibid wrote it to {file}")
        session.window_show_message(told)

    async def definition(self, session: Session, params: types.DefinitionParams) -> types.Location | None:
        """Of the link under the cursor, or else of the line's next or last one."""
        uri, position = params.text_document.uri, params.position
        if not (file := path_of(uri)) or not (targets := self._targets.get(file.resolve())):
            return None
        line = "".join((session.open_lines(uri) or [])[position.line : position.line + 1])
        column = Positions(line, session.workspace.position_encoding).characters_in(position.character)
        links = [link for link in _LINK.finditer(line) if 0 < int((link[1] or link[2])[:9]) <= len(targets)]
        link = next((link for link in links if column < link.end()), links[-1] if links else None)
        return targets[int((link[1] or link[2])[:9]) - 1] if link else None

    def remove(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _new_file(self, name: str) -> Path:
        if self._folder is None or not self._folder.is_dir():
            self._folder = Path(tempfile.mkdtemp(prefix="ibid-answers-")).resolve()
        return Path(tempfile.mkdtemp(prefix="", dir=self._folder), name)
