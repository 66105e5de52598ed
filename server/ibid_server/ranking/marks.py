"""The scores of a few chunks, where all the others have none."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ibid_indexer.store.segment import Rows
from ibid_server.corpus.corpus import Scores


class Marks(NamedTuple):
    rows: Rows
    """In order, and each once."""
    scores: Scores

    @staticmethod
    def of(rows: Rows | Sequence[int], scores: ArrayLike) -> "Marks":
        """A row that comes twice keeps its best score."""
        distinct, places = np.unique(np.asarray(rows, np.intp), return_inverse=True)
        best = np.zeros(len(distinct), np.float32)
        np.maximum.at(best, places, np.asarray(scores, np.float32))
        return Marks(distinct, best)

    @staticmethod
    def strongest(several: Iterable["Marks"]) -> "Marks":
        if len(marked := [marks for marks in several if len(marks.rows)]) < 2:
            return marked[0] if marked else NO_MARKS
        return Marks.of(*map(np.concatenate, zip(*marked, strict=True)))

    def at(self, rows: Rows) -> Scores:
        if not len(self.rows):
            return np.zeros(len(rows), np.float32)
        places = self.rows.searchsorted(rows).clip(max=len(self.rows) - 1)
        return np.where(self.rows[places] == rows, self.scores[places], np.float32(0))


NO_MARKS = Marks.of([], 0)
