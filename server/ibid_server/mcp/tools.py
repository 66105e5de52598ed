"""The tools. Their docstrings and their arguments' descriptions are all that an agent knows of them."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from ibid_server.errors import UsageError
from ibid_server.mcp import results
from ibid_server.relay.client import borrow_engine
from ibid_server.relay.host import Host
from ibid_server.types import AnswerProgress, Question, Selection

if TYPE_CHECKING:
    from ibid_server.engine import Engine

DEFAULT_HITS = 8
DEFAULT_LINES = 100
RELATED_LINES = 40
Limit = Annotated[int, Field(ge=1, le=50, description="The most passages to return.")]
Filters = Annotated[
    tuple[str, ...],
    Field(
        description="Such as `lang:python`, `path:src/api/`, `kind:code` (or test, note, document, commit), "
        "`source:NAME`, `tag:NAME`, `author:NAME`, `since:2w` and `until:2025-03`. A leading `-` excludes."
    ),
]


class Tools:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._starting: asyncio.Task[Engine] | None = None
        self._loading: asyncio.Task[Engine] | None = None
        self.relay = Host()

    def start(self) -> None:
        """Finding or loading an engine takes a while, so it begins beside the first messages."""
        self._starting = asyncio.create_task(self._engine())
        # The first call meets the same failure, and reports it.
        self._starting.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def search(
        self,
        query: Annotated[
            str, Field(description="A question, a few words, a symbol's name or an error message.")
        ],
        limit: Limit = DEFAULT_HITS,
        filters: Filters = (),
    ) -> results.Hits:
        """Find the passages of this workspace's code, notes, documents and commits that best match a query,
        by words, symbols and meaning. Use it to learn where or how something is done when you do not know
        the exact text to grep for. Returns whole lines with their paths and line numbers, the best
        first. `notices` names what matched nothing, and counts the matches that are not shown."""
        engine = await self._engine()
        return results.hits(await asyncio.to_thread(engine.search, query, limit, "fast", filters))

    async def references(
        self,
        name: Annotated[
            str,
            Field(description="A name, matched as a whole word, or a text with spaces or in double quotes."),
        ],
        follow: Annotated[
            bool,
            Field(
                description="Add other spellings (`DisableHTTP2`, `disable_http2`), a field's column, and a "
                "message's translation key with the code that uses it."
            ),
        ] = False,
        limit: Annotated[int, Field(ge=1, description="The most lines to return.")] = DEFAULT_LINES,
        filters: Filters = (),
    ) -> results.Lines:
        """List every line that holds a name or an exact text, as `grep -nw` would, with the `total`. Each
        has a role, in this order: definition, call, write, use, test, template, config, doc. Case matters.
        If nothing matches, it gives the nearest real name."""
        engine = await self._engine()
        return results.lines(await asyncio.to_thread(engine.references, name, filters, follow, limit))

    async def ask(
        self,
        question: Annotated[str, Field(description="One question that stands on its own.")],
        context: Context,
        deep: Annotated[bool, Field(description="Read more, and follow calls. Slower.")] = False,
        generate: Annotated[
            bool, Field(description="False returns the evidence at once, and asks no model.")
        ] = True,
        filters: Filters = (),
    ) -> results.Reply:
        """Answer a question about this workspace with a small local model. Each claim of the answer has a
        verdict and the ids of the citations behind it; rely only on `supported` ones. It abstains when the
        workspace holds no answer. `sources` has the rest of the evidence. The model can take a minute; with
        `generate` false you get the deciding lines at once, in far less text than their files."""
        asked = Question(question, mode="deep" if deep else "quick", generate=generate, filters=filters)
        return await _answer(await self._engine(), asked, context)

    async def why(
        self,
        target: Annotated[
            str,
            Field(
                description="Lines, a file, a symbol or a commit: `pay.py:12-20`, `Cart.total`, `9ba124e`."
            ),
        ],
        context: Context,
        question: Annotated[str, Field(description="What you want to know of it, if not just why.")] = "",
        generate: Annotated[
            bool, Field(description="True also has a small local model answer. Slow.")
        ] = False,
    ) -> results.Reply:
        """Find the commits and notes that explain why some code is as it is. It follows the lines back
        through moves and reformatting, so use it in place of `git blame` and `git log -L`."""
        engine = await self._engine()
        asked = await asyncio.to_thread(engine.why_question, target, question)
        return await _answer(engine, replace(asked, generate=generate), context)

    async def impact(
        self,
        target: Annotated[str, Field(description="A symbol, a file or lines: `Cart.total`, `pay.py:12`.")],
    ) -> results.Report:
        """List what may break if some code changes: its users by distance, its overrides, the tests that
        reach it, the files that usually change with it and the notes that cite it. Use it before an edit."""
        engine = await self._engine()
        return results.report(await engine.ask(await asyncio.to_thread(engine.impact_question, target)))

    async def changes(
        self,
        since: Annotated[
            str, Field(description="A branch, a tag, `A..B` or a day. Default: what is not committed.")
        ] = "",
    ) -> results.Report:
        """Review a change: the symbols added, changed and removed, their users and tests, and the lines of
        docs and notes that it makes untrue. Use it after your edits, to see what else needs one."""
        engine = await self._engine()
        return results.report(await engine.ask(await asyncio.to_thread(engine.changes_question, since)))

    async def check(
        self,
        text: Annotated[str, Field(description="Prose or Markdown, with names from the code in backticks.")],
        question: Annotated[str, Field(description="The question that the text answers, if any.")] = "",
    ) -> results.Verdicts:
        """Verify statements about this workspace, such as your own summary, before you rely on them or pass
        them on. Each sentence gets a verdict and the lines behind it: `supported`, `contradicted` (see
        `reason`), or `unverified`, which means that the lines do not show it, not that it is false.
        `grounds` says what a verdict rests on: the `program`, a `quotation`, or a small `judge` model. Most
        true paraphrases stay unverified, so write one concrete fact a sentence, in the code's own names."""
        return results.verdicts(await asyncio.to_thread((await self._engine()).check, text, question))

    async def related(
        self,
        path: Annotated[str, Field(description="A file, relative to the workspace or absolute.")],
        startLine: Annotated[int, Field(ge=1, description="The first line, counted from 1.")] = 1,
        endLine: Annotated[
            int | None, Field(ge=1, description=f"The last line. Default: {RELATED_LINES} lines on.")
        ] = None,
        limit: Limit = DEFAULT_HITS,
    ) -> results.Hits:
        """Find the passages that go with some lines of a file: those that share their names and strings, such
        as a field's migration, form and tests, and then similar code. Use it before a change, to see what
        else may have to change."""
        engine, (start, end) = await self._engine(), sorted([startLine, endLine or startLine + RELATED_LINES])
        try:
            lines = Selection(self._root / path, start, end)
            return results.hits(await asyncio.to_thread(engine.navigator.related, lines, limit))
        except UsageError as error:  # Its words are about an editor's selection.
            raise UsageError(
                f"{path} has no indexed text in lines {start}-{end}. Give a file and lines as `search` does."
            ) from error

    async def map(
        self, path: Annotated[str, Field(description="A folder. Default: the whole workspace.")] = ""
    ) -> results.Report:
        """Get an overview of this workspace or of a folder, at once: what it is for, its entry points, its
        main parts and which uses which, its main types, and how to build and test it. Use it first."""
        engine = await self._engine()
        return results.overview(await engine.ask(await asyncio.to_thread(engine.overview_question, path)))

    async def read(
        self,
        textUri: Annotated[str, Field(description="A passage's `textUri`.")],
        startLine: Annotated[int, Field(ge=1, description="The first line, counted from 1.")] = 1,
        endLine: Annotated[
            int | None, Field(ge=1, description="The last line. Default: all that fit.")
        ] = None,
    ) -> results.Excerpt:
        """Read a text that no file holds: a commit's message and diff, a PDF's or a Word file's text, or a
        remote source's file. If `endLine` is less than `totalLines`, there is more."""
        text = await asyncio.to_thread((await self._engine()).text_of, textUri)
        return results.excerpt(text.text, *sorted([startLine, endLine or sys.maxsize]))

    async def _engine(self) -> "Engine":
        """A running server's, which saves a second copy of the index, until one of its own is needed."""
        loop = asyncio.get_running_loop()

        def open_own() -> "Engine":
            return asyncio.run_coroutine_threadsafe(self._own_engine(), loop).result()

        borrowed = None if self._loading else await asyncio.to_thread(borrow_engine, self._root, {}, open_own)
        return borrowed or await self._own_engine()

    async def _own_engine(self) -> "Engine":
        self._loading = self._loading or asyncio.create_task(self._load_and_offer())
        engine = await asyncio.shield(self._loading)
        # An agent asks about a file in the instant after it writes it, which can be before the watcher knows.
        engine.rescan()
        await engine.started()
        return engine

    async def _load_and_offer(self) -> "Engine":
        # Every thread of the loop's own pool may be waiting for this, in `open_own`.
        engine = await asyncio.wrap_future(ThreadPoolExecutor(1).submit(self._load))
        await self.relay.offer(engine)
        return engine

    def _load(self) -> "Engine":
        from ibid_server.engine import Engine

        engine = Engine([self._root], on_change=lambda: None)
        engine.status()
        return engine


async def _answer(engine: "Engine", question: Question, context: Context) -> results.Reply:
    steps: list[asyncio.Task[None]] = []

    def report(progress: AnswerProgress) -> None:
        # Progress also keeps a client from timing the call out.
        if message := progress.step or (progress.checked and "Writing"):
            steps.append(asyncio.create_task(context.report_progress(len(steps) + 1, message=message)))

    answer = await engine.ask(question, report)
    await asyncio.gather(*steps)
    return results.reply(answer)
