"""The paragraphs that a note shows from elsewhere: Obsidian's `![[note#^block]]`, Logseq's `((block))`."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import takewhile

import numpy as np

from ibid_indexer.chunking.front_matter import front_matter_end
from ibid_indexer.terms import Field, terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.links import linked_file
from ibid_server.corpus.statements import FileStatements, Kind, Statement, statements_in, statements_of

MOST_EMBEDS = 20
_EMBED = re.compile(
    r"`[^`\n]*`|(?:!|\{\{embed +)\[\[(?P<note>[^][|#]*)(?:#(?P<part>[^][|]*))?(?:\|[^][]*)?\]\]"
    r"|\(\((?P<block>[0-9a-f]{8}-[0-9a-f-]{27})\)\)"
)


def embedded_in(corpus: Corpus, host: Statement) -> list[Statement]:
    if not host.file.is_prose or host.text.lstrip().startswith(("```", "~~~")):
        return []
    embeds = [embed for embed in _EMBED.finditer(host.text) if embed.lastgroup][:MOST_EMBEDS]
    shown = (one for embed in embeds for one in _shown(corpus, host.file, embed))
    return [one for one in shown if one.kind is Kind.PROSE and one is not host]


def _shown(corpus: Corpus, host: FileStatements, embed: re.Match[str]) -> list[Statement]:
    if embed["block"]:
        return next(_outlined_blocks(corpus, embed["block"]), [])
    name, part = (text.strip().removesuffix("\\") for text in (embed["note"], embed["part"] or ""))
    number = linked_file(corpus, host.file, name) if name else host.number
    if number is None:
        return []
    file = statements_of(corpus, number)
    if part.startswith("^"):
        return _marked_block(file, part)
    return _section(file, part.rpartition("#")[2]) if part else _body(file)


def _marked_block(file: FileStatements, mark: str) -> list[Statement]:
    """The mark ends a paragraph, or stands by itself below a list, a table or a quotation."""
    for one in file.statements:
        if one.text.strip() == mark:
            above = takewhile(lambda line: file.lines[line - 1].strip(), range(one.start - 2, 0, -1))
            return file.within(min(above, default=one.start), one.start - 1)
        if mark in one.text.split():
            return [one]
    return []


def _section(file: FileStatements, heading: str) -> list[Statement]:
    """A link leaves out a heading's punctuation."""
    headings = (one for one in file.statements if one.kind is Kind.HEADING)
    return next((one.block for one in headings if terms(one.text) == terms(heading)), [])


def _body(file: FileStatements) -> list[Statement]:
    text = "\n".join(file.lines)
    above = text[: front_matter_end(text)].rstrip().count("\n")
    return file.within(above + 2 if above else 1, len(file.lines))


def _outlined_blocks(corpus: Corpus, name: str) -> Iterator[list[Statement]]:
    """The item with this `id::`, and those that are indented below it."""
    holding = [corpus.snapshot.rows_with(Field.BODY, term) for term in terms(name)]
    mark = re.compile(rf"id::? +{name}", re.IGNORECASE)
    for row in reduce(np.intersect1d, holding).tolist() if holding else ():
        for one in (one for one in statements_in(corpus, row) if mark.search(one.text)):
            yield [one, *_indented_below(one)]


def _indented_below(item: Statement) -> Iterator[Statement]:
    def depth(one: Statement) -> int:
        return len(one.text) - len(one.text.lstrip())

    return takewhile(lambda one: depth(one) > depth(item), item.file.statements[item.place + 1 :])
