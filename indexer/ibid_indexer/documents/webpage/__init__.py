"""An HTML page's prose. It keeps the file's line numbers, so that a citation opens the file itself."""

from collections import Counter

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.headings import Heading, chunk_under_headings
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.config import IndexConfig
from ibid_indexer.documents.draft import Document, Draft, one_line
from ibid_indexer.documents.notes.markup import resolved_paths
from ibid_indexer.documents.webpage.blocks import Block, blocks_of
from ibid_indexer.documents.webpage.content import content_of, is_program, is_template
from ibid_indexer.documents.webpage.tree import parse
from ibid_indexer.types import ChunkedFile, Metadata

LANGUAGE = "webpage"

_INSIDE_A_BLOCK = 2


def read_webpage(path: str, source: str, config: IndexConfig) -> Document | None:
    """None for a template or an application's page, whose markup is the code that people look for."""
    lines = Lines(source)
    if is_template(lines.text) or (root := parse(lines.text)) is None:
        return None
    content = content_of(root)
    if is_program(root, content):
        return None
    title = next((one_line(node.text()) for node in root.find("title")), "")
    links = resolved_paths(path, (node.attributes.get("href", "") for node in content.find("a")))
    metadata, blocks = Metadata(title=title[: limits.MAX_NAME], links=links), blocks_of(content)
    return _in_place(blocks, lines.last + 1, metadata) or _reflowed(blocks, metadata, config)


def _in_place(blocks: list[Block], count: int, metadata: Metadata) -> Document | None:
    """None if too much shares a line, as in a minified page."""
    rows = [""] * count
    for block in blocks:
        for row, text in block.lines.items():
            rows[row] = f"{rows[row]} {text}" if rows[row] else text
    sharers = Counter(row for block in blocks for row in block.lines)
    crowded = (
        row for block in blocks for row in block.lines if block.level or len(rows[row]) > limits.MAX_LINE
    )
    if any(sharers[row] > 1 for row in crowded):
        return None
    lines = Lines("\n".join(rows))
    headings = [Heading(min(b.lines), max(b.lines), b.level, b.text().lstrip("#")) for b in blocks if b.level]
    costs = {row: _INSIDE_A_BLOCK for b in blocks for row in b.lines} | {min(b.lines): 0 for b in blocks}
    contexts = {row: b.header[: limits.MAX_CONTEXT] for b in blocks for row in b.lines}
    chunks = chunk_under_headings(lines, headings, costs, contexts)
    return Document(lines.text, ChunkedFile(LANGUAGE, chunks, metadata=metadata))


def _reflowed(blocks: list[Block], metadata: Metadata, config: IndexConfig) -> Document:
    draft = Draft(config)
    for block in blocks:
        if block.level:
            draft.heading(block.level, block.text().lstrip("#"))
        else:
            draft.block(block.text(), block.header)
    return draft.finish(LANGUAGE, metadata)
