"""Which language a file is in. A parsed language is a row here and a file in `queries/`."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.rst import looks_like_rst


@dataclass(frozen=True, slots=True)
class Grammar:
    name: str
    loader: str
    """The `module:function` that returns the tree-sitter language."""
    files: str
    """Extensions and whole file names, in lower case."""
    queries: str
    interpreters: str = ""
    """Programs that a shebang may name, without their version."""
    noise: bytes = b""
    """A pattern whose groups the parser sees as spaces."""


# The C grammars cannot expand macros, and one in these places derails the rest of the file.
_MACRO = rb"[A-Z][A-Z0-9]*_[A-Z0-9_]+"
_BARE_MACROS = b"|".join(
    (
        rb"^(%b)[ \t]*$" % _MACRO,
        rb"\b(?:class|struct)[ \t]+(%b)(?=[ \t]+(?!final\b)\w+\s*(?:[:{]|final\b))" % _MACRO,
        rb"^[ \t]*+(?:template ?<[^<>\n]*> )?(?:(?:static|inline|friend|virtual|extern|explicit) )*"
        rb"((?:%b[ \t]+)+)(?=[A-Za-z_][\w:]*(?:<|[ \t*&]+[A-Za-z_~]))" % _MACRO,
        rb"\bexplicit (%b) (?=\w)" % _MACRO,
    )
)

# To the Rust grammar, the items in `cfg_feature! { … }` are only tokens. Without the wrapper they are items.
_ITEM_MACROS = (
    rb"^([ \t]*)(?!quote)(\w+! ?\{)$"
    rb"(?=(?:\s*+(?://|#\[).*)*+\s*+(?:pub|fn|async|unsafe|impl|struct|enum|trait|type|mod|use|const|static)\b)"
    rb"(?=\n(?:\1[ \t].*\n|\n)*+\1(\}))"
)

_ROWS = (
    Grammar("python", "tree_sitter_python:language", ".py .pyi .pyw", "python", "python pypy"),
    Grammar(
        "javascript", "tree_sitter_javascript:language", ".js .jsx .mjs .cjs", "ecma javascript jsx", "node"
    ),
    Grammar("typescript", "tree_sitter_typescript:language_typescript", ".ts .mts .cts", "typescript ecma"),
    Grammar("tsx", "tree_sitter_typescript:language_tsx", ".tsx", "typescript ecma jsx"),
    Grammar("java", "tree_sitter_java:language", ".java", "java"),
    Grammar("go", "tree_sitter_go:language", ".go", "go"),
    Grammar("rust", "tree_sitter_rust:language", ".rs", "rust", noise=_ITEM_MACROS),
    Grammar("c", "tree_sitter_c:language", ".c .h", "c", noise=_BARE_MACROS),
    Grammar(
        "cpp",
        "tree_sitter_cpp:language",
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp",
        "cpp c",
        noise=_BARE_MACROS,
    ),
    Grammar("csharp", "tree_sitter_c_sharp:language", ".cs .csx", "csharp"),
    Grammar("ruby", "tree_sitter_ruby:language", ".rb .rake .gemspec .ru gemfile rakefile", "ruby", "ruby"),
    Grammar("php", "tree_sitter_php:language_php", ".php .phtml", "php", "php"),
    Grammar("kotlin", "tree_sitter_kotlin:language", ".kt .kts", "kotlin"),
    Grammar(
        "bash", "tree_sitter_bash:language", ".sh .bash .bashrc .bash_profile", "bash", "sh bash dash ksh"
    ),
)
GRAMMARS = {row.name: row for row in _ROWS}

_FILES = {row.name: row.files for row in _ROWS} | {
    "markdown": ".md .markdown .mdx",
    "org": ".org .org_archive",
    "canvas": ".canvas .excalidraw",
    "rst": ".rst",
    "asciidoc": ".adoc .asciidoc",
    "csv": ".csv .tsv",
    "docx": ".docx",
    "notebook": ".ipynb",
    "pdf": ".pdf",
    "css": ".css",
    "cmake": ".cmake cmakelists.txt",
    "dockerfile": "dockerfile containerfile",
    "html": ".html .htm .xhtml",
    "ini": ".ini .cfg",
    "json": ".json .jsonc",
    "lua": ".lua",
    "makefile": ".mk makefile",
    "scala": ".scala",
    "scss": ".scss",
    "sql": ".sql",
    "swift": ".swift",
    "toml": ".toml",
    "vue": ".vue",
    "xml": ".xml",
    "yaml": ".yaml .yml",
}
_BY_FILE = {file: name for name, files in _FILES.items() for file in files.split()}
_BY_INTERPRETER = {program: row.name for row in _ROWS for program in row.interpreters.split()}

_SHEBANG = re.compile(r"#!\s*(?:\S*/)?(?:env\s+(?:-\S+\s+)*)?([a-z]+)[\d.]*(?:\s|$)")
_CPP_ONLY = re.compile(
    r"^[ \t]*(?:(?:class|namespace|using)[ \t]+\w|template[ \t]*<|(?:public|private):|#include <\w+>)"
    r"|\bstd::",
    re.MULTILINE,
)


def language_of(path: str) -> str:
    """A Markdown code fence's name for the language, by the path alone, or `text`."""
    file = PurePosixPath(path.lower())
    return _BY_FILE.get(file.name) or _BY_FILE.get(file.suffix, "text")


def language_of_content(path: str, lines: Lines) -> str:
    """Like `language_of`, but the text decides where the name leaves doubt."""
    language = language_of(path)
    suffix = PurePosixPath(path.lower()).suffix
    if suffix == ".h" and _CPP_ONLY.search(lines.text):
        return "cpp"
    if language != "text":
        return language
    if suffix == ".txt" and looks_like_rst(lines):
        return "rst"
    shebang = _SHEBANG.match(lines[0][:200])
    return _BY_INTERPRETER.get(shebang[1], "text") if shebang else "text"
