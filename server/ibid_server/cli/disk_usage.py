"""What ibid keeps on disk, and its removal.

IBID_HOME can be a folder with other things in it, and the Hugging Face cache is every program's. So a path
is ibid's by the exact form of its name, and never by the folder that it lies in.
"""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ibid_indexer.store.pruning import index_folders, named, vector_files
from ibid_server.errors import IbidError
from ibid_server.folders import cache_folder, config_file, data_folder
from ibid_server.models.hugging_face import downloaded, downloads_file
from ibid_server.models.own_server import OwnOllama
from ibid_server.relay import sockets

_SMALL_MODELS = {
    "Xenova/all-MiniLM-L6-v2": {"onnx/model_quantized.onnx", "tokenizer.json"},
    "ibm-granite/granite-embedding-97m-multilingual-r2": {
        "model.safetensors",
        "config.json",
        "tokenizer.json",
    },
    "cross-encoder/ms-marco-MiniLM-L6-v2": {"model.safetensors", "config.json", "tokenizer.json"},
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": {"model.safetensors", "config.json", "tokenizer.json"},
}


@dataclass(frozen=True)
class Item:
    name: str
    description: str
    paths: list[Path]
    bytes: int
    spared: bool


def survey(spared: Iterable[str]) -> list[Item]:
    return [
        Item(name, description, paths, sum(map(_size, paths)), name in spared)
        for name, (description, paths) in _places().items()
    ]


def remove(items: list[Item]) -> None:
    for item in items:
        if item.name == "ollama":
            OwnOllama().stop()
        for path in item.paths:
            _remove(path)
    # IBID_HOME and the Hugging Face cache are the user's folders, however empty.
    own = [] if os.environ.get("IBID_HOME") else [cache_folder(), data_folder(), config_file().parent]
    emptied = {path.parent for item in items for path in item.paths}
    for folder in [*(f for f in emptied if f.parent in (cache_folder(), data_folder())), *own]:
        with suppress(OSError):
            folder.rmdir()


def _places() -> dict[str, tuple[str, list[Path]]]:
    cache, data = cache_folder(), data_folder()
    other = [
        *named(cache / "models", r"(reranker|granite|judge)-v\d+\.onnx"),
        *_unpacked_grammars(),
        *named(cache / "sockets", sockets.NAME.pattern),
        *named(cache / "speed", r"[0-9a-f]{16}\.json"),
        *named(data, r"setup\.lock"),
        *(folder for folder in named(cache, r"import-\w{8}") if _names_in(folder) == {"model.gguf"}),
    ]
    return {
        "indexes": ("Indexes, with their cached answers", index_folders(cache)),
        "vectors": ("The vector cache", vector_files(cache)),
        "traces": ("Traces of answers", named(data / "traces", r"[0-9a-f]{12}\.json")),
        "ollama": ("ibid's own Ollama and its models", OwnOllama().files()),
        "models": ("ibid's models in the Hugging Face cache", list(_downloaded_models())),
        "other": ("Converted models, unpacked grammars and measured speeds", other),
        "settings": (
            "Your settings and sources",
            named(config_file().parent, r"config\.toml|sources\.(json|lock|draft)"),
        ),
    }


def _unpacked_grammars() -> list[Path]:
    """Another program that uses them unpacks them again."""
    from semble_grammars.cache import cache_dir

    platforms = named(cache_dir(), r"(linux|macos|windows)-\w+")
    return [file for folder in platforms for file in named(folder, r"(lib)?tree.sitter.\w+\.(so|dylib|dll)")]


def _downloaded_models() -> Iterator[Path]:
    """A repository with a file that ibid never fetches is in use by another program."""
    from huggingface_hub.constants import HF_HUB_CACHE

    for name in dict.fromkeys([*_SMALL_MODELS, *downloaded()]):
        folder = Path(HF_HUB_CACHE, "models--" + re.sub(r"[/\\]", "--", name))
        files = {file for snapshot in folder.glob("snapshots/*") for file in _names_in(snapshot)}
        if folder.is_dir() and files <= _SMALL_MODELS.get(name, files):
            yield folder
    if downloaded():
        yield downloads_file()


def _names_in(folder: Path) -> set[str]:
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if not file.is_dir()}


def _size(path: Path) -> int:
    """Links are not followed."""
    try:
        if path.is_dir() and not path.is_symlink():
            return sum(map(_size, path.iterdir()))
        return path.lstat().st_size
    except OSError:
        return 0


def _remove(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise IbidError(
            f"{path} cannot be removed: {error.strerror}. Close the editors that run ibid, then try again."
        ) from error
