"""The lines that a text names: as a person writes them, in a stack trace, or in a diff."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MOST_FRAMES = 300
LEAD_CHARS, CALL_CHARS = 80, 300
_IN_A_PATH = r"\w./\\@+~$\[\]-"
_PATH = rf"(?<![{_IN_A_PATH}])(?=[\d./\\@+~$\[\]-]*+[^\W\d])[{_IN_A_PATH}]{{1,300}}+"
_LINES = r"(?P<line>\d{1,9})(?:(?:-L?|\u2013| to )(?P<last>\d{1,9}))?"
_PYTHON = re.compile(
    r'File "(?P<path>[^"\n]{1,300})", line (?P<line>\d{1,9})(?:, in (?P<function>\S+))?'
    r'(?:\r?\n {4}(?! *File ")(?P<code>.*))?'
)
_WRITTEN = (
    re.compile(
        rf"(?P<path>{_PATH})[`\"']?(?::line |:|#L|(?<=\w)\(|,? (?:on |at )?lines? ){_LINES}"
        r"(?:: ?in [`']?(?:(?:block|rescue)(?: \(\d+ levels\))? in )?(?P<function>[\w.:#?!]+))?"
    ),
    re.compile(rf"\b[Ll]ines? {_LINES} (?:of|in) (?:the )?(?:file )?[`\"']?(?P<path>{_PATH})"),
)
# What stands before the path in a trace of Java or JavaScript, C#, Rust, gdb and Go.
_CALLS = re.compile(
    r"(?:(?:(?:\n|\s\s|\t|\A)at (?:async |new )?|\bat (?=\w+\.))([^\s(]+)(?: \[as \w+\])? ?\((?:\w+:)?"
    r"|\bat ([^\s(]+)\(.*\) in (?:\w:)?"
    r"|\d: +(?:0x\w+ - )?(.+)\n\s+at "
    r"|#\d+ +(?:0x\w+ in )?([\w:]+) \(.*\) at "
    r"|(?<!\S)(\S+\.\S+)\([^()\n]*\)(?:\r?\n\s*|\t| (?=/))(?:\w:)?)/?\Z"
)
_UNNAMED = re.compile(r"(?:func|gowrap|deferwrap)?\d+|closure|anonymous|lambda|module|h[0-9a-f]{16}")
_HUNKS = re.compile(
    r"^\+\+\+ \"?(?:[bwi]/)?([^\t\n\"]+)|^@@ -\S+ \+(\d{1,9}).*((?:\n(?!--- .*\n\+\+\+ )[ +\\-].*)*)", re.M
)


@dataclass(frozen=True)
class Frame:
    path: str
    line: int
    last: int
    function: tuple[str, ...] = ()
    """The one that a trace says holds the line, after its owners."""
    code: str = ""
    """What a trace or a diff says the line is."""
    lead: str = ""
    """What stands before the path. It is a part of it if the path has spaces."""
    is_changed: bool = False


def frames_in(text: str) -> tuple[Frame, ...]:
    """Of a trace, the innermost first."""
    if changed := list(_changed(text)):
        return tuple(changed[:MOST_FRAMES])
    found = [*_PYTHON.finditer(text)][::-1]
    rest = _PYTHON.sub(lambda frame: " " * len(frame[0]), text)
    found += sorted((one for form in _WRITTEN for one in form.finditer(rest)), key=re.Match.start)
    # Of a word without an extension, only `Makefile:4` names a line, and not `range(4)` or "do lines 4".
    frames = map(_frame, [one for one in found if "." in one["path"] or ":" in one[0]][:MOST_FRAMES])
    return tuple({(one.path, one.line, one.last): one for one in frames}.values())


def is_diff(text: str) -> bool:
    return next(_changed(text), None) is not None


def _frame(found: re.Match[str]) -> Frame:
    parts, start, text = found.groupdict(), found.start("path"), found.string
    path, line = re.sub(r"\\+", "/", parts["path"]).rstrip("."), int(parts["line"])
    path = path.removeprefix("@").removeprefix("[" if path.count("[") > path.count("]") else "")
    call = _CALLS.search(text[max(start - CALL_CHARS, 0) : start + text.startswith("/", start)])
    function = parts.get("function") or ("".join(call.groups("")) if call else "")
    if path.endswith((".java", ".kt", ".scala")) and "/" not in path:
        path = "/".join([*function.rpartition("/")[2].split(".")[:-2], path])
    names = re.findall(r"\w+[?!]?", re.sub(r"\[.*\]|<init>", "", function.rpartition("/")[2]))
    return Frame(
        path,
        line,
        max(int(parts.get("last") or 0), line),
        function=tuple(name for name in names if not _UNNAMED.fullmatch(name)),
        code=(parts.get("code") or "").strip(),
        lead=text[max(start - LEAD_CHARS, 0) : start].rpartition("\n")[2],
    )


def _changed(text: str) -> Iterator[Frame]:
    """Each hunk of a diff, from its first change to its last, as the new file counts lines."""
    path = ""
    for file, start, body in (found.groups("") for found in _HUNKS.finditer(text)):
        path = file or path
        kept, changes = list[str](), list[int]()
        for line in body.split("\n")[1:]:
            changes += [len(kept)] * line.startswith(("+", "-"))
            kept += [line[1:].strip()] * line.startswith(("+", " "))
        if changes and path not in ("", "/dev/null"):
            first, last = (min(one, max(len(kept) - 1, 0)) for one in (changes[0], changes[-1]))
            first = next((one for one in range(first, last) if kept[one]), first)
            code = "".join(kept[first : first + 1])
            yield Frame(path, int(start) + first, int(start) + last, code=code, is_changed=True)
