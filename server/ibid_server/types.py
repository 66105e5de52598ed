"""What the engine takes and returns. Lines count from 1 and include both ends."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ibid_server.errors import Notice

SearchMode = Literal["fast", "thorough"]
IndexState = Literal["indexing", "embedding", "ready", "error"]
AskMode = Literal["quick", "deep"]
Grounds = Literal["program", "quotation", "judge"]
GuideKind = Literal["overview", "tour"]
Verdict = Literal["supported", "unverified", "contradicted", "none"]
ReferenceRole = Literal["definition", "call", "write", "use", "test", "template", "config", "doc"]
SHORT_HASH = 7
LONGEST_GIST = 240
IMPACT = "What breaks if I change this?"
FROM_THE_INDEX = "Read from the indexed lines, without a model."
"""The reason of each claim of an exact answer."""


@dataclass(frozen=True, kw_only=True)
class Span:
    path: str
    uri: str
    start_line: int
    end_line: int
    page: int | None = None
    """The page of a PDF, or the cell of a notebook, that holds the first line."""
    source: str | None = None
    """The extra or remote source whose folder `path` is relative to."""
    commit: str | None = None
    """The commit that this is the message of, or that a remote source was published at."""
    text_uri: str | None = None
    """Where the lines count in a text that no file holds: the `ibid:` URI that `ibid/text` serves."""
    author: str | None = None
    date: str | None = None
    """With `author`, that of the commit that this is the message of, as YYYY-MM-DD."""

    @property
    def is_commit(self) -> bool:
        return self.commit is not None and self.author is not None

    @property
    def at_commit(self) -> str:
        """The commit that a remote source's file is from."""
        return f"at {self.commit[:SHORT_HASH]}" if self.commit and not self.is_commit else ""

    @property
    def label(self) -> str:
        """For people: `pay.py:3-9`, `spec.pdf, page 4`, `commit 9ba124e` or `vault:plans.md:12`."""
        source = f"{self.source}:" if self.source else ""
        if self.commit and self.is_commit:
            return f"commit {source}{self.commit[:SHORT_HASH]}"
        if self.page:
            unit = "cell" if self.path.lower().endswith(".ipynb") else "page"
            return f"{source}{self.path}, {unit} {self.page}"
        lines = f"{self.start_line}-{self.end_line}" if self.end_line > self.start_line else self.start_line
        return f"{source}{self.path}:{lines}"


@dataclass(frozen=True, kw_only=True)
class Hit(Span):
    text: str
    score: float
    symbol: str | None = None


@dataclass(frozen=True)
class Tally:
    """The lines that hold a query which is one name or one quoted text."""

    name: str
    """With its filters, as `references` takes it."""
    total: int


@dataclass(frozen=True, kw_only=True)
class Found:
    hits: list[Hit]
    complete: bool
    """Whether every known change had reached the terms and symbols."""
    notices: list[str]
    problems: list[Notice] = field(default_factory=list)
    """The notices that have a code."""
    misses: list[str] = field(default_factory=list)
    """The notices that say what did not match, or what matches and is not shown."""
    tally: Tally | None = None


@dataclass(frozen=True, kw_only=True)
class Reference(Span):
    """One line that holds a name or a text."""

    text: str
    role: ReferenceRole
    column: int
    """Of the first match, in characters from 1."""

    @property
    def gist(self) -> str:
        """The line without its indentation. Of a long one, the part around the match."""
        if len(self.text) <= LONGEST_GIST:
            return self.text.strip()
        start = max(min(self.column - LONGEST_GIST // 3, len(self.text) - LONGEST_GIST), 0)
        end = start + LONGEST_GIST
        return "…" * (start > 0) + self.text[start:end].strip() + "…" * (end < len(self.text))


@dataclass(frozen=True, kw_only=True)
class References:
    references: list[Reference]
    """By role, then by path and line."""
    total: int
    """Those past the limit included."""
    complete: bool
    notices: list[str]


@dataclass(frozen=True, kw_only=True)
class Citation(Span):
    id: int
    quote: str
    anchor: str
    symbol: str | None = None
    retirement: str | None = None
    """Why a decision record no longer holds, such as `superseded by docs/adr/0007-queues.md`."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    text: str
    citations: list[int]
    verdict: Verdict
    reason: str | None = None
    grounds: Grounds | None = None
    """What a supported or a contradicted claim's verdict rests on."""


@dataclass(frozen=True, kw_only=True)
class Checked:
    claims: list[Claim]
    """Their texts concatenate to the whole text."""
    citations: list[Citation]


@dataclass(frozen=True, kw_only=True)
class DiagramNode(Span):
    id: int
    name: str
    anchor: str | None = None


@dataclass(frozen=True, kw_only=True)
class DiagramEdge:
    source: int
    target: int
    kind: Literal["call", "base", "mention", "use"]


@dataclass(frozen=True, kw_only=True)
class Diagram:
    """A part of the symbol graph. An edge names its nodes by their ids."""

    nodes: list[DiagramNode]
    edges: list[DiagramEdge]

    @property
    def uses(self) -> dict[str, list[str]]:
        """For each part of an overview, the names of those that it uses."""
        names, uses = {node.id: node.name for node in self.nodes}, dict[str, list[str]]()
        for edge in (edge for edge in self.edges if edge.kind == "use"):
            uses.setdefault(names[edge.source], []).append(names[edge.target])
        return uses


@dataclass(frozen=True, kw_only=True)
class Answer(Checked):
    kind: Literal["generated", "quoted", "abstained"]
    text: str
    sources: list[Citation]
    """What the model was given; in an abstention, the nearest passages."""
    notices: list[str]
    problems: list[Notice] = field(default_factory=list)
    """The notices that have a code."""
    trace_id: str
    cached: bool = False
    leading_claims: int = 0
    """0 in a new answer. In one that was kept, the quoted passages that stand before the model's claims."""
    diagram: Diagram | None = None
    guide: GuideKind | None = None
    """In a tour, each claim is a stop, and its first citation has the lines to show."""


@dataclass(frozen=True, kw_only=True)
class AnswerProgress:
    """One of `sources`, `delta` and `step` is set."""

    sources: list[Citation] | None = None
    filters: list[str] | None = None
    """The question's, as written. They come with `sources`."""
    delta: str | None = None
    step: str | None = None
    checked: Checked | None = None
    """The next claims of the streamed text, with their citations. It comes with an empty `delta`."""
    wait_seconds: float | None = None
    """The expected time to the first word. It comes with a `step`."""


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Selection:
    file: Path
    """Absolute, or relative to a workspace folder."""
    start_line: int
    end_line: int
    text: str | None = None
    """The editor's own text, which may be unsaved."""
    whole_lines: bool = False
    """Whether `text` is known to be whole lines, and not perhaps a part of the saved ones."""
    document: str | None = None
    """The editor's text of the whole file."""
    text_uri: str | None = None
    """Set, in place of `file`, when the selection is in the text of a document, commit or remote file."""


@dataclass(frozen=True)
class Question:
    text: str
    history: tuple[Turn, ...] = ()
    selection: Selection | None = None
    mode: AskMode = "quick"
    generate: bool = True
    filters: tuple[str, ...] = ()
    """Such as `kind:code` and `-path:tests/`, beside those in the text."""
    fresh: bool = False
    """Whether to pass over the answer cache."""
    explains: bool = False
    """Whether the answer explains the selected code, and so belongs in its hover."""
    model: str | None = None
    """The chat model for this question alone."""
    active_file: Path | None = None
    """The file that the user is looking at, as weak context."""
    why: bool = False
    """Whether to answer from the commits and notes behind the selection, whatever the wording."""
    conversation: str | None = None
    """The asker's name for the conversation, by which its traces can be deleted."""
    material: str = ""
    """A log, a diff or other text that the question is about. Nothing in it is a filter."""
    changes: str | None = None
    """A range to review, whatever the wording. It is empty for what is not committed."""


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Status:
    state: IndexState
    files: int
    chunks: int
    embedded: int
    skipped: list[Skipped]
    index_path: str
    notices: list[str]
    problems: list[Notice] = field(default_factory=list)
    """Of `error` and the notices, those that have a code."""
    error: str | None = None
    paused: bool = False
    remote_host: str | None = None
    """The team's Ollama, when questions go to another machine."""


@dataclass(frozen=True, kw_only=True)
class NoteLink(Span):
    """A note that names a symbol, or that a link leads to."""

    title: str
    status: str | None = None
    retirement: str | None = None
    """Why it no longer holds, such as `superseded by docs/adr/0007-queues.md`."""
    opening: str | None = None


@dataclass(frozen=True, kw_only=True)
class SymbolCard:
    """What the index knows about the symbol under the cursor."""

    name: str
    language: str
    signature: str
    doc: str
    definition: Span
    other_definitions: list[Span]
    callers: list[Span]
    notes: list[Span]
    explanation: str | None = None
    decisions: tuple[NoteLink, ...] = ()
    """The decision records that name it, those in force first."""
    code: str | None = None
    """Its first lines, when the cursor is in a note."""


@dataclass(frozen=True)
class Text:
    """What an `ibid:` URI names."""

    text: str
    language: str


@dataclass(frozen=True)
class Completion:
    text: str
    """What replaces the unfinished word."""
    kind: Literal["file", "folder", "symbol", "filter"]
    detail: str | None = None


@dataclass(frozen=True, kw_only=True)
class FoundSymbol(Span):
    name: str
    kind: str
    container: str
    """The enclosing symbols, joined by dots."""
    line: int
    """The line that holds the name."""
