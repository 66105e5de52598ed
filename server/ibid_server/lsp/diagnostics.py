"""`textDocument/publishDiagnostics` for the stale citations of open Markdown documents."""

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from ibid_server.engine import CitationTracker, Stale, find_links
from ibid_server.errors import IbidError
from ibid_server.lsp.positions import Positions
from ibid_server.lsp.session import Session, path_of

log = logging.getLogger(__name__)

SOURCE = "ibid"
SECONDS_TO_GATHER_CHANGES = 0.15
_MARKDOWN = (".md", ".markdown", ".mdx")


@dataclass(frozen=True)
class OpenNote:
    """A copy, because the editor's next change arrives while a thread reads this one."""

    uri: str
    file: Path
    text: str
    version: int | None
    encoding: types.PositionEncodingKind | str | None

    def stale(
        self, tracker: CitationTracker, within: types.Range | None = None
    ) -> list[tuple[Stale, types.Diagnostic]]:
        positions, review = Positions(self.text, self.encoding), tracker.review(self.file)
        # A link without lines may be meant for a site generator, and is no citation.
        cited = [link for link in find_links(self.text) if link.anchor or link.lines]
        ranges = ((link, positions.range(link.start, link.stop)) for link in cited)
        return [
            (stale, _diagnostic(stale, place))
            for link, place in ranges
            if (within is None or (place.start <= within.end and within.start <= place.end))
            and (stale := review.stale(link))
        ]


def open_notes(session: Session) -> dict[str, OpenNote]:
    return {
        document.uri: OpenNote(
            document.uri, file, document.source, document.version, session.workspace.position_encoding
        )
        for document in session.workspace.text_documents.values()
        if (file := path_of(document.uri))
        and (document.language_id == "markdown" or file.suffix.lower() in _MARKDOWN)
        and ("ibid:" in document.source or "#L" in document.source)
    }


async def publish_stale(session: Session) -> None:
    published: dict[str, types.PublishDiagnosticsParams] = {}
    while True:
        await session.citations_changed.wait()
        await asyncio.sleep(SECONDS_TO_GATHER_CHANGES)
        session.citations_changed.clear()
        try:
            await _refresh(session, published)
        except IbidError:
            pass  # The status says what is wrong, and the next change tries again.
        except Exception:
            log.exception("Checking the citations of open notes failed.")


async def _refresh(session: Session, published: dict[str, types.PublishDiagnosticsParams]) -> None:
    notes = open_notes(session)
    for uri in published.keys() - notes.keys():
        del published[uri]
        session.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
    if not notes:
        return
    tracker = await session.tracker()
    for uri, note in notes.items():
        found = [diagnostic for _, diagnostic in await asyncio.to_thread(note.stale, tracker)]
        params = types.PublishDiagnosticsParams(uri, found, note.version)
        if open_notes(session).get(uri) == note and published.get(uri) != params:
            published[uri] = params
            session.text_document_publish_diagnostics(params)


def _diagnostic(stale: Stale, place: types.Range) -> types.Diagnostic:
    severity = (
        types.DiagnosticSeverity.Information if stale.state == "moved" else types.DiagnosticSeverity.Warning
    )
    related = None
    if (now := stale.now) and now.source:
        lines = types.Range(types.Position(now.start_line - 1, 0), types.Position(now.end_line, 0))
        target = types.Location(now.span.text_uri or now.span.uri, lines)
        related = [types.DiagnosticRelatedInformation(target, "The lines as they are now")]
    return types.Diagnostic(
        place, stale.message, severity, stale.state, source=SOURCE, related_information=related
    )
