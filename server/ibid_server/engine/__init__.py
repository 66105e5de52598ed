"""The one facade that every front end calls: `Engine`, and what needs no open workspace."""

from ibid_server.answering.trace import WITHHELD, Traces, cited_places, source_label
from ibid_server.answering.trace_page import trace_page
from ibid_server.engine.attaching import Attached, Sources, attach_source, detach_source, list_sources
from ibid_server.engine.citations import CitationTracker
from ibid_server.engine.facade import Engine
from ibid_server.engine.note_check import CheckedNote
from ibid_server.engine.sharing import Published, publications_in, withdraw_publication
from ibid_server.notes import file_name, inert, note_text
from ibid_server.notes.files import MOST_NOTE_BYTES, NoteFile
from ibid_server.notes.links import find_links
from ibid_server.notes.review import Stale

__all__ = [
    "MOST_NOTE_BYTES",
    "WITHHELD",
    "Attached",
    "CheckedNote",
    "CitationTracker",
    "Engine",
    "NoteFile",
    "Published",
    "Sources",
    "Stale",
    "Traces",
    "attach_source",
    "cited_places",
    "detach_source",
    "file_name",
    "find_links",
    "inert",
    "list_sources",
    "note_text",
    "publications_in",
    "source_label",
    "trace_page",
    "withdraw_publication",
]
