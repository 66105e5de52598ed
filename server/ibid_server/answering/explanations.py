"""The model's explanations of symbols, kept by the hash of their code so that none outlives it."""

from collections.abc import Sequence
from pathlib import Path

from ibid_indexer.rows import digest
from ibid_server.record_folder import RecordFolder

FOLDER = "explanations-v1"
MOST_KEPT = 1000


class Explanations:
    def __init__(self, index_folder: Path) -> None:
        self._records = RecordFolder(index_folder / FOLDER, MOST_KEPT)

    def get(self, code: Sequence[str]) -> str | None:
        return (self._records.get(_name(code)) or {}).get("text")

    def put(self, code: Sequence[str], explanation: str) -> None:
        self._records.put(_name(code), {"text": explanation})


def _name(code: Sequence[str]) -> str:
    return digest("\n".join(code).strip()).hex()
