"""Which language a file is in. A parsed language is a row here and a file in `queries/`."""

import re
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath

from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.rst import looks_like_rst


@dataclass(frozen=True, slots=True)
class Grammar:
    name: str
    loader: str
    """The `module:function` that returns the tree-sitter language, or `BUNDLED`."""
    files: str
    """Extensions and whole file names, in lower case."""
    queries: str
    interpreters: str = ""
    """Programs that a shebang may name, without their version."""
    noise: bytes = b""
    """A pattern whose groups the parser sees as spaces."""
    opening: str = ""
    """What the grammar insists that a file starts with. The parser sees it before the first line."""
    is_markup: bool = False
    """Whether the parser sees only the file's scripts."""
    largest: int = sys.maxsize
    """In characters. A longer file is taken for generated data, and has no symbols."""


BUNDLED = "semble_grammars"
_JAVASCRIPT = "tree_sitter_javascript:language"
_TYPESCRIPT = "tree_sitter_typescript:language_typescript"
_LARGEST_BY_HAND = 200_000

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

# The grammar knows only proto3.
_NOT_PROTO3 = rb"(?:^|(?<=;))[ \t]*(?:((?<!\A)(?:syntax|edition) *=.*?;|extensions .*?;)|(required) )"

_ROWS = (
    Grammar("python", "tree_sitter_python:language", ".py .pyi .pyw", "python", "python pypy"),
    Grammar("javascript", _JAVASCRIPT, ".js .jsx .mjs .cjs", "ecma javascript jsx", "node"),
    Grammar("typescript", _TYPESCRIPT, ".ts .mts .cts", "typescript ecma"),
    Grammar("tsx", "tree_sitter_typescript:language_tsx", ".tsx", "typescript ecma jsx"),
    Grammar("java", "tree_sitter_java:language", ".java", "java"),
    Grammar("go", "tree_sitter_go:language", ".go", "go"),
    Grammar("rust", "tree_sitter_rust:language", ".rs", "rust", noise=_ITEM_MACROS),
    Grammar("c", "tree_sitter_c:language", ".c .h", "c", noise=_BARE_MACROS),
    Grammar(
        "cpp",
        "tree_sitter_cpp:language",
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .cu .cuh .ino",
        "cpp c",
        noise=_BARE_MACROS,
    ),
    Grammar("csharp", "tree_sitter_c_sharp:language", ".cs .csx", "csharp"),
    Grammar("ruby", "tree_sitter_ruby:language", ".rb .rake .gemspec .ru gemfile rakefile", "ruby", "ruby"),
    Grammar("php", "tree_sitter_php:language_php", ".php .phtml", "php", "php"),
    Grammar("kotlin", "tree_sitter_kotlin:language", ".kt .kts", "kotlin"),
    Grammar(
        "bash",
        "tree_sitter_bash:language",
        ".sh .bash .zsh .bashrc .bash_profile .zshrc",
        "bash",
        "sh bash dash ksh zsh",
    ),
    Grammar("swift", BUNDLED, ".swift", "swift"),
    Grammar("dart", BUNDLED, ".dart", "dart"),
    Grammar("scala", BUNDLED, ".scala .sc .sbt", "scala"),
    Grammar("groovy", BUNDLED, ".groovy .gvy .gradle jenkinsfile", "groovy", "groovy"),
    Grammar("clojure", BUNDLED, ".clj .cljs .cljc .bb", "clojure", "bb"),
    Grammar("elixir", BUNDLED, ".ex .exs", "elixir", "elixir"),
    Grammar("erlang", BUNDLED, ".erl .hrl .escript", "erlang", "escript"),
    Grammar("haskell", BUNDLED, ".hs", "haskell", "runhaskell runghc"),
    Grammar("ocaml", BUNDLED, ".ml .mli", "ocaml", "ocaml"),
    Grammar("lua", BUNDLED, ".lua", "lua", "lua luajit"),
    Grammar("zig", BUNDLED, ".zig", "zig"),
    Grammar("r", BUNDLED, ".r .rprofile", "r", "rscript"),
    Grammar("julia", BUNDLED, ".jl", "julia", "julia"),
    Grammar("fortran", BUNDLED, ".f90 .f95 .f03 .f08", "fortran"),
    Grammar("objc", BUNDLED, ".m .mm", "objc c", noise=_BARE_MACROS),
    Grammar("perl", BUNDLED, ".pl .pm", "perl", "perl"),
    Grammar("powershell", BUNDLED, ".ps1 .psm1", "powershell", "pwsh"),
    Grammar("solidity", BUNDLED, ".sol", "solidity"),
    Grammar("sql", BUNDLED, ".sql .psql .ddl", "sql", largest=_LARGEST_BY_HAND),
    Grammar("hcl", BUNDLED, ".hcl .tf .tfvars .tofu .nomad", "hcl"),
    Grammar("nix", BUNDLED, ".nix", "nix", largest=_LARGEST_BY_HAND),
    Grammar("proto", BUNDLED, ".proto", "proto", noise=_NOT_PROTO3, opening='syntax="proto3";'),
    Grammar("graphql", BUNDLED, ".graphql .graphqls .gql", "graphql"),
    Grammar("cmake", BUNDLED, ".cmake cmakelists.txt", "cmake"),
    Grammar("dockerfile", BUNDLED, ".dockerfile dockerfile containerfile", "dockerfile"),
    Grammar("scss", BUNDLED, ".scss", "scss css"),
    Grammar("css", "tree_sitter_css:language", ".css", "css", largest=_LARGEST_BY_HAND),
    Grammar("makefile", "tree_sitter_make:language", ".mk .mak makefile gnumakefile", "make", "make"),
    Grammar("starlark", "tree_sitter_python:language", ".bzl .bazel .star tiltfile", "python"),
    Grammar("yaml", "tree_sitter_yaml:language", ".yaml .yml", "yaml", largest=_LARGEST_BY_HAND),
    Grammar("toml", "tree_sitter_toml:language", ".toml pipfile", "toml", largest=_LARGEST_BY_HAND),
    Grammar("json", "tree_sitter_json:language", ".json .jsonc", "json", largest=_LARGEST_BY_HAND),
    Grammar("vue", _TYPESCRIPT, ".vue", "vue typescript ecma", is_markup=True),
    Grammar("svelte", _TYPESCRIPT, ".svelte", "typescript ecma", is_markup=True),
    Grammar("astro", _TYPESCRIPT, ".astro", "typescript ecma", is_markup=True),
    Grammar("html", _JAVASCRIPT, ".html .htm .xhtml", "ecma javascript jsx", is_markup=True),
)
GRAMMARS = {row.name: row for row in _ROWS}
MARKUP = tuple(row.name for row in _ROWS if row.is_markup)
ECMA = ("javascript", "typescript", "tsx", *MARKUP)
"""The languages whose code is JavaScript or a dialect of it."""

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
    "ini": ".ini .cfg",
    "xml": ".xml",
}
# What people call a language, where that is neither its name here nor one of its extensions.
_OTHER_NAMES = {
    "asciidoc": "asciidoctor",
    "bash": "shell shellscript",
    "clojure": "clojurescript",
    "cpp": "cplusplus cuda arduino",
    "csharp": "c# c-sharp",
    "dart": "flutter",
    "dockerfile": "docker",
    "docx": "word",
    "go": "golang",
    "hcl": "terraform opentofu",
    "javascript": "ecmascript nodejs javascriptreact",
    "notebook": "jupyter",
    "objc": "objective-c objectivec obj-c objective-c++ objective-cpp",
    "powershell": "ps posh",
    "proto": "protobuf proto3",
    "python": "python3",
    "rst": "restructuredtext",
    "scss": "sass",
    "sql": "postgres postgresql mysql sqlite plsql tsql",
    "text": "plaintext",
    "tsx": "typescriptreact",
}
_BY_FILE = {file: name for name, files in _FILES.items() for file in files.split()}
_BY_INTERPRETER = {program: row.name for row in _ROWS for program in row.interpreters.split()}
_BY_NAME = _BY_INTERPRETER | {
    other: name for name, others in _OTHER_NAMES.items() for other in others.split()
}

_SHEBANG = re.compile(r"#!\s*(?:\S*/)?(?:env\s+(?:-\S+\s+)*)?([A-Za-z]+)[\d.]*(?:\s|$)")
_CPP_ONLY = re.compile(
    r"^[ \t]*(?:(?:class|namespace|using)[ \t]+\w|template[ \t]*<|(?:public|private):|#include <\w+>)"
    r"|\bstd::",
    re.MULTILINE,
)
_OBJC_ONLY = re.compile(
    r"^[ \t]*(?:#\s*import\b|@(?:interface|implementation|protocol|import)\b)", re.MULTILINE
)


def language_of(path: str) -> str:
    """A Markdown code fence's name for the language, by the path alone, or `text`."""
    file = PurePosixPath(path.lower())
    by_stem = "dockerfile" if file.stem in ("dockerfile", "containerfile") else "text"
    return _BY_FILE.get(file.name) or _BY_FILE.get(file.suffix, by_stem)


def language_named(name: str) -> str:
    """The language that a name or an extension in lower case means, or else that name."""
    return _BY_FILE.get(f".{name}") or _BY_FILE.get(name) or _BY_NAME.get(name, name)


def language_of_content(path: str, lines: Lines) -> str:
    """Like `language_of`, but the text decides where the name leaves doubt."""
    language = language_of(path)
    suffix = PurePosixPath(path.lower()).suffix
    if suffix in (".h", ".m") and _OBJC_ONLY.search(lines.text):
        return "objc"
    if suffix == ".m" and "#include" not in lines.text:
        return "matlab"
    if suffix == ".h" and _CPP_ONLY.search(lines.text):
        return "cpp"
    if language != "text":
        return language
    if suffix == ".txt" and looks_like_rst(lines):
        return "rst"
    shebang = _SHEBANG.match(lines[0][:200])
    return _BY_INTERPRETER.get(shebang[1].lower(), "text") if shebang else "text"
