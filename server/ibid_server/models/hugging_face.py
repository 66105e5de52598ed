"""Downloads a Hugging Face model, and imports it into Ollama."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, model_info
from tqdm.asyncio import tqdm

from ibid_server.errors import ModelError
from ibid_server.folders import cache_folder, data_folder
from ibid_server.models.api import Json, one_line
from ibid_server.models.catalogue import machine_memory
from ibid_server.models.chat_formats import CHATML, SMOLLM3, STOPS
from ibid_server.models.ollama_server import OllamaServer, full_name, imported_name
from ibid_server.models.progress import Progress
from ibid_server.record_folder import read_record, write_record

QUANTISATION = "q4_K_M"
# A smaller model loses too much by quantising, and is quick without it.
QUANTISE_ABOVE_BYTES = 1_000_000_000
# A CPU reads prompts faster at 8 bits than at 4, which it has to unpack, so 4 is only to save memory.
MOST_SHARE_OF_MEMORY = 0.25
_FILES = ["model*.safetensors", "*config.json", "*token*.json", "modules.json", "tokenizer.model"]
_SMOLLM2, _SMOLLM3 = "huggingfacetb/smollm2-", "huggingfacetb/smollm3-"


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    files: tuple[str, ...]
    total_bytes: int
    download_bytes: int
    """What the Hugging Face cache still lacks."""

    @property
    def bits(self) -> int:
        """Of each weight, if ibid converts the model. The repository's have 16."""
        if self.total_bytes <= QUANTISE_ABOVE_BYTES:
            return 16
        return 8 if self.total_bytes / 2 <= machine_memory() * MOST_SHARE_OF_MEMORY else 4

    def import_into(self, server: OllamaServer, progress: Progress) -> str:
        """Returns the model's name in Ollama. Files that arrived whole in an earlier attempt are kept."""
        if self.download_bytes == self.total_bytes:
            note_download(self.name)
        with _explained(self.name):
            paths = {file: self._download(file, progress) for file in self.files}
            if ibid_converts(self.name):
                digests = _upload_converted(server, paths, self.bits, progress)
            else:
                digests = {file: _upload(server, path, progress) for file, path in paths.items()}
            chat_format = _chat_format(self.name, paths)

        def report(done: int, total: int | None) -> None:
            progress("Quantising the model" if total else "Converting the model", done, total, bool(total))

        quantize = QUANTISATION if self.bits < 16 and not ibid_converts(self.name) else None
        server.create(imported_name(self.name), report, files=digests, quantize=quantize, **chat_format)
        return imported_name(self.name)

    def _download(self, file: str, progress: Progress) -> Path:
        class Reporter(tqdm):  # type: ignore[type-arg]
            def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
                super().__init__(total=total, initial=initial, disable=True)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                progress(f"Downloading {file}", int(self.n), int(self.total or 0) or None, True)

        return Path(hf_hub_download(self.name, file, tqdm_class=Reporter))


def find_repository(name: str) -> Repository:
    """Asks for the files' sizes, and downloads none."""
    # File by file, because a mirror may lack the listing that `snapshot_download` asks for.
    with _explained(name):
        names = [file.rfilename for file in model_info(name).siblings or ()]
        wanted = [file for file in names if any(fnmatchcase(file, pattern) for pattern in _FILES)]
        files = [hf_hub_download(name, file, dry_run=True) for file in wanted]
    if not any(file.filename.endswith(".safetensors") for file in files):
        raise ModelError(f"{name} has no safetensors weights for Ollama to import. Name another repository.")
    return Repository(
        name,
        files=tuple(file.filename for file in files),
        total_bytes=sum(file.file_size or 0 for file in files),
        download_bytes=sum(file.file_size or 0 for file in files if file.will_download),
    )


def ibid_converts(repo: str) -> bool:
    """Any other is left to Ollama."""
    return repo.lower().startswith((_SMOLLM2, _SMOLLM3))


def is_imported(server: OllamaServer, repo: str) -> bool:
    """A SmolLM2 that Ollama itself converted does not count, because it splits prompts wrongly."""
    if full_name(imported_name(repo)) not in server.model_names():
        return False
    info = server.request("POST", "/api/show", {"model": imported_name(repo)}).get("model_info") or {}
    return not (repo.lower().startswith(_SMOLLM2) and info.get("tokenizer.ggml.pre") == "default")


def _upload_converted(
    server: OllamaServer, paths: dict[str, Path], bits: int, progress: Progress
) -> dict[str, str]:
    from ibid_server.models.smollm_gguf import write_gguf

    # The system's temporary folder can be in memory, and too small.
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="import-", dir=cache_folder()) as folder:
        converted = Path(folder) / "model.gguf"
        write_gguf(paths, converted, progress, bits)
        return {converted.name: _upload(server, converted, progress)}


def _upload(server: OllamaServer, path: Path, progress: Progress) -> str:
    def blocks(label: str) -> Iterator[bytes]:
        size = path.stat().st_size
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                yield block
                progress(f"{label} {path.name}", file.tell(), size, True)

    checksum = hashlib.sha256()
    for block in blocks("Checking"):
        checksum.update(block)
    digest = f"sha256:{checksum.hexdigest()}"
    server.upload(digest, blocks("Copying"))
    return digest


def _chat_format(repo: str, paths: dict[str, Path]) -> Json:
    """Any other format is left to Ollama, which recognises the common ones."""
    if repo.lower().startswith(_SMOLLM3):
        return {"template": SMOLLM3.go, "parameters": {"stop": STOPS}}
    if (config := paths.get("tokenizer_config.json")) and b"<|im_start|>" in config.read_bytes():
        return {"template": CHATML.go, "parameters": {"stop": STOPS}}
    return {}


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the hub raises its own errors, its HTTP library's and the system's
        raise ModelError(
            f"{one_line(name)} cannot be fetched from Hugging Face: {one_line(error).rstrip('.')}. "
            "Check the name, the network and the disk, then run `ibid setup` again.",
            "not-set-up",
        ) from error


def downloads_file() -> Path:
    return data_folder() / "ibid-downloads.json"


def downloaded() -> list[str]:
    """The repositories that setup put in the Hugging Face cache, which other programs share."""
    match read_record(downloads_file()):
        case {"version": 1, "repositories": list(names)}:
            return [name for name in names if isinstance(name, str)]
    return []


def note_download(repository: str) -> None:
    # Without the record, `ibid disk` only leaves the download alone.
    with suppress(OSError):
        write_record(downloads_file(), {"version": 1, "repositories": sorted({*downloaded(), repository})})
