"""A project's entry points, and its commands to build and test, as its manifests and docs give them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import symbols_named
from ibid_server.markdown import code_span, joined
from ibid_server.navigation.guides.guide import Entry
from ibid_server.navigation.guides.parts import Part, is_hidden
from ibid_server.navigation.guides.summaries import defining_line, first_line, line_of

READMES = ("README.md", "README.rst", "README.txt", "README", "readme.md", "Readme.md")
_WRITTEN = (
    r"^[ \t]*(?:\$ )?((?:make|tox|nox|pytest|go (?:build|test)|cargo (?:build|test)|\./[\w/.]*test[\w.]*"
    r"|(?:npm|pnpm|yarn) (?:run )?(?:build|test|ci)|uv (?:sync|run pytest)|scripts?/(?:test|build|install))"
    r"(?: +[-./][^\s#]*)*)[ \t]*(?:#.*)?$"
)
# The files, a pattern for a line of them, and the command that this line stands for.
_COMMANDS = (
    (
        ("CONTRIBUTING.md", "CONTRIBUTING.rst", *READMES, "tests/README.md", "tests/README.rst"),
        _WRITTEN,
        r"\1",
    ),
    (("Makefile",), r"^(build|test|check|all):", r"make \1"),
    (("justfile",), r"^(build|test|check)\b.*:", r"just \1"),
    (("pyproject.toml",), r"^\[build-system\]", "pip install -e ."),
    (("pyproject.toml", "pytest.ini", "setup.cfg"), r"^\[(?:tool[.:])?pytest\b", "pytest"),
    (("pyproject.toml", "tox.ini"), r"^\[(?:tool\.)?tox\]", "tox"),
    (("package.json",), r'^\s*"(build|test)":', r"npm run \1"),
    (("go.mod",), r"^module ", "go build ./..."),
    (("go.mod",), r"^module ", "go test ./..."),
    (("Cargo.toml",), r"^\[(?:package|workspace)\]", "cargo build"),
    (("Cargo.toml",), r"^\[(?:package|workspace)\]", "cargo test"),
    (("pom.xml",), r"^<project\b", "mvn verify"),
    (("build.gradle", "build.gradle.kts"), r"^(?:plugins|apply)\b", "gradle build"),
    (("CMakeLists.txt",), r"^project ?\(", "cmake -B build"),
    (("composer.json",), r'^\s*"test":', "composer test"),
    (("Rakefile",), r"\b(?:TestTask|task :test)\b", "rake test"),
)
_SCRIPTS = (
    ("pyproject.toml", r"\[(?:project|tool\.poetry)\.scripts\]"),
    ("package.json", r'\s*"bin": \{\s*$'),
)
_SCRIPT = re.compile(r"""\s*"?([\w.-]+)"?\s*[=:]\s*["']([^"']+)""")
_NO_PROGRAM = re.compile(r"(?:scripts?|tools|docs?|\.\w+)/|.*templates?/")
_USED = re.compile(r"\b[A-Z]\w+(?=\(|::)|(?<=::)\w+(?=\()|(?<![\w.])[a-z]\w+(?=\()")
MOST_NAMES = 3
_FRONTS = ("__init__.py", "lib.rs", "mod.rs", "index.ts", "index.js")


def commands(whole: Part) -> Iterator[Entry]:
    seen = set[str]()
    for names, pattern, template in _COMMANDS:
        for number, line, found in (one for name in names for one in _matches(whole, name, pattern)):
            if (command := found.expand(template)) not in seen:
                seen.add(command)
                passage = line_of(whole.corpus, number, line)
                folder = passage.file.path[len(whole.path) :].rpartition("/")[0]
                yield Entry(code_span(command) + f" in {code_span(folder + '/')}" * bool(folder), [passage])


def entry_points(whole: Part, home: Part, pages: Sequence[int]) -> Iterator[Entry]:
    """`home` is the folder of the main code, and `pages` are the files that introduce the project."""
    corpus, own, scripts = whole.corpus, set(whole.numbers), list(_scripts(whole))
    yield from scripts
    yield from (one for number in pages for one in _examples(home, number))
    for number, line, found in _matches(whole, "package.json", r'^(?:\t| {2}| {4})"main": "([^"]+)"'):
        yield Entry(f"The package's main file is {code_span(found[1])}.", [line_of(corpus, number, line)])
    package = home.name or corpus.snapshot.files[home.numbers[0]].root.name
    if (front := home.file(*_FRONTS, f"{package}.go")) is not None:
        yield _top_file(Part(corpus, corpus.snapshot.files[front].path, [front]))
    if (module := home.file("__main__.py")) is not None:
        path = code_span(corpus.snapshot.files[module].path)
        yield Entry(f"{path} runs with {code_span(f'python -m {package}')}.", [first_line(corpus, module)])
    mains = [one for name in ("main", "Main") for one in symbols_named(corpus, name)]
    for one in sorted(mains, key=lambda one: not one.file.path.startswith(home.path)):
        is_own = corpus.snapshot.file_numbers[one.row] in own and corpus.roles[one.row] == Role.CODE
        is_listed = any(f"{one.module}:{one.definition.name}" in script.text for script in scripts)
        if is_own and not is_listed and not _NO_PROGRAM.match(one.file.path, len(whole.path)):
            text = f"{code_span(one.file.path)} defines {code_span(one.qualified_name)}."
            yield Entry(text, [defining_line(corpus, one)])


def _top_file(file: Part) -> Entry:
    said = f"{code_span(file.path)} is the package's top file"
    best = [one for one in file.symbols if one.definition.doc and not is_hidden(one)][:MOST_NAMES]
    if not (best and file.subject):
        return Entry(f"{said}.", [first_line(file.corpus, file.numbers[0])])
    names = joined([code_span(one.definition.name) for one in best])
    return Entry(f"{said}, with {names}.", [defining_line(file.corpus, one) for one in best])


def _examples(home: Part, number: int) -> Iterator[Entry]:
    """A library is entered as its examples enter it."""
    corpus, lines = home.corpus, home.corpus.snapshot.lines(number)
    fences = [line for line, text in enumerate(lines, 1) if text.lstrip("/! ").startswith("```")]
    shown = [
        line for start, end in zip(fences[::2], fences[1::2], strict=False) for line in range(start, end)
    ]
    used = {name: line for line in reversed(shown) for name in _USED.findall(lines[line - 1])}
    offered = (name for name in sorted(used, key=used.__getitem__) if _is_offered(home, name))
    if own := list(islice(offered, MOST_NAMES)):
        page, names = code_span(corpus.snapshot.files[number].path), joined([code_span(name) for name in own])
        cited = [line_of(corpus, number, used[name]) for name in own]
        yield Entry(f"The examples in {page} use {names}.", cited)


def _is_offered(home: Part, name: str) -> bool:
    found = symbols_named(home.corpus, name)
    own = (one for one in found if home.corpus.roles[one.row] == Role.CODE and not one.definition.scope)
    return name != "main" and any(one.file.path.startswith(home.path) and one.definition.doc for one in own)


def _scripts(whole: Part) -> Iterator[Entry]:
    for name, heading in _SCRIPTS:
        for number, start, _ in _matches(whole, name, heading):
            for line, text in enumerate(whole.corpus.snapshot.lines(number)[start:], start + 1):
                if not (found := _SCRIPT.match(text)):
                    break
                said = f"The command {code_span(found[1])} runs {code_span(found[2])}."
                yield Entry(said, [line_of(whole.corpus, number, line)])


def _matches(whole: Part, name: str, pattern: str) -> Iterator[tuple[int, int, re.Match[str]]]:
    if (number := whole.file(name)) is not None:
        for line, text in enumerate(whole.corpus.snapshot.lines(number), 1):
            if found := re.search(pattern, text[:300]):
                yield number, line, found
