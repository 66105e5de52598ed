"""What each name that a file imports stands for, and whether a module's name can mean a file."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from ibid_indexer.chunking.languages import ECMA
from ibid_indexer.types import File
from ibid_server.corpus.catalog import Labels, memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.symbols import family

DEFAULT = "default"
MOST_HOPS = 5
_FROM = re.compile(r"^[ \t]*+from (?P<module>[\w.]+) import (?P<names>\([^()]*+\)|.*)", re.MULTILINE)
_PLAIN = re.compile(
    r"^[ \t]*+import (?:static )?(?P<module>[\w.]+)(?: as (?P<alias>\w+))?;?[ \t]*+(?:#.*)?$", re.MULTILINE
)
_ECMA = re.compile(
    r"\b(?:(?:im|ex)port(?: type)?|const|let|var) (?P<whole>[\w$]++|\* as [\w$]++)?[, ]*+"
    r"""(?:\{(?P<names>[^{}]*+)\})?\s*+(?:from |= require\()["'](?P<module>[^"'\n]+)"""
    r"""(?:["']\)\.(?P<member>[\w$]+))?"""
)
_STARRED = re.compile(
    r"""^(?:export \* from ["']|from (?=[\w.]+ import \*)|(?:import|\t) ?\. ")([^"'\s]+)""", re.MULTILINE
)
_RENAMED_EXPORTS = re.compile(r"^export (?:type )?\{([^{}]*+)\}(?!\s*from)", re.MULTILINE)
_DEFAULT_EXPORT = re.compile(
    r"^(?:export default|module\.exports =) (?:async )?(?:function\*? |class )?([\w$]+)", re.MULTILINE
)
_GO_BLOCK = re.compile(r"^import (?:\([^()]*+\)|.*)", re.MULTILINE)
_GO = re.compile(r'(?:(?<!\w)(?!import)(?P<alias>\w++) )?"(?P<module>[^"\n]+)"')
_GO_MODULE = re.compile(r"^module (\S+)", re.MULTILINE)
_USE = re.compile(
    r"^[ \t]*+(?:pub\S* )?use (?:function )?(?P<module>(?:\w*+(?:::|\\))*+)"
    r"(?P<names>\{[^;]{0,2000}\}|\w++(?: as \w+)?);",
    re.MULTILINE,
)
_ALIASES = {
    "clojure": r"\[(?P<module>[\w.-]+) :as (?P<alias>[\w-]+)",
    "dart": r"""^import ['"](?P<module>[^'"\n]+)\.dart['"] as (?P<alias>\w+)""",
    "elixir": r"^[ \t]*+alias (?P<module>[\w.]+), as: (?P<alias>\w+)",
    "haskell": r"^import +(?:qualified +)?(?P<module>[\w.]+) +(?:qualified +)?as +(?P<alias>\w+)",
    "lua": r"""^local (?P<alias>\w+) *= *require[ (]*['"](?P<module>[\w./-]+)['"]\)?$""",
    "zig": r'const (?P<alias>\w+) = @import\("(?P<module>[\w./-]+?)(?:\.zig)?"\);',
}
_ITEM = re.compile(r"(?<![\w$])(?P<name>[\w$]++)(?:(?: as |: )(?P<alias>[\w$]++))?\s*+(?=[,)}]|$)")
_COMMENT = re.compile(r"(?:#|//).*")
_COMMENT_LINE = re.compile(r"\n[ \t]*+(?://|\* (?!as )).*")
_DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)
_SEPARATOR = re.compile(r"[./\\:]+")
_EXTENSION = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$")
_OWN_PROJECT = re.compile(r"/|[@~#$]\w*/(?!\w+$)|[@~#]/|\$lib|(?:crate|super|self)\b")
_FOR_ITS_FOLDER = re.compile(r"__init__\.pyi?|index\.\w+|(?:mod|lib)\.rs")
_NAMED_BY_FOLDER = (*ECMA, "rust")


@dataclass(frozen=True)
class Import:
    module: str
    """As it is written. A relative one is a path from the workspace's root, and starts with a slash."""
    name: str = ""
    """The name that it has there; empty for the module itself."""
    is_namespace: bool = False
    """Whether a script asks for all of the module, and not for its default."""


def _module_path(file: File) -> str:
    folder, name = posixpath.split(f"/{file.path}")
    stem = posixpath.splitext(name)[0]
    return folder if _FOR_ITS_FOLDER.fullmatch(name) else posixpath.join(folder, stem)


def module_name(file: File) -> str:
    return posixpath.basename(_module_path(file))


def _entry_of(file: File) -> list[str]:
    """The package that `shop/src/index.ts`, say, or the workspace's own `__init__.py` stands for."""
    folder, _, name = f"{file.root.name}/{file.path}".rpartition("/")
    is_entry = name.startswith(("index.", "__init__.")) and (
        folder == file.root.name or folder.endswith("/src")
    )
    return [posixpath.basename(folder.removesuffix("/src"))] if is_entry else []


_MODULES = Labels(lambda file: [module_name(file)])
_ENTRIES = Labels(_entry_of)
_FOLDERS = Labels(lambda file: [file.root.name, *file.path.split("/")[:-1]])
_GO_FOLDERS = Labels(lambda file: ["".join(file.path.split("/")[-2:-1])] * (file.language == "go"))


@memoized
def imports_of(corpus: Corpus, number: int) -> dict[str, Import]:
    """By the name that each has in the file. What it exports as its default is under `DEFAULT`."""
    file, text = corpus.snapshot.files[number], _without_comments(corpus, number)
    if file.language == "go":
        return dict(_go_imports(text))
    found = {local: replace(one, module=_from_root(one.module, file)) for local, one in _imports(text, file)}
    for names in _RENAMED_EXPORTS.findall(text) if file.language in ECMA else ():
        for item in (item for item in _ITEM.finditer(_COMMENT.sub("", names)) if item["alias"]):
            found.setdefault(item["alias"], found.get(item["name"], Import(_module_path(file), item["name"])))
    for one in re.finditer(_ALIASES[file.language], text, re.MULTILINE) if file.language in _ALIASES else ():
        # Elixir's modules are symbols, and the others' are files.
        name = one["module"].rpartition(".")[2] if file.language == "elixir" else ""
        found[one["alias"]] = Import(_from_root(one["module"], file), name)
    if exported := _DEFAULT_EXPORT.search(text):
        found[DEFAULT] = found.get(exported[1], Import(_module_path(file), exported[1]))
    return found


@memoized
def origin(corpus: Corpus, number: int, local: str) -> Import | None:
    """What an imported name stands for, behind the modules that pass it on."""
    found = imports_of(corpus, number).get(local)
    for _ in range(MOST_HOPS):
        if found is None or found.is_namespace or not (further := _passed_on(corpus, found)):
            break
        found = further
    return found


@memoized
def starred_in(corpus: Corpus, number: int) -> list[str]:
    """The modules all of whose names a file takes in, or passes on."""
    file, text = corpus.snapshot.files[number], _without_comments(corpus, number)
    return [_from_root(module, file) for module in _STARRED.findall(text)]


@memoized
def files_of(corpus: Corpus, module: str, importer: int) -> list[int]:
    """Those that a module's name may mean in a file: the one that fits best, or a Go package's."""
    snapshot, file = corpus.snapshot, corpus.snapshot.files[importer]
    last = _SEPARATOR.split(module)[-1] if not module.startswith("/") else posixpath.basename(module)
    if file.language == "go":
        numbers = [*_GO_FOLDERS.numbers(snapshot, last), *_GO_FOLDERS.numbers(snapshot, "")]
    else:
        numbers = _MODULES.numbers(snapshot, last)
        numbers += [] if module.startswith("/") else _ENTRIES.numbers(snapshot, last)
    kin = (
        n for n in numbers if (snapshot.files[n].root, family(snapshot.files[n])) == (file.root, family(file))
    )
    fits = {n: fit for n in kin if (fit := _fit(corpus, module, snapshot.files[n], file))}
    return sorted((n for n in fits if fits[n] == max(fits.values())), key=lambda n: snapshot.files[n].path)


def _fit(corpus: Corpus, module: str, file: File, importer: File) -> tuple[int, ...] | None:
    """How much of the module's name ends the file's path, how near its project is, and how shallow."""
    if file.language == "go" or module.startswith("/"):
        return (0,) if is_module_of(corpus, module, file) else None
    if _entry_of(file) != [module.rpartition("/")[2]] and not is_module_of(corpus, module, file):
        return None
    parts = _module_path(file).split("/")[1:]
    alike = map(str.__eq__, reversed(_SEPARATOR.split(module)), reversed(parts))
    ending = sum(takewhile(bool, alike))
    project = [part for part in parts[: len(parts) - ending] if part != "src"]
    is_inside = importer.path.split("/")[: len(project)] == project
    return ending, len(project) if is_inside else -1, -len(parts)


def is_own_module(corpus: Corpus, module: str, importer: int) -> bool:
    """Whether the workspace has it, or may have it under a name that a build tool gives."""
    if _OWN_PROJECT.match(module) or files_of(corpus, module, importer):
        return True
    first = _SEPARATOR.split(module.lstrip("@"))[0]
    file = corpus.snapshot.files[importer]
    if file.language == "go":
        return False
    holders = (corpus.snapshot.files[n] for n in _FOLDERS.numbers(corpus.snapshot, first)[:MOST_HOPS])
    return any(family(one) == family(file) and may_hold(corpus, module, one) for one in holders)


def is_module_of(corpus: Corpus, module: str, file: File) -> bool:
    if file.language == "go":
        return _is_go_package(corpus, module, file)
    if module.startswith("/"):
        return module == _module_path(file)
    parts, own = _SEPARATOR.split(module), _module_path(file).split("/")
    # Python spells the whole path out, so `a.text` is not `b/text.py`.
    compared = min(len(parts), len(own) - 1, 2) if file.language == "python" else 1
    return parts[-compared:] == own[-compared:] and may_hold(corpus, module, file)


def may_hold(corpus: Corpus, module: str, file: File) -> bool:
    """Whether the module is of the file's project, and so may pass its names on."""
    if file.language == "go":
        return is_module_of(corpus, module, file)
    if _OWN_PROJECT.match(module):
        return True
    first = _SEPARATOR.split(module.lstrip("@\\"))[0].lower().replace("-", "_")
    parts = [file.root.name, *file.path.split("/")]
    names = [part.partition(".")[0].lower().replace("-", "_") for part in parts]
    if file.language != "python":
        return first in names or file.language not in _NAMED_BY_FOLDER
    # `json` cannot mean `flask/json/`, which is inside another package.
    outer = (
        "/".join([*parts[1:place], "__init__.py"])
        for place, name in enumerate(names)
        if place and name == first
    )
    is_root = first == names[0] and first not in names[1:]
    return is_root or any(corpus.snapshot.find_file(file.root, path) is None for path in outer)


@memoized
def _passed_on(corpus: Corpus, imported: Import) -> Import | None:
    last = posixpath.basename(imported.module)
    for number in _MODULES.numbers(corpus.snapshot, last if "/" in imported.module else last.split(".")[-1]):
        if is_module_of(corpus, imported.module, corpus.snapshot.files[number]) and (
            further := imports_of(corpus, number).get(imported.name or DEFAULT)
        ):
            return further
    return None


def _is_go_package(corpus: Corpus, module: str, file: File) -> bool:
    folder = posixpath.dirname(file.path)
    for number in corpus.files_named("go.mod"):
        home = corpus.snapshot.files[number].path.removesuffix("go.mod")
        declared = _GO_MODULE.search(corpus.snapshot.text(corpus.snapshot.rows_of_file(number).start))
        if declared and file.path.startswith(home) and module.startswith(declared[1]):
            inside = f"{folder}/".removeprefix(home)
            return module == f"{declared[1]}/{inside}".rstrip("/")
    return module.endswith(f"/{folder or file.root.name}")


def _from_root(module: str, file: File) -> str:
    if file.language == "python" and (dots := len(module) - len(module.lstrip("."))):
        module = "./" + "../" * (dots - 1) + module[dots:].replace(".", "/")
    module = _EXTENSION.sub("", module) if "/" in module else module.rstrip(":\\")
    if not module.startswith("."):
        return module
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(file.path), module))
    return path.removesuffix("/index") or "/"


def _without_comments(corpus: Corpus, number: int) -> str:
    """They often show how to import something."""
    is_python = family(corpus.snapshot.files[number]) == "python"
    return (_DOCSTRING if is_python else _COMMENT_LINE).sub("", "\n".join(corpus.snapshot.lines(number)))


def _go_imports(text: str) -> Iterator[tuple[str, Import]]:
    for block in _GO_BLOCK.findall(text):
        for found in _GO.finditer(block):
            usual = re.sub(r"[/.]v\d+$", "", found["module"]).rpartition("/")[2]
            yield found["alias"] or usual, Import(found["module"])


def _imports(text: str, file: File) -> Iterator[tuple[str, Import]]:
    """Each with its name in the file."""
    for found in _PLAIN.finditer(text):
        package, _, last = found["module"].rpartition(".")
        yield found["alias"] or last, Import(found["module"])
        if package and not found["alias"] and not found[0].endswith(";"):
            yield package.partition(".")[0], Import(package.partition(".")[0])
    for pattern in [_FROM] if family(file) == "python" else [_FROM, _ECMA, _USE]:
        for found in pattern.finditer(text):
            if whole := found.groupdict().get("whole"):
                yield whole.rpartition(" ")[2], Import(found["module"], found["member"] or "", "*" in whole)
            for item in _ITEM.finditer(_COMMENT.sub("", found["names"] or "")):
                yield item["alias"] or item["name"], Import(found["module"], item["name"])
