"""The one facade that every front end calls: `Engine`, and what needs no open workspace."""

from ibid_server.answering.trace import Traces
from ibid_server.answering.trace_page import trace_page, trace_report
from ibid_server.engine.attaching import attach_source, list_sources
from ibid_server.engine.citations import CitationTracker
from ibid_server.engine.facade import Engine
from ibid_server.engine.note_check import CheckedNote, StaleLink
from ibid_server.engine.purging import forget_source, prune, purge_indexes
from ibid_server.engine.sharing import Published, publications_in, withdraw_publication
from ibid_server.notes import file_name, inert, note_text
from ibid_server.notes.files import MOST_NOTE_BYTES, NoteFile
from ibid_server.notes.links import find_links
from ibid_server.notes.review import Stale

__all__ = [
    "MOST_NOTE_BYTES",
    "CheckedNote",
    "CitationTracker",
    "Engine",
    "NoteFile",
    "Published",
    "Stale",
    "StaleLink",
    "Traces",
    "attach_source",
    "file_name",
    "find_links",
    "forget_source",
    "inert",
    "list_sources",
    "note_text",
    "prune",
    "publications_in",
    "purge_indexes",
    "trace_page",
    "trace_report",
    "withdraw_publication",
]
