"""Files that their name alone rules out."""

import re
from functools import lru_cache

from ibid_indexer.config import IndexConfig

SECRET = "may hold secrets; set `index_secrets` to index it"

_BINARY_SUFFIXES = frozenset(
    """
    png jpg jpeg gif bmp ico icns webp avif heic tif tiff psd xcf
    mp3 mp4 m4a m4v mov avi mkv webm wav flac ogg opus aac
    ttf otf ttc woff woff2 eot
    zip gz tgz bz2 xz zst lz4 lzma 7z rar tar jar war whl egg gem nupkg deb rpm apk dmg iso vsix
    exe dll so dylib o a rlib class dex pyc pyo pyd wasm beam
    xls xlsx ppt pptx odt ods odp epub
    sqlite sqlite3 parquet arrow feather lance npy npz pkl pickle h5 onnx safetensors gguf swp swo
    """.split()  # noqa: SIM905
)
_LOCK_FILES = frozenset(
    """
    package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb packages.lock.json package.resolved
    go.sum go.work.sum gradle.lockfile .terraform.lock.hcl conda-lock.yml pylock.toml
    """.split()  # noqa: SIM905
)
_DOCUMENTS = (".pdf", ".docx", ".ipynb")
_ILLUSTRATED = (
    *(".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org"),
    *(".canvas", ".excalidraw", ".html", ".htm", ".xhtml"),
)
_SOURCE_MAPS = (".js.map", ".mjs.map", ".cjs.map", ".css.map", ".ts.map", ".mts.map", ".cts.map")
_MINIFIED = (".min.js", ".min.mjs", ".min.cjs", ".min.css")
_SECRET_NAMES = re.compile(
    r"""
      \.env([._-].*)? | \.envrc | \.dev\.vars
    | id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)? | ssh_host_\w+_key
    | [._]netrc | \.npmrc | \.pypirc | \.pgpass | \.my\.cnf | \.htpasswd | \.git-credentials | \.s3cfg
    | \.dockercfg | \.vault-token | kubeconfig
    | \.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|xml|properties))?
    | (client_secret|service[_-]?account).*\.json
    """,
    re.VERBOSE | re.DOTALL,
)
_SECRET_ENDINGS = (
    *(".env", ".key", ".pem", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx"),
    *(".tfstate", ".tfstate.backup", ".tfvars", "/.docker/config.json", "/.kube/config"),
)
_TEMPLATE = re.compile(r"[._-](example|sample|template|tmpl|dist|defaults|schema)(\.|$)")


@lru_cache(maxsize=1 << 14)
def name_reason(path: str, index_secrets: bool) -> str | None:
    """Why the file at this path is left out, if it is."""
    path = "/" + path.lower()
    name = path.rpartition("/")[2]
    _, dot, suffix = name.rpartition(".")
    if not index_secrets and _is_secret(path, name):
        return SECRET
    if (dot and suffix in _BINARY_SUFFIXES) or name == ".ds_store" or _is_compiled_catalogue(path):
        return "binary file"
    if name in _LOCK_FILES or name.endswith(".lock") or name.startswith(("~$", ".~lock.")):
        return "lock file"
    if name.endswith("~") or name[:1] == name[-1:] == "#":
        return "backup"
    if name.endswith(_SOURCE_MAPS):
        return "source map"
    return "minified file" if name.endswith(_MINIFIED) else None


def may_hold_pictures(path: str) -> bool:
    """Only the rest of such a file counts against `max_file_bytes`."""
    return path.lower().endswith(_ILLUSTRATED)


def size_limit(path: str, config: IndexConfig) -> tuple[int, str]:
    """The most bytes that the file may have, and the setting that says so."""
    is_roomier = config.max_document_bytes > config.max_file_bytes
    if path.lower().endswith(_DOCUMENTS) or (is_roomier and may_hold_pictures(path)):
        return config.max_document_bytes, "max_document_bytes"
    return config.max_file_bytes, "max_file_bytes"


def size_reason(path: str, size: int, config: IndexConfig) -> str | None:
    limit, setting = size_limit(path, config)
    return too_large(limit, setting) if size > limit else None


def too_large(limit: int, setting: str) -> str:
    return f"larger than {limit:,} bytes; raise `{setting}` to index it"


def is_measured_when_read(path: str, size: int, config: IndexConfig) -> bool:
    """Whether only reading the file tells if its text is within `max_file_bytes`."""
    return size > config.max_file_bytes or path.lower().endswith(_DOCUMENTS)


def _is_secret(path: str, name: str) -> bool:
    suspect = path.endswith(_SECRET_ENDINGS) or _SECRET_NAMES.fullmatch(name)
    return bool(suspect) and not _TEMPLATE.search(name)


def _is_compiled_catalogue(path: str) -> bool:
    """Outside gettext's folders, `.mo` is Modelica or Motoko source."""
    return path.endswith(".mo") and "/lc_messages/" in path
