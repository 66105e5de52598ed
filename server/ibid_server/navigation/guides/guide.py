"""What an overview or a tour is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ibid_server.corpus.passage import Passage
from ibid_server.types import Diagram, GuideKind


@dataclass(frozen=True)
class Entry:
    text: str
    """One line of Markdown. Front ends keep it as inert as a model's words."""
    passages: Sequence[Passage] = ()
    is_by_model: bool = False


@dataclass(frozen=True)
class Guide:
    kind: GuideKind
    sections: Mapping[str, Sequence[Entry]]
    """By title. The opening has none."""
    diagram: Diagram | None = None

    @property
    def passages(self) -> list[Passage]:
        entries = (entry for section in self.sections.values() for entry in section)
        return list(dict.fromkeys(passage for entry in entries for passage in entry.passages))
