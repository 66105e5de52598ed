"""Whether a link that names no file still works, as a site generator or a notes application reads it."""

import os
from pathlib import Path, PurePosixPath

from ibid_server.notes.holdings import Holdings

_PAGES = (".md", ".mdx", ".markdown", ".rst")
_ROUTES = ("", ".html", ".htm")
_SERVED = ("", "public", "static")
_SITES = (
    "mkdocs.y*ml conf.py book.toml _config.yml hugo.* _quarto.yml docs.json astro.config.* "
    "docusaurus.config.* next.config.* .vitepress .vuepress .nojekyll _sidebar.md *eleventy*.*js"
)


def leads_somewhere(path: str, note_file: Path, root: Path, holdings: Holdings) -> bool:
    """A page that is generated cannot be told from one that is gone, so it passes."""
    suffix = PurePosixPath(path).suffix.lower()
    above = [one for one in note_file.parents if one.is_relative_to(root)] or [note_file.parent, root]
    if path.startswith("/"):
        top = path.lstrip("/").partition("/")[0]
        is_of_a_file = suffix in _PAGES or any(exists(one / on / top) for one in above for on in _SERVED)
        return suffix in _ROUTES or not is_of_a_file or bool(holdings.files_ending(path))
    if holdings.is_ignored(Path(os.path.normpath(note_file.parent / path))):
        return True  # A build makes it.
    if any(exists(one / ".obsidian") for one in note_file.parents):
        return any(holdings.files_ending(path + ending) for ending in ("", ".md"))
    if any(any(one.glob(name)) for one in above for name in _SITES.split()):
        # A page is served as a folder, and some generators count from the site's top.
        is_route = suffix in _ROUTES or suffix not in {*holdings.suffixes, *_PAGES}
        return is_route or any(exists(one / path) for one in (note_file.with_suffix(""), *above))
    page = path.rstrip("/").removesuffix(".html")
    return any(exists(note_file.parent / (page + ending)) for ending in _PAGES)


def exists(file: Path) -> bool:
    return os.path.exists(os.path.normpath(file))  # noqa: PTH110 - Path.exists raises for a long name
