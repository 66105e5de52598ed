"""Turns passages into citations."""

from ibid_server.anchors.making import make_anchor
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import retirement
from ibid_server.corpus.passage import Passage
from ibid_server.types import Citation


class Citations:
    """Numbers passages from 1, and gives the same lines the same number."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._made: dict[Passage, Citation] = {}

    def cite(self, passage: Passage) -> Citation:
        if passage not in self._made:
            self._made[passage] = Citation(
                **vars(passage.span),
                id=len(self._made) + 1,
                quote=passage.text,
                anchor=make_anchor(
                    self._corpus.snapshot,
                    passage.file.root,
                    passage.file.path,
                    passage.start_line,
                    passage.lines,
                ),
                symbol=passage.symbol,
                retirement=retirement(self._corpus, passage.file),
            )
        return self._made[passage]

    def passages(self) -> list[Passage]:
        return list(self._made)

    def all(self) -> list[Citation]:
        return list(self._made.values())
