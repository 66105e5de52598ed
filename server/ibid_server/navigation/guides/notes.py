"""The overview of a folder of notes: its topics, its hubs and what changed lately."""

from collections import Counter
from datetime import date

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.dates import file_days
from ibid_server.corpus.links import linked_file
from ibid_server.markdown import code_span, counted, joined
from ibid_server.navigation.guides import summaries
from ibid_server.navigation.guides.guide import Entry
from ibid_server.navigation.guides.manifests import READMES
from ibid_server.navigation.guides.parts import Part, divided
from ibid_server.navigation.starters import NOTES_READ

MOST_TOPICS, MOST_LISTED, MOST_EXAMPLES = 12, 5, 4
FIRST_NOTES = ("index.md", "index.rst", "Home.md", "home.md", "Index.md")


def about_notes(notes: Part) -> dict[str, list[Entry]]:
    corpus, files, days = notes.corpus, notes.corpus.snapshot.files, file_days(notes.corpus.snapshot)
    newest = sorted(notes.numbers, key=lambda number: (-days[number], files[number].path))
    linked = Counter(
        target
        for number in newest[:NOTES_READ]
        for target in {linked_file(corpus, files[number], link) for link in files[number].metadata.links}
        if target != number
    )
    hubs = sorted((n for n in newest if linked[n] > 1), key=lambda number: -linked[number])
    tags = Counter(tag for number in notes.numbers for tag in files[number].metadata.tags)
    tagged = [f"{code_span(tag)} ({count:,})" for tag, count in tags.most_common(MOST_TOPICS) if count > 1]
    parts = sorted(divided(notes, into_files=False), key=lambda part: not part.is_folder)
    rest = [code_span(part.path) for part in parts[MOST_TOPICS:]]
    # A copy stamps all its files with one day.
    recent = [number for number in newest[:MOST_LISTED] if days[number] > days[newest[-1]]]
    return {
        "Topics": [
            *(_topic(part, linked) for part in parts[:MOST_TOPICS]),
            *([Entry(f"Others: {joined(rest)}.")] if rest else []),
            *([Entry(f"Tags: {joined(tagged)}.")] if tagged else []),
        ],
        "Hubs": [_note(corpus, n, f" (linked from {linked[n]:,} notes)") for n in hubs[:MOST_LISTED]],
        "Changed lately": [_note(corpus, n, f" ({date.fromordinal(days[n])})") for n in recent],
    }


def _topic(part: Part, linked: Counter[int | None]) -> Entry:
    corpus, snapshot = part.corpus, part.corpus.snapshot
    if not part.is_folder:
        return _note(corpus, part.numbers[0])
    best = sorted(part.numbers, key=lambda n: (-linked[n], -snapshot.file_sizes[n]))[:MOST_EXAMPLES]
    names = joined([code_span(snapshot.files[number].path.rpartition("/")[2]) for number in best])
    which = ", such as" if len(best) < len(part.numbers) else ":"
    folders = [one for one in part.children() if one.is_folder][:MOST_TOPICS]
    inside = [f"{code_span(one.name + '/')} ({len(one.numbers):,})" for one in folders]
    label = f"**{code_span(part.path)}**"
    held = f"has {counted(len(part.numbers), 'note')}{which} {names}."
    held += f" It holds {joined(inside)}." if inside else ""
    cited = [summaries.first_line(corpus, number) for number in best]
    front = part.file(*FIRST_NOTES, *READMES, f"{part.name}.md")
    if front is not None and (said := summaries.of_file(corpus, front)):
        return Entry(f"{label}: {said.text.rstrip('.')}. It {held}", [*said.passages, *cited])
    return Entry(f"{label} {held}", cited)


def _note(corpus: Corpus, number: int, aside: str = "") -> Entry:
    title = f"**{code_span(corpus.snapshot.files[number].path)}**{aside}"
    if said := summaries.of_file(corpus, number):
        return Entry(f"{title}: {said.text}", said.passages)
    return Entry(title, [summaries.first_line(corpus, number)])
