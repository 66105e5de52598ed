"""The overview or the tour that a question asks for."""

from dataclasses import replace

import numpy as np

from ibid_server.corpus.mentions import files_in_folder
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Shortlist, gather, shortlist
from ibid_server.navigation.guides.guide import Guide
from ibid_server.navigation.guides.overview import overview
from ibid_server.navigation.guides.tour import tour
from ibid_server.query.guides import is_brief, overview_folder, tour_query
from ibid_server.query.parsing import Query
from ibid_server.ranking.search import View

TOUR_EVIDENCE_CHARS = 4000


def guided_shortlist(view: View, query: Query, context: Context) -> Shortlist:
    """A question about a selection or a pasted text is an ordinary one, whatever its words."""
    if context.selection or context.facts or query.material:
        return shortlist(view, query, context)
    if guide := _overview(view, query):
        notices = (*view.notices, *context.notices)
        return Shortlist(view=view, query=query, hits=(), likelihoods={}, guide=guide, notices=notices)
    if not (flow := tour_query(query)):
        return shortlist(view, query, context)
    found = shortlist(view, flow, context)
    if found.abstention or found.facts:
        return found
    return replace(found, guide=tour(view.corpus, found.query, gather(found, TOUR_EVIDENCE_CHARS).rows))


def _overview(view: View, query: Query) -> Guide | None:
    if (folder := overview_folder(query)) is None:
        return None
    if folder:
        inside = files_in_folder(view.corpus, f"{folder.removeprefix('./').strip('/')}/")
        view = view.within(np.isin(view.corpus.snapshot.file_numbers, inside))
    guide = overview(view.corpus, view.searched, view.descriptions.sentences if view.descriptions else {})
    if guide and is_brief(query) and guide.sections.get(""):
        return Guide(guide.kind, {"": guide.sections[""][:1]}, None)
    return guide
