"""The commits and notes that may say why some lines are as they are."""

import re
from collections.abc import Mapping

from ibid_indexer.history import commit_id
from ibid_indexer.terms import Field, terms, words
from ibid_server.anchors.index_lookup import find_commit
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role
from ibid_server.query.followup import joined
from ibid_server.query.parsing import Query, parse_query
from ibid_server.query.words import content_terms, is_code_shaped
from ibid_server.ranking.rank import rank
from ibid_server.ranking.search import View
from ibid_server.types import SHORT_HASH

MOST_COMMITS = 4
MOST_NOTES = 2
NOTES_CONSIDERED = 30
COMMITS_BEFORE_NOTES = 2
MOST_FILES_OF_ONE_CHANGE = 12
SUBJECT_WEIGHT = 0.5
BODY_BONUS = 0.3


def reasons_for(view: View, query: Query, selection: Passage, blame: Mapping[str, float]) -> list[Passage]:
    commits = _commits(view, query, selection, blame)
    notes = _notes(view, query, selection, commits)
    return [*commits[:COMMITS_BEFORE_NOTES], *notes, *commits[COMMITS_BEFORE_NOTES:]]


def _commits(view: View, query: Query, selection: Passage, blame: Mapping[str, float]) -> list[Passage]:
    """A small fix that explains itself may say more than the commit that wrote the rest."""
    snapshot, asked = view.corpus.snapshot, set(content_terms(query.text))
    worth: dict[Passage, float] = {}
    for path, share in blame.items():
        number = find_commit(snapshot, selection.file.root, path)
        if number is not None and view.searched[snapshot.rows_of_file(number).start]:
            file = snapshot.files[number]
            message = Passage(file, 1, tuple(snapshot.lines(number)), file.metadata.title)
            relevance = len(asked.intersection(terms(message.text))) / (len(asked) + 1)
            worth[message] = share**0.5 + relevance + BODY_BONUS * (len(message.lines) > 2)
    return sorted(worth, key=lambda message: -worth[message])[:MOST_COMMITS]


def _notes(view: View, query: Query, selection: Passage, commits: list[Passage]) -> list[Passage]:
    """The best-matching notes among those that something ties to the lines."""
    corpus = view.corpus
    subject = " ".join([selection.symbol or "", selection.file.path, *(commit.text for commit in commits)])
    query = joined(query, parse_query(subject[:2000]), SUBJECT_WEIGHT)
    ranking = rank(view.within(corpus.roles == Role.NOTE), query, NOTES_CONSIDERED)
    names = _names_for(corpus, selection, commits)
    notes = (Passage.of_row(corpus, hit.row) for hit in ranking.without_saved_answers(corpus).hits)
    others = (note for note in notes if note.file.path != selection.file.path)
    tied = [note for note in others if names.search(note.text) or _goes_with(note, commits)]
    return sorted(tied[: MOST_NOTES + 1], key=lambda note: note.retirement is not None)[:MOST_NOTES]


def _names_for(corpus: Corpus, selection: Passage, commits: list[Passage]) -> re.Pattern[str]:
    """How a note would refer to the lines: by their file, a name that it defines, or a commit."""
    own = {*words(selection.symbol or "")[-1:], *words(selection.text)}
    defined = [word for word in own if _is_defined_in(corpus, word, selection)]
    spellings = [
        *(word if is_code_shaped(word) else f"`{word}`" for word in defined),
        *(f"{word}(" for word in defined),
        selection.file.path,
    ]
    hashes = (commit_id(commit.file.path)[:SHORT_HASH] + "[0-9a-f]*" for commit in commits)
    return re.compile(rf"(?<!\w)(?:{'|'.join([*map(re.escape, spellings), *hashes])})(?:(?<=\W)|(?!\w))")


def _is_defined_in(corpus: Corpus, word: str, selection: Passage) -> bool:
    rows = corpus.snapshot.rows_with(Field.DEFINES, word)
    return any(corpus.snapshot.file(row).path == selection.file.path for row in rows)


def _goes_with(note: Passage, commits: list[Passage]) -> bool:
    """The note was written with the change, or the commit's message refers to it."""
    name = note.file.path.rpartition("/")[2]
    number = re.match(r"(?:adr|rfc)?[-_]?0*(\d{1,4})[-_ ]\D", name, re.IGNORECASE)
    reference = re.escape(name) + (rf"|\b(?:ADR|RFC)[- #]?0*{number[1]}\b" if number else "")
    return any(
        re.search(reference, commit.text, re.IGNORECASE)
        or (
            note.file.path in (touched := commit.file.metadata.touched)
            and len(touched) <= MOST_FILES_OF_ONE_CHANGE
        )
        for commit in commits
    )
