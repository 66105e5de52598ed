"""Keeps a folder open for each root and extra source, under the current settings."""

import contextlib
import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ibid_indexer.embedding import Embedder
from ibid_server.config import Settings, load_settings
from ibid_server.engine.folder import Folder
from ibid_server.errors import ConfigError, IbidError, Notice
from ibid_server.models.in_process import IN_PROCESS
from ibid_server.sources import Source, sources_for

NO_FOLDER = Notice("No folder is open. Open the folder that you want to ask about.", "no-folder")
_EMBEDDER_SETTINGS = (
    "embedder",
    "ollama_host",
    "ollama_token_file",
    "ollama_ca_file",
    "openai_url",
    "allow_remote_model",
)


class OpenFolders:
    def __init__(
        self, roots: Sequence[Path], flags: Mapping[str, Any], on_change: Callable[[], None] | None
    ) -> None:
        """With `on_change`, the folders are watched."""
        self.roots = list(roots)
        self.editor_settings: Mapping[str, Any] = {}
        self.settings = Settings()
        """Those of the first folder: one model and one embedder serve them all."""
        self.embedder: Embedder | None = None
        self.folders: dict[Path, Folder] = {}
        self.sources: list[Source] = []
        self.package_places: list[Path] = []
        """The environments and caches outside the workspace that the user has allowed."""
        self.paused = False
        self.errors: list[Notice] = []
        """Why a root is not open."""
        self.source_faults: list[Notice] = []
        self._flags, self._on_change = flags, on_change
        self._opened_with: dict[Path, object] = {}
        self._embedder_settings: object = None
        self._lock = threading.Lock()

    def refresh(self) -> None:
        """Read the settings again, and open, reopen or close folders to match."""
        with self._lock:
            before = (self.folders, self.errors, self.source_faults, self.settings)
            folders, self.errors, self.source_faults = self._open_all()
            closing = [folder for folder in self.folders.values() if folder not in folders.values()]
            self.folders = folders
            changed = before != (self.folders, self.errors, self.source_faults, self.settings)
        for folder in closing:
            folder.close()
        if changed and self._on_change:
            self._on_change()

    def require_folders(self) -> list[Folder]:
        self.refresh()
        if not (folders := list(self.folders.values())):
            raise self.errors[0].as_error()
        return folders

    def pause(self, paused: bool) -> None:
        with self._lock:
            self.paused = paused
            for folder in self.folders.values():
                folder.pause(paused)

    def locate(self, file: Path) -> tuple[Path, str] | None:
        """The innermost folder that holds a file, and the file's path in it."""
        roots = sorted(self.folders, key=lambda root: -len(root.parts))
        if not file.is_absolute():
            return next(((root, file.as_posix()) for root in roots if (root / file).is_file()), None)
        # The editor's own spelling comes first; links are resolved only when that finds no folder.
        for spelled in (Path.absolute, Path.resolve):
            for root in roots:
                if spelled(file).is_relative_to(spelled(root)):
                    return root, spelled(file).relative_to(spelled(root)).as_posix()
        return None

    def source_name(self, root: Path) -> str:
        """Empty for a workspace folder."""
        attached = (source.name for source in self.sources if Path(source.location) == root)
        return "" if root in self.roots else next(attached, "")

    def settings_with(self, model: str | None) -> Settings:
        return replace(self.settings, model=model) if model else self.settings

    def close(self) -> None:
        self.roots = []
        self._on_change = None
        self.refresh()

    def _open_all(self) -> tuple[dict[Path, Folder], list[Notice], list[Notice]]:
        folders: dict[Path, Folder] = {}
        errors, faults = [] if self.roots else [NO_FOLDER], []
        try:
            attached = sources_for(self.roots) if self.roots else []
        except IbidError as error:
            attached, faults = [], [error.notice.after("No extra source is searched.")]
        self.sources = [source for source in attached if not source.packages]
        self.package_places = [Path(source.location) for source in attached if source.packages]
        names = self._source_names()
        for root, name in names.items():
            try:
                if not name or folders:
                    settings = self._source_settings(root) if name else self._root_settings(root, not folders)
                    folders[root] = self._open(root, name, _without_inner(settings, root, list(names)))
            except IbidError as error:
                if name:
                    faults.append(source_fault(name, error.notice))
                else:
                    errors.append(error.notice)
        return folders, errors, faults

    def _source_names(self) -> dict[Path, str]:
        """The roots, which have no name, and then each extra source that is not one of them."""
        names = dict.fromkeys(self.roots, "")
        for source in self.sources:
            if not source.remote and all(_real(root) != Path(source.location) for root in names):
                names[Path(source.location)] = source.name
        return names

    def _root_settings(self, root: Path, leads: bool) -> Settings:
        settings = load_settings(root, self.editor_settings, self._flags)
        if leads:
            self.settings = settings
            if self._embedder_settings != (wanted := [getattr(settings, key) for key in _EMBEDDER_SETTINGS]):
                self.embedder, self._embedder_settings = _embedder(settings), wanted
        return settings

    def _source_settings(self, root: Path) -> Settings:
        """A source's own file says only what to leave out of it."""
        settings = load_settings(None, self.editor_settings, self._flags)
        with contextlib.suppress(ConfigError):
            return replace(settings, exclude=load_settings(root, self.editor_settings, self._flags).exclude)
        return settings

    def _open(self, root: Path, source: str, settings: Settings) -> Folder:
        opened_with = (settings.index_config(), self.embedder, source)
        if root in self.folders and self._opened_with[root] == opened_with and root.is_dir():
            return self.folders[root]
        self._opened_with[root] = opened_with
        folder = Folder(root, settings, self.embedder, source, self._on_change)
        folder.pause(self.paused)
        return folder


def source_fault(name: str, cause: Notice) -> Notice:
    return cause.after(f"The source `{name}` is not searched.")


def _embedder(settings: Settings) -> Embedder | None:
    if ":" in settings.embedder:
        from ibid_server.models.embedder import ServerEmbedder

        return ServerEmbedder(settings)
    return None if settings.embedder == "none" else IN_PROCESS[settings.embedder].make(True)


def _without_inner(settings: Settings, root: Path, roots: Sequence[Path]) -> Settings:
    """A folder that is open in its own right is left out of the one around it."""
    outer, others = _real(root), (_real(other) for other in roots if other != root)
    inner = [other.relative_to(outer).as_posix() for other in others if outer in other.parents]
    patterns = ("/" + re.sub(r"[][*?\\]", r"\\\g<0>", path) + "/" for path in inner)
    return replace(settings, exclude=(*settings.exclude, *patterns))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
