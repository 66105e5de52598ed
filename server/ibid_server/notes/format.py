"""An answer as a note, and a note's prose without what ibid added to it. docs/reference.md has the format."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ibid_indexer.chunking.saved_answers import NOTE_MARK, REMARK
from ibid_server.errors import IbidError
from ibid_server.markdown import code_span
from ibid_server.notes import inert
from ibid_server.notes.links import escaped_label, find_links, link_target, link_text
from ibid_server.types import Answer, Citation, Claim, Span

VERSION = 1
MOST_NAME_CHARS = 60
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
_CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:(?!\n[ \t]*\n).)+?(?<!`)(?P=ticks)(?!`)"
_HEADER = re.compile(r"\s*<!-- ibid note ([0-9]{1,6}) -->\s*(?:# ([^\r\n]*))?")
_STOP = re.compile(r"^\*\*(Stop \d+)\.\*\*", re.MULTILINE)
_OF_AN_OVERVIEW = re.compile(r"^`.+` has [\d,]+ (?:files? of code|notes?)\b", re.MULTILINE)
_ADDITIONS = re.compile(
    rf"(?s:~~~.*?~~~|{_CODE_SPAN})|(?P<escape>\\)[!-/:-@\[-`{{-~]"
    rf"|(?P<mark> ?(?P<stars>\*\*?){REMARK}(?P=stars))"
)


def note_text(question: str, answer: Answer, note_file: Path, stale: Mapping[int, str] | None = None) -> str:
    """`stale` gives the state of each citation, by id, that has changed or gone since the answer."""
    folder = note_file.absolute().parent

    def link(citation: Citation) -> str:
        file, note = file_of(citation), folder / note_file.name
        # Both paths must be spelled alike, whichever of them goes through a symbolic link.
        if file and not folder.is_relative_to(file.parents[citation.path.count("/")]):
            file, note = file.resolve(), folder.resolve() / "_"
        target = link_target(file, citation, note)
        return link_text(escaped_label(citation.label), target, citation.anchor)

    def marked_link(citation: Citation) -> str:
        state = (stale or {}).get(citation.id)
        return link(citation) + (f" *({state} since the answer)*" if state else "")

    body = ""
    # Only a model's words are kept where they claim nothing: ibid's own would be checked with the note.
    keeps_all = answer.kind == "generated" or answer.guide
    for claim in (claim for claim in answer.claims if keeps_all or claim.verdict != "none"):
        cited = [citation for citation in answer.citations if citation.id in claim.citations]
        body = _with_claim(body, claim, cited, [*map(marked_link, cited), *_verdict(claim)])
    parts = [f"{NOTE_MARK} {VERSION} -->", f"# {inert.inline(question)}", body.strip()]
    if answer.kind == "abstained":
        parts.append(f"*(no answer: {_aside(answer.text)})*")
    if answer.kind == "abstained" and answer.sources:
        parts.append("*(nearest passages)* " + " ".join(map(link, answer.sources)))
    parts += (f"*(notice: {_aside(notice)})*" for notice in answer.notices)
    return "\n\n".join(filter(None, parts)) + "\n"


def stop_at(note: str, offset: int) -> str:
    """Such as "Stop 3", in a saved tour."""
    return "".join(_STOP.findall(note, 0, offset)[-1:])


def file_name(question: str) -> str:
    slug = "-".join(re.findall(r"[^\W_]+", question.lower()))
    if len(slug) > MOST_NAME_CHARS:
        slug = slug[: MOST_NAME_CHARS + 1].rsplit("-", 1)[0][:MOST_NAME_CHARS]
    return f"{slug}.md" if slug and not _RESERVED_ON_WINDOWS.fullmatch(slug) else "answer.md"


def file_of(place: Span) -> Path | None:
    """None for a commit or a remote source's file."""
    if (parts := urlsplit(place.uri)).scheme != "file":
        return None
    return Path(url2pathname(f"//{parts.netloc}{parts.path}" if parts.netloc else parts.path))


def _with_claim(body: str, claim: Claim, cited: list[Citation], marks: list[str]) -> str:
    blocks = inert.blocks(claim.text)
    # A quoted passage begins with its place, which the link says too and keeps true.
    if len(blocks) > 1 and blocks[0][0].startswith(tuple(code_span(citation.label) for citation in cited)):
        blocks = blocks[1:]
    if not blocks:
        return body.rstrip() + _gap(claim.text) if "\n" in claim.text else body
    if blocks[0][1]:
        body = body.rstrip() + "\n\n"
    elif not body.rstrip(" ").endswith("\n") and (space := re.match(r"\s*\n\s*", claim.text)):
        body = body.rstrip() + _gap(space[0])
    text, ends_in_code = "\n\n".join(block for block, _ in blocks), blocks[-1][1]
    text += ("\n\n" if ends_in_code else " ") + " ".join(marks) if marks else ""
    return body + text + ("\n\n" if ends_in_code else _gap(claim.text[len(claim.text.rstrip()) :]))


def _gap(space: str) -> str:
    return "\n" * min(space.count("\n"), 2) + inert.margin(space) if "\n" in space else " "


def _verdict(claim: Claim) -> list[str]:
    if claim.verdict in ("supported", "none"):
        return []
    stars = "**" if claim.verdict == "contradicted" else "*"
    reason = f": {_aside(claim.reason)}" if claim.reason else ""
    return [f"{stars}({claim.verdict}{reason}){stars}"]


def _aside(text: str) -> str:
    return inert.inline(text).replace(")*", ") *")


class Prose:
    """Only the claims of a note's author are checked."""

    def __init__(self, whole: str) -> None:
        header = _HEADER.match(whole)
        if header and int(header[1]) > VERSION:
            raise IbidError(f"The note has version {header[1]}, and this ibid reads {VERSION}. Upgrade ibid.")
        self.question = (header[2] or "") if header else ""
        self.is_guide = bool(header and (_STOP.search(whole) or _OF_AN_OVERVIEW.search(whole)))
        self._whole = whole
        self._starts: list[int] = []
        self._origins: list[int] = []
        self.text, origin = "", 0
        for start, stop in [*sorted(_cuts(whole, header)), (len(whole), len(whole))]:
            if start > origin:
                self._starts.append(len(self.text))
                self._origins.append(origin)
                self.text += whole[origin:start].replace("\r", "\n").replace("\xa0", " ")
            origin = max(origin, stop)

    def restored(self, claims: Sequence[Claim]) -> list[Claim]:
        """The claims of `text`, widened so that they concatenate to the whole note."""
        restored, offset, start = [], 0, 0
        for claim in claims:
            offset += len(claim.text)
            restored.append(replace(claim, text=self._whole[start : self.origin(offset)]))
            start = self.origin(offset)
        return restored or [Claim(text=self._whole, citations=[], verdict="none")][: bool(self._whole)]

    def line_around(self, offset: int) -> str:
        """The line of the whole note that holds a character of `text`."""
        at = self.origin(offset)
        return self._whole[self._whole.rfind("\n", 0, at) + 1 :].partition("\n")[0]

    def origin(self, offset: int) -> int:
        """Where a character of `text` stands in the whole note."""
        if offset >= len(self.text):
            return len(self._whole)
        piece = bisect_right(self._starts, offset) - 1
        return self._origins[piece] + offset - self._starts[piece]


def _cuts(whole: str, header: re.Match[str] | None) -> list[tuple[int, int]]:
    cuts = [header.span()] if header else []
    cuts += (end.span() for end in re.finditer(r"\r(?=\n)", whole))
    for link in (link for link in find_links(whole) if link.anchor):
        if link.names_its_place or link.is_definition:
            cuts.append((link.start - (whole[link.start - 1 : link.start] == " "), link.stop))
        else:
            cuts += [(link.start, link.start + 1), (link.start + 1 + len(link.label), link.stop)]
    additions = _ADDITIONS.finditer(whole) if header else ()
    return cuts + [found.span(kind) for found in additions for kind in ("mark", "escape") if found[kind]]
