"""The inverted index of one segment: which rows hold each term, and how often."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

COUNT_BITS = 8
_MOST_COUNTED = (1 << COUNT_BITS) - 1
Ids = NDArray[np.uint64]
Entries = NDArray[np.uint32]


class Postings(NamedTuple):
    terms: Ids
    """In order."""
    starts: NDArray[np.intp]
    """Where each term's entries start, and last where they all end."""
    entries: Entries
    """Each is a row above the bits of its count."""

    @classmethod
    def of(cls, terms: pa.ChunkedArray) -> "Postings":
        """From each row's term ids, with repeats."""
        coded = pc.list_flatten(terms).combine_chunks().dictionary_encode()
        ids, places = np.unique(coded.dictionary.to_numpy(), return_inverse=True)
        pairs = (places.astype(np.uint64) << 32)[coded.indices.to_numpy()]
        rows = np.arange(len(terms), dtype=np.uint32) << COUNT_BITS
        pairs |= np.repeat(rows, pc.list_value_length(terms).to_numpy())
        distinct, counts = np.unique(pairs, return_counts=True)
        return cls._unpacked(ids, distinct | np.minimum(counts, _MOST_COUNTED).astype(np.uint8))

    @classmethod
    def joined(cls, pieces: Sequence[tuple["Postings", NDArray[np.bool_]]]) -> "Postings":
        """The marked rows of each, numbered anew."""
        ids, places = np.unique(np.concatenate([one.terms for one, _ in pieces]), return_inverse=True)
        packed, start = [], 0
        for one, kept in pieces:
            own, places = np.split(places, [len(one.terms)])
            packed.append(one._packed(own, kept, start))
            start += int(kept.sum())
        everything = np.concatenate(packed)
        everything.sort()
        return cls._unpacked(ids, everything)

    def between(self, bounds: Ids) -> Entries:
        """The entries of the terms with an id from the first bound up to the second."""
        first, last = self.terms.searchsorted(bounds).tolist()
        entries = self.entries[self.starts[first] : self.starts[last]]
        return np.sort(entries) if last - first > 1 else entries

    def _packed(self, places: NDArray[np.intp], kept: NDArray[np.bool_], start: int) -> Ids:
        """Each entry below the place of its term, with the kept rows counted from `start`."""
        packed: Ids = np.repeat(places.astype(np.uint64) << 32, np.diff(self.starts))
        if kept.all():
            packed |= self.entries + np.uint32(start << COUNT_BITS)
            return packed
        rows, numbers = self.entries >> COUNT_BITS, (np.cumsum(kept) + start - 1).astype(np.uint32)
        packed |= numbers[rows] << COUNT_BITS | self.entries & _MOST_COUNTED
        return np.compress(kept[rows], packed)

    @classmethod
    def _unpacked(cls, ids: Ids, packed: Ids) -> "Postings":
        starts = packed.searchsorted(np.arange(len(ids) + 1, dtype=np.uint64) << 32)
        used = np.flatnonzero(np.diff(starts))
        return cls(ids[used], np.append(starts[used], len(packed)), packed.astype(np.uint32))
