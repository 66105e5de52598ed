"""Writes an answer or a list of hits as Markdown that also reads well unrendered."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lsprotocol import types

from ibid_indexer.chunking import language_of
from ibid_server.engine import Engine, file_name, inert
from ibid_server.errors import IbidError
from ibid_server.lsp.pages import Pages
from ibid_server.lsp.positions import line_location
from ibid_server.markdown import fenced
from ibid_server.types import Answer, Citation, Claim, Found, Span

# Stands where a claim's links go while the model's words are made inert. It is a private-use character.
_SLOT = "\ue000"
# Only a word or a code span may start a line: anything else could begin a list, a quote or a heading.
_NEXT_CLAIM = re.compile(rf"(?<={_SLOT}) (?=[^\W\d_]|`[^`])")


@dataclass
class Page:
    engine: Engine
    pages: Pages
    _links: list[tuple[str, types.Location]] = field(default_factory=list)
    _copies: dict[str, str] = field(default_factory=dict)

    def of_answer(self, question: str, answer: Answer) -> tuple[Path, str]:
        if answer.kind == "generated" or answer.guide:
            cited = {number for claim in answer.claims[answer.leading_claims :] for number in claim.citations}
            body, heading = self._claims(answer), "## Sources"
            shown = [one for one in answer.citations if one.id in cited] or answer.citations or answer.sources
        elif answer.kind == "quoted":
            body, heading, shown = "These passages match the question best.", "", answer.citations
        else:
            body, heading, shown = inert.inline(answer.text), "## Nearest passages", answer.sources
        passages = [self._passage(one, one.quote, one.retirement or one.symbol) for one in shown]
        return self._written(question, answer.notices, [body, heading if shown else "", *passages])

    def of_hits(self, title: str, found: Found) -> tuple[Path, str]:
        passages = [self._passage(hit, hit.text, hit.symbol) for hit in found.hits]
        return self._written(title, found.notices, passages or ["Nothing matches."])

    def _written(self, title: str, notices: list[str], blocks: list[str]) -> tuple[Path, str]:
        asides = (f"> {inert.inline(notice)}" for notice in notices)
        links = "\n".join(f"[{number}]: {url}" for number, (url, _) in enumerate(self._links, 1))
        text = "\n\n".join(filter(None, [f"# {inert.inline(title)}", *asides, *blocks, links])) + "\n"
        return self.pages.write(file_name(title), text, [target for _, target in self._links]), text

    def _claims(self, answer: Answer) -> str:
        claims, citations = answer.claims[answer.leading_claims :], {one.id: one for one in answer.citations}
        marks = (self._marks(claim, citations) for claim in claims if claim.verdict != "none")
        text = "\n\n".join(block for block, _ in inert.blocks("".join(map(_with_slot, claims))))
        return re.sub(_SLOT, lambda _: next(marks), _a_claim_a_line(text))

    def _marks(self, claim: Claim, citations: dict[int, Citation]) -> str:
        links = [self._link(citations[number]) for number in claim.citations]
        reason = f": {inert.inline(claim.reason)}" if claim.reason else ""
        return " ".join(links if claim.verdict == "supported" else [*links, f"*({claim.verdict}{reason})*"])

    def _passage(self, span: Span, text: str, aside: str | None) -> str:
        language = "" if span.text_uri else language_of(span.path)
        asides = inert.inline(", ".join(filter(None, [span.at_commit, aside])))
        return f"{self._link(span)} {asides}".rstrip() + f"\n\n{fenced(text, language)}"

    def _link(self, span: Span) -> str:
        uri = self._copy_of(span) if span.text_uri else span.uri
        link = (f"{uri}#L{span.start_line}-L{span.end_line}", line_location(uri, span.start_line))
        if link not in self._links:
            self._links.append(link)
        label = re.sub(r"[\\`*<\[\]&]", r"\\\g<0>", " ".join(span.label.split()))
        return f"[{label}][{self._links.index(link) + 1}]"

    def _copy_of(self, span: Span) -> str:
        """Such an editor opens only files, so a text that no file holds is given one."""
        if (uri := str(span.text_uri)) not in self._copies:
            try:
                text = self.engine.text_of(uri).text
            except IbidError as error:
                text = f"{error}\n"
            name = PurePosixPath(span.path).name
            stem = re.sub(r"[^\w.-]", "_", name)[-80:].lstrip(".") or "text"
            suffix = ".diff" if span.is_commit else ".txt" if span.uri != uri else ""
            self._copies[uri] = self.pages.write(stem + suffix, text).as_uri()
        return self._copies[uri]


def _a_claim_a_line(text: str) -> str:
    """An editor that does not wrap would hide the verdicts. Markdown joins the lines again."""
    lines = text.split("\n")
    return "\n".join(line if line.lstrip().startswith("#") else _NEXT_CLAIM.sub("\n", line) for line in lines)


def _with_slot(claim: Claim) -> str:
    text = claim.text.replace(_SLOT, "")
    if claim.verdict == "none":
        return text
    words = text.rstrip()
    gap = "\n\n" if words.endswith(("```", "~~~")) else " "
    return words + gap + _SLOT + text[len(words) :]
