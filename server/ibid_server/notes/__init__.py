"""Notes: answers saved as Markdown, whose links carry anchors."""

from ibid_server.notes.format import file_name, note_text

__all__ = ["file_name", "note_text"]
