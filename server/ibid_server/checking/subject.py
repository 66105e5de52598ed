"""The symbol that a sentence is about."""

from dataclasses import dataclass

from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.checking.region_finder import Defined
from ibid_server.checking.regions import Region
from ibid_server.checking.statement import Token


@dataclass(frozen=True)
class Subject:
    word: Token
    """As the sentence has it: the name, or a word such as "it"."""
    name: Token
    definitions: tuple[Defined, ...]

    @property
    def is_named(self) -> bool:
        return self.word == self.name

    @property
    def is_function(self) -> bool:
        return bool(self.definitions) and all(d.definition.kind in FUNCTION_KINDS for d in self.definitions)

    def defined_at(self, region: Region) -> Defined | None:
        """Its definition, when the region is that or a part of that."""
        for defined in self.definitions:
            body = defined.body
            if body.source is region.source and body.start <= region.start and region.end <= body.end:
                return defined
        return None
