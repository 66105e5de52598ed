"""An overview or a tour as claims."""

import textwrap
from collections.abc import Iterator

from ibid_server.anchors.citations import Citations
from ibid_server.answering.quoting import remark
from ibid_server.markdown import fenced
from ibid_server.navigation.guides.guide import Entry, Guide
from ibid_server.types import FROM_THE_INDEX, Claim

BY_MODEL = "A model wrote this from the file's outline."


def guided(guide: Guide, citations: Citations) -> Iterator[Claim]:
    for title, entries in guide.sections.items():
        if title and entries:
            yield remark(f"## {title}\n\n")
        for number, entry in enumerate(entries, 1):
            if guide.kind == "tour":
                lines = entry.passages[0]
                code = fenced(textwrap.dedent(lines.text), lines.file.language)
                text = f"**Stop {number}.** {entry.text}\n{code}\n\n"
            else:
                text = f"{'- ' * bool(title)}{entry.text}\n" + "\n" * (not title or number == len(entries))
            yield _claim(text, entry, citations)


def _claim(text: str, entry: Entry, citations: Citations) -> Claim:
    cited = list(dict.fromkeys(citations.cite(passage).id for passage in entry.passages))
    if entry.is_by_model:
        return Claim(text=text, citations=cited, verdict="unverified", reason=BY_MODEL)
    if not cited:
        return remark(text)
    return Claim(text=text, citations=cited, verdict="supported", reason=FROM_THE_INDEX, grounds="program")
