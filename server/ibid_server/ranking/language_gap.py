"""Says when a question and the files may be in languages that the default embedder cannot bridge."""

from ibid_indexer.terms import Field
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.note_languages import UNTOLD, notes_by_language
from ibid_server.errors import Notice
from ibid_server.ranking.search import Search

LEAST_SHARE_OF_FOREIGN_CHUNKS = 0.1
_CURE = 'the embedder knows English only. Set `embedder` to "granite" to search by meaning in any language.'


def language_gap(search: Search) -> Notice | None:
    """Only where the files lack half of the question's words. Otherwise the words do the work."""
    query, vectors, snapshot = search.query, search.view.vectors, search.corpus.snapshot
    if not (vectors and vectors.is_english_only):
        return None
    lacking = [term for term in query.terms if not len(snapshot.rows_with(Field.BODY, term))]
    if 2 * len(set(lacking) - search.forms.keys()) < max(len(query.terms), 1):
        return None
    if query.language:
        return Notice(f"The question is not in English, and {_CURE}", "english-only")
    if _foreign_chunks(search.corpus) >= LEAST_SHARE_OF_FOREIGN_CHUNKS * search.corpus.chunk_count:
        return Notice(f"Some notes are not in English, and {_CURE}", "english-only")
    return None


def _foreign_chunks(corpus: Corpus) -> int:
    return sum(
        len(rows)
        for part in corpus.snapshot.parts
        for language, notes in notes_by_language(part.segment).items()
        for rows in notes
        if language != UNTOLD and part.live[rows.start]
    )
