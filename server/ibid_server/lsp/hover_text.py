"""What a hover says, in plain text or in Markdown."""

import json
from dataclasses import dataclass
from urllib.parse import quote

from ibid_server import markdown
from ibid_server.lsp.client import Client
from ibid_server.types import NoteLink, Span, SymbolCard

DOC_CHARS = 600
EXPLANATION_CHARS = 1200
# A link's last column only has to be past the end of its line.
END_OF_LINE = 999


@dataclass(frozen=True)
class HoverText:
    client: Client

    def of_symbol(self, card: SymbolCard) -> str:
        # No language's server speaks for a symbol that is named in a note.
        whole = card.code or not self.client.brief_hover
        explanation = self.prose(_opening(card.explanation or "", EXPLANATION_CHARS))
        groups = {
            "Also defined in": card.other_definitions,
            "Used in": card.callers,
            "Mentioned in": card.notes,
        }
        return _blocks(
            whole and self.code(card.code or card.signature, card.language),
            whole and self.prose(_opening(card.doc, DOC_CHARS)),
            explanation and f"{self.stress('The model explains:')} {explanation}",
            f"Defined in {self.link(card.definition)}{self.actions(card)}",
            *(f"Decided in {self._titled(decision)}" for decision in card.decisions),
            *(f"{title} {', '.join(map(self.link, spans))}" for title, spans in groups.items() if spans),
        )

    def of_note(self, note: NoteLink) -> str:
        return _blocks(self._titled(note), self.prose(_opening(note.opening or "", DOC_CHARS)))

    def code(self, text: str, language: str) -> str:
        return text

    def prose(self, text: str) -> str:
        return text

    def stress(self, words: str) -> str:
        return words

    def link(self, span: Span, title: str = "") -> str:
        return f"{title} ({span.label})" if title else span.label

    def actions(self, card: SymbolCard) -> str:
        return ""

    def _titled(self, note: NoteLink) -> str:
        standing = note.retirement or note.status
        return self.link(note, note.title) + (f" ({self.prose(standing)})" if standing else "")


class MarkdownHover(HoverText):
    def code(self, text: str, language: str) -> str:
        return markdown.fenced(text, language)

    def prose(self, text: str) -> str:
        return markdown.prose(text)

    def stress(self, words: str) -> str:
        return f"*{words}*"

    def link(self, span: Span, title: str = "") -> str:
        label = markdown.escaped(" ".join((title or span.label).split()))
        if span.text_uri and not self.client.has_commands:
            return f"[{label}]({span.uri})" if span.uri.startswith("file:") else label
        return f"[{label}]({span.text_uri or span.uri}#L{span.start_line},1-L{span.end_line},{END_OF_LINE})"

    def actions(self, card: SymbolCard) -> str:
        if not self.client.has_commands:
            return ""
        place = card.definition
        target = {
            "uri": place.uri,
            "startLine": place.start_line,
            "endLine": place.end_line,
            "symbol": card.name,
        }
        return f" · [Explain](command:ibid.explain?{quote(json.dumps([target]), safe='')})"


def _blocks(*blocks: str | bool) -> str:
    return "\n\n".join(str(block) for block in blocks if block)


def _opening(text: str, most: int) -> str:
    """Whole paragraphs where possible."""
    if len(text) <= most:
        return text
    cut = text[:most]
    return cut.rsplit("\n\n", 1)[0] if "\n\n" in cut else cut.rsplit(" ", 1)[0] + " ..."
