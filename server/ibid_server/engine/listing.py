"""Lists every line that holds a name or a text, and says what the list may lack."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ibid_indexer.store.segment import Mask
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import UsageError
from ibid_server.limits import checked_text
from ibid_server.markdown import code_span, counted, joined
from ibid_server.navigation.following import followed
from ibid_server.navigation.message_keys import is_distinctive, keys_of
from ibid_server.navigation.misses import LONGEST_WANTED, absence, file_rows, is_one_thing, shown_as_code
from ibid_server.navigation.nearest import other_spellings
from ibid_server.navigation.occurrences import Occurrence, Wanted, occurrences
from ibid_server.navigation.references import listed
from ibid_server.query.filters import parse_filters, split_filters
from ibid_server.ranking.search import View
from ibid_server.types import References

MOST_NAMED = 4
_WITHOUT_LINES = ("binary", "empty")


def references(
    workspace: Workspace, name: str, filters: Sequence[str], follow: bool, limit: int | None
) -> References:
    wanted, written = _read(name)
    parsed = parse_filters([*filters, *written])
    view = workspace.view(wanted.text, parsed)
    corpus, files = view.corpus, file_rows(view.corpus, view.corpus.snapshot.live)
    asks_for_commits = any((one.key, one.value, one.negated) == ("kind", "commit", False) for one in parsed)
    searched = view.searched if asks_for_commits else file_rows(corpus, view.searched)
    if follow:
        found = followed(corpus, wanted, searched, lambda _: files | searched)
    else:
        found = occurrences(corpus, wanted, searched)
    if not found:
        said = [absence(corpus, wanted, searched, bool(parsed))]
    else:
        said = list(_followed(wanted, found) if follow else _to_follow(view, wanted, found, searched))
    if limit and len(found) > limit:
        said.append(f"Shown: {limit:,} of {len(found):,} lines. Raise the limit, or add a filter.")
    said += _unsearched(workspace, view)
    return References(
        references=listed(corpus, found, limit), total=len(found), complete=view.complete, notices=said
    )


def _read(name: str) -> tuple[Wanted, tuple[str, ...]]:
    """Filters may follow a name or a quoted text. In any other text they are a part of it."""
    text = checked_text(name, "name")
    if len(text) > LONGEST_WANTED:
        raise UsageError(f"The text is over {LONGEST_WANTED:,} characters long. Give a part of it.")
    if "\n" in text or "\r" in text:
        raise UsageError("The text has several lines, and a reference is one. Give one of them.")
    rest, filters = split_filters(text)
    return (Wanted.of(rest), filters) if is_one_thing(rest) else (Wanted.of(text), ())


def _followed(wanted: Wanted, found: Sequence[Occurrence]) -> Iterator[str]:
    forms = Counter(one.found[0] for one in found)
    if others := [shown_as_code(form) for form, _ in forms.most_common() if form != wanted.text]:
        yield f"Followed to {joined(others, MOST_NAMED)}."


def _to_follow(view: View, wanted: Wanted, found: Sequence[Occurrence], searched: Mask) -> Iterator[str]:
    if not wanted.is_name:
        forms = [key.text for key in keys_of(view.corpus, found) if wanted.text not in key.text]
    else:
        forms = other_spellings(view.corpus, wanted, searched) if is_distinctive(wanted.text) else []
    if forms:
        yield f"`--follow` adds {joined(list(map(shown_as_code, forms)), MOST_NAMED)}."


def _unsearched(workspace: Workspace, view: View) -> Iterator[str]:
    """Vectors play no part here, so the notices about them are left out."""
    yield from (notice.text for notice in view.notices if not notice.text.startswith("Search by meaning"))
    if remotes := [code_span(source.name) for source in workspace.sources if source.remote]:
        yield f"Of {joined(remotes)}, only the best-matching files were searched."
    reasons = Counter(reason for one in workspace.folders.values() for reason in one.index.skipped.values())
    if unread := sum(count for reason, count in reasons.items() if not reason.startswith(_WITHOUT_LINES)):
        yield f"{counted(unread, 'skipped file')} not searched; `ibid status` says why."
