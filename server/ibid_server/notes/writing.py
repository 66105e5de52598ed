"""An answer as a note. docs/reference.md describes the format."""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ibid_server.corpus.corpus import SAVED_ANSWER_MARK
from ibid_server.markdown import code_span
from ibid_server.notes import inert
from ibid_server.notes.links import escaped_label, link_target, link_text
from ibid_server.types import Answer, Citation, Claim, Span

VERSION = 1
MOST_NAME_CHARS = 60
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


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
    for claim in (claim for claim in answer.claims if answer.kind == "generated" or claim.verdict != "none"):
        cited = [citation for citation in answer.citations if citation.id in claim.citations]
        body = _with_claim(body, claim, cited, [*map(marked_link, cited), *_verdict(claim)])
    parts = [f"{SAVED_ANSWER_MARK} {VERSION} -->", f"# {inert.inline(question)}", body.strip()]
    if answer.kind == "abstained":
        parts.append(f"*(no answer: {_aside(answer.text)})*")
    if answer.kind == "abstained" and answer.sources:
        parts.append("*(nearest passages)* " + " ".join(map(link, answer.sources)))
    parts += (f"*(notice: {_aside(notice)})*" for notice in answer.notices)
    return "\n\n".join(filter(None, parts)) + "\n"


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
