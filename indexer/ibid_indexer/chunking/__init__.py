"""A file's text to chunks, definitions and references.

Chunks are in order, never overlap and cover every non-blank line. Parsers load on first use.
"""

from ibid_indexer.chunking.asciidoc import chunk_asciidoc
from ibid_indexer.chunking.languages import GRAMMARS, language_of, language_of_content
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.org import chunk_org
from ibid_indexer.chunking.rst import chunk_rst
from ibid_indexer.chunking.tables import chunk_table
from ibid_indexer.chunking.windows import chunk_windows
from ibid_indexer.types import ChunkedFile

__all__ = ["chunk_file", "chunk_plain", "language_of"]

_CHUNKERS = {"asciidoc": chunk_asciidoc, "csv": chunk_table, "org": chunk_org, "rst": chunk_rst}


def chunk_file(path: str, text: str) -> ChunkedFile:
    """Chunk by syntax or headings. A grammar is native code, which hostile input can crash or hang."""
    lines = Lines(text)
    language = language_of_content(path, lines)
    if language in GRAMMARS and len(lines.text) <= GRAMMARS[language].largest:
        from ibid_indexer.chunking.code import chunk_code

        return chunk_code(GRAMMARS[language], lines)
    if language == "markdown":
        from ibid_indexer.chunking.markdown import chunk_markdown

        return ChunkedFile(language, chunk_markdown(lines, path.lower().endswith(".mdx")))
    return ChunkedFile(language, _CHUNKERS.get(language, chunk_windows)(lines))


def chunk_plain(path: str, text: str) -> ChunkedFile:
    """Chunk by line windows, with no parser."""
    return ChunkedFile(language_of(path), chunk_windows(Lines(text)))
