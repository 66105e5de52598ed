"""Reads single cells of Arrow's columns of text, without making a scalar of each."""

import pyarrow as pa


class Texts:
    def __init__(self, column: pa.StringArray) -> None:
        _, offsets, data = column.buffers()
        self._offsets = memoryview(offsets).cast("i")[column.offset :]
        self._data = memoryview(data or b"")

    def __getitem__(self, place: int) -> str:
        return str(self._data[self._offsets[place] : self._offsets[place + 1]], "utf-8")


class TextLists:
    def __init__(self, column: pa.ListArray, field: str = "") -> None:
        """`field` is the one to read in lists of records."""
        self._offsets = memoryview(column.offsets.to_numpy())
        self._texts = Texts(column.values.field(field) if field else column.values)

    def __getitem__(self, place: int) -> list[str]:
        return [self._texts[item] for item in range(self._offsets[place], self._offsets[place + 1])]
