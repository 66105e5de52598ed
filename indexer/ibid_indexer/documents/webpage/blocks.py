"""A page's content as headings, paragraphs and table rows, each with its text on each of the file's rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ibid_indexer.documents.draft import one_line, printable
from ibid_indexer.documents.webpage.tree import BLOCKS, HEADINGS, Node, Text


@dataclass(slots=True)
class Block:
    lines: dict[int, str] = field(default_factory=dict)
    level: int = 0
    """A heading's."""
    header: str = ""
    """For a table's later rows, its first."""
    preformatted: bool = False

    def text(self) -> str:
        return ("\n" if self.preformatted else " ").join(self.lines.values())


def blocks_of(node: Node) -> list[Block]:
    if node.tag in HEADINGS:
        blocks = [Block(_lines(_texts(node)), level=int(node.tag[1]))]
    elif node.tag == "pre":
        blocks = [Block(_lines(_texts(node), preformatted=True), preformatted=True)]
    elif node.tag == "table" and _holds_data(node):
        blocks = _table(node)
    else:
        blocks = list(_mixed(node))
    if blocks := [block for block in blocks if block.lines]:
        lines, level = blocks[0].lines, blocks[0].level
        if node.tag in HEADINGS or (node.tag == "li" and not level):
            lines[min(lines)] = f"{'#' * level or '-'} {lines[min(lines)]}"
    return blocks


def _mixed(node: Node) -> Iterator[Block]:
    run: list[Text] = []
    for child in node.children:
        if isinstance(child, Text):
            run.append(child)
        elif child.tag in BLOCKS or any(child.find(*BLOCKS)):
            yield Block(_lines(run))
            yield from blocks_of(child)
            run = []
        else:
            run += _texts(child, after=run[-1].row if run else None)
    yield Block(_lines(run))


def _holds_data(table: Node) -> bool:
    """Other tables only lay out a page."""
    cells, rows = len(list(table.find("td", "th"))), len(list(table.find("tr")))
    return cells > rows and not any(table.find("table", "pre", *HEADINGS))


def _table(table: Node) -> list[Block]:
    rows = [_row(cells) for row in table.find("tr") if (cells := list(row.find("td", "th")))]
    rows = [row for row in rows if row.lines]
    for row in rows[1:]:
        row.header = rows[0].text()
    # What stands in no cell, such as the caption, keeps its place among the rows.
    others = [block for block in _mixed(_without_cells(table)) if block.lines]
    return sorted([*others, *rows], key=lambda block: min(block.lines))


def _without_cells(node: Node) -> Node:
    kept = (
        each
        for each in node.children
        if isinstance(each, Text) or node.tag != "tr" or each.tag not in ("td", "th")
    )
    return Node(node.tag, {}, [_without_cells(each) if isinstance(each, Node) else each for each in kept])


def _row(cells: list[Node]) -> Block:
    texts: list[Text] = []
    owed = ""
    for cell in cells:
        owed += " | "
        if words := [each for each in _texts(cell) if each.text.strip()]:
            texts += [Text(words[0].row, owed), *_texts(cell)]
            owed = ""
    return Block(_lines(texts))


def _texts(node: Node, after: int | None = None) -> list[Text]:
    """A line break or a block parts the words around it."""
    texts: list[Text] = []
    for each in (node, *node.walk()):
        if isinstance(each, Text):
            texts.append(each)
        elif each.tag == "br" or each.tag in BLOCKS:
            row = texts[-1].row if texts else after
            texts += [] if row is None else [Text(row, " ")]
    return texts


def _lines(texts: list[Text], preformatted: bool = False) -> dict[int, str]:
    parts: dict[int, list[str]] = {}
    for row, text in texts:
        parts.setdefault(row, []).append(text)
    lines = {row: "".join(parts[row]) for row in sorted(parts)}
    tidy = {row: printable(line).rstrip() if preformatted else one_line(line) for row, line in lines.items()}
    return {row: line for row, line in tidy.items() if line}
