"""An Obsidian canvas or an Excalidraw drawing as Markdown: its cards under their groups, then its arrows."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ibid_indexer.documents.draft import one_line, printable
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import with_line_feeds

_LABEL_CHARACTERS = 80
_MOST_GROUPS = 500


class _Card(NamedTuple):
    top: float
    left: float
    bottom: float
    right: float
    text: str
    is_group: bool

    def holds(self, other: "_Card") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom and other != self


_Cards = dict[str, _Card]
_Arrow = tuple[str, str, str]
"""The ids of its two ends, and its label."""


def board_text(source: str) -> str:
    try:
        board = json.loads(source)
        cards, arrows = _drawing(board["elements"]) if "elements" in board else _canvas(board)
        blocks = [*_outline(cards), *_connections(cards, arrows)]
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise SkippedError("not a valid canvas or drawing; save it again to index it") from error
    return printable(with_line_feeds("\n\n".join(blocks)))


def _canvas(board: Any) -> tuple[_Cards, list[_Arrow]]:
    cards = {
        node["id"]: _card(node, _shown(node), node.get("type") == "group") for node in board.get("nodes", ())
    }
    return cards, [
        (edge["fromNode"], edge["toNode"], edge.get("label", "")) for edge in board.get("edges", ())
    ]


def _shown(node: Any) -> Any:
    if "file" in node:
        return f"![[{node['file']}{node.get('subpath', '')}]]"
    return node.get("text") or node.get("url") or node.get("label")


def _drawing(elements: Any) -> tuple[_Cards, list[_Arrow]]:
    """A shape's or an arrow's label is an element of its own. Deleted ones stay in the file."""
    live = [each for each in elements if not each.get("isDeleted")]
    cards = {
        each.get("containerId") or each["id"]: _card(each, text, is_group="name" in each)
        for each in live
        if (text := each.get("originalText") or each.get("text") or each.get("name"))
    }
    arrows = []
    for arrow in (each for each in live if each.get("startBinding") and each.get("endBinding")):
        start, end = arrow["startBinding"]["elementId"], arrow["endBinding"]["elementId"]
        if start in cards and end in cards:
            arrows.append((start, end, cards.pop(arrow["id"]).text if arrow["id"] in cards else ""))
    return cards, arrows


def _card(node: Any, text: Any, is_group: bool) -> _Card:
    left, top, width, height = (float(node.get(key, 0)) for key in ("x", "y", "width", "height"))
    return _Card(top, left, top + height, left + width, (text or "").strip(), is_group)


def _outline(cards: _Cards) -> Iterator[str]:
    """From the top left, with each card in the smallest group around it. Those in none come first."""
    shown = sorted(card for card in cards.values() if card.text)
    groups = [card for card in shown if card.is_group][:_MOST_GROUPS]
    by_size = sorted(groups, key=lambda group: (group.right - group.left) * (group.bottom - group.top))
    members: dict[_Card | None, list[str]] = {group: [] for group in (None, *groups)}
    for card in (card for card in shown if card not in members):
        members[next((group for group in by_size if group.holds(card)), None)].append(card.text)
    for group, texts in members.items():
        yield from [f"# {one_line(group.text)}", *texts] if group else texts


def _connections(cards: _Cards, arrows: list[_Arrow]) -> list[str]:
    lines = [
        f"- {_name(cards[start])} → {_name(cards[end])}" + (f": {one_line(label)}" if label else "")
        for start, end, label in arrows
        if start in cards and end in cards
    ]
    return ["# Connections", "\n".join(lines)] if lines else []


def _name(card: _Card) -> str:
    return one_line(card.text.partition("\n")[0].lstrip("#! "))[:_LABEL_CHARACTERS]
