"""The editor's selection as a passage."""

from dataclasses import replace

from ibid_indexer.chunking import language_of
from ibid_indexer.text import split_lines
from ibid_indexer.types import File
from ibid_server.anchors.index_lookup import is_derived
from ibid_server.anchors.making import read_source
from ibid_server.checking.passage import Passage
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.graph import holder
from ibid_server.corpus.spans import address_of
from ibid_server.engine.texts import read, source_name
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import UsageError
from ibid_server.types import Selection


def selected_passage(workspace: Workspace, corpus: Corpus, selection: Selection) -> Passage:
    if selection.text_uri:
        held = read(workspace, address_of(selection.text_uri))
        return _passage(held.file, held.lines, selection)
    root, path = workspace.locate(selection.file) or (selection.file.absolute().parent, selection.file.name)
    number = corpus.snapshot.find_file(root, path)
    if number is None and selection.text is None:
        raise UsageError(
            f"{selection.file} is not in the index. Send the selection's text, or choose another file."
        )
    # An editor shows a web page's source, and the index holds its text.
    raw = number is not None and is_derived(corpus.snapshot.files[number]) and read_source(root, path)
    if number is None or raw:
        file = File(root, path, language_of(path), 0, source=source_name(workspace, root))
        return _passage(file, list(raw.lines) if raw else [], selection)
    file, row = corpus.snapshot.files[number], corpus.row_at(number, selection.start_line)
    around = holder(corpus, row, selection.start_line)
    symbol = around.qualified_name if around else symbol_of(file, corpus.snapshot.chunk(row))
    return replace(_passage(file, corpus.snapshot.lines(number), selection), symbol=symbol)


def _passage(file: File, whole: list[str], selection: Selection) -> Passage:
    indexed = whole[selection.start_line - 1 : selection.end_line]
    text = "\n".join(split_lines(selection.text or ""))
    # A selection may begin or end inside a line, and a citation is whole lines.
    is_saved = not selection.whole_lines and text.strip() in "\n".join(indexed)
    lines = indexed if is_saved else text.split("\n")
    if not any(map(str.strip, lines)):
        raise UsageError(
            f"The selection in {file.path} holds no text. Select some lines, or ask without a selection."
        )
    file = file if lines == indexed else replace(file, revision=0)
    return Passage(file, selection.start_line, tuple(lines)).part(0, len(lines))
