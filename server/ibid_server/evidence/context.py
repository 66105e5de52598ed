"""What comes with a question."""

from collections.abc import Mapping
from dataclasses import dataclass

from ibid_server.corpus.passage import Passage
from ibid_server.errors import Notice
from ibid_server.evidence.exact.facts import Fact
from ibid_server.types import Turn


@dataclass(frozen=True, kw_only=True)
class Context:
    selection: Passage | None = None
    subject: Passage | None = None
    """Without a selection, the lines whose history the question's words ask for."""
    blame: Mapping[str, float] | None = None
    """If the question is how those came to be: the path of each commit behind it, with its share."""
    active_file: int | None = None
    """The number of the file that the user is looking at."""
    history: tuple[Turn, ...] = ()
    history_is_private: bool = False
    """Whether an earlier answer may repeat text that must not be stored."""
    facts: tuple[Fact, ...] = ()
    """The whole answer, if git has given it."""
    is_deep: bool = False
    notices: tuple[Notice, ...] = ()
