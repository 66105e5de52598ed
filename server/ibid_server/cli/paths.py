"""Paths as a shell's user writes them, from the current folder, put as the workspace has them."""

import re
from functools import cache, partial
from pathlib import Path

_PATH = re.compile(r"(?<![\w./\\:~-])(?P<key>-?path:)?(?P<path>[\w./\\~-]{0,300}[./\\][\w./\\-]{0,100})")
_FROM_HERE = re.compile(r"\.\.?(?:[/\\]|\Z)|~[/\\]")


def filter_from_root(value: str, root: Path) -> str:
    """A name without `./` counts at any depth already."""
    inside = _inside(value, root) if _FROM_HERE.match(value) or Path(value).is_absolute() else None
    return value if inside is None else f"./{inside}"


def text_from_root(text: str, root: Path) -> str:
    inside_of = cache(partial(_inside, root=root))

    def put(found: re.Match[str]) -> str:
        if found["key"]:
            return found["key"] + filter_from_root(found["path"], root)
        path = found["path"].rstrip(".")
        inside = inside_of(path) if re.search(r"[./\\]", path) else None
        return inside + "/" * path.endswith("/") + found["path"][len(path) :] if inside else found[0]

    return text if Path.cwd().resolve() == root else _PATH.sub(put, text)


def _inside(path: str, root: Path) -> str | None:
    try:
        real = Path(path).expanduser().resolve()
        is_there = real.is_relative_to(root) and ("*" in path or real.exists())
    except (OSError, RuntimeError, ValueError):  # It is too long to be a path, or names no user's home.
        return None
    return "/".join(real.relative_to(root).parts) if is_there else None
