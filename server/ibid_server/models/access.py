"""What it takes to reach an Ollama: its address, the certificates to trust, and a token that stays secret."""

import functools
import ipaddress
import os
import re
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from ibid_indexer.config import is_loopback
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode
from ibid_server.config import Settings
from ibid_server.errors import ModelError

DEFAULT_PORT = 11434
TOKEN_VARIABLE = "IBID_OLLAMA_TOKEN"
"""No setting holds the token itself, because settings are printed and saved."""


class AccessError(ModelError):
    """A server is there, but it does not trust ibid or ibid does not trust it."""


def token_for(url: str, settings: Settings) -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or _read_token(settings.ollama_token_file)
    if not re.fullmatch(r"[!-~]*", token):
        raise AccessError(
            "The token for Ollama is not one word of ASCII. Give the token alone, without `Bearer`.",
            "bad-token",
        )
    if (token or urlsplit(url).password) and not url.startswith("https:") and not is_loopback(url):
        raise AccessError(
            f"A token or password would reach {urlsplit(url).hostname} unencrypted. Give OLLAMA_HOST as https://.",
            "bad-host",
        )
    return token


@functools.cache
def tls(in_use: bool, ca_file: str) -> ssl.SSLContext:
    """Loading the certificates is slow, and plain HTTP has no use for them."""
    if not in_use:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=Path(ca_file).expanduser() if ca_file else None)
    except (OSError, ValueError, RuntimeError) as error:
        raise AccessError(
            f"{ca_file} holds no PEM certificate. Correct `ollama_ca_file`.", "bad-certificate"
        ) from error


def tls_fault(error: BaseException | None, address: str) -> AccessError | None:
    while error and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    if isinstance(error, ssl.SSLCertVerificationError):
        return AccessError(
            f"The certificate of {address} is not trusted: {error.verify_message.rstrip('.')}. "
            "Check the host's name, or set `ollama_ca_file` to your team's CA.",
            "bad-certificate",
        )
    if error and not isinstance(error, ssl.SSLWantReadError | ssl.SSLWantWriteError):
        return AccessError(f"{address} does not speak TLS. Check the port in OLLAMA_HOST.", "bad-host")
    return None


def _read_token(file: str) -> str:
    try:
        return decode(Path(file).expanduser().read_bytes()).strip() if file else ""
    except (OSError, ValueError, RuntimeError, SkippedError):
        # The name is left out in case the token itself stands there.
        raise AccessError(
            "`ollama_token_file` names no readable text file. Correct the setting.", "bad-token"
        ) from None


def url_of(host: str) -> str:
    """Reads a host as Ollama reads OLLAMA_HOST, where the scheme and the port are optional."""
    scheme, _, rest = host.strip().strip("\"'").rpartition("://")
    try:
        parts = urlsplit("//" + _bracketed(rest))
        usual_port = {"": DEFAULT_PORT, "http": 80, "https": 443}[scheme.lower()]
        port = parts.port or usual_port
        name = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(parts.hostname, parts.hostname)
        login = "".join(parts.netloc.rpartition("@")[:2])
        url = f"{scheme.lower() or 'http'}://{login}{_bracketed(str(name))}:{port}{parts.path.rstrip('/')}"
        if "%" in httpx.URL(url).host:
            raise ValueError(name)
        str(name).encode("idna")
    except (KeyError, ValueError, httpx.InvalidURL) as error:
        shown = host.rpartition("@")[2]
        raise ModelError(
            f"{shown!r} is not an address. Set OLLAMA_HOST to HOST:PORT or a URL.", "bad-host"
        ) from error
    return url


def _bracketed(name: str) -> str:
    try:
        return f"[{ipaddress.IPv6Address(name)}]"
    except ValueError:
        return name
