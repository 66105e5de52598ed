"""What it takes to reach a model server: its address, the certificates to trust, and a secret."""

import functools
import ipaddress
import os
import re
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ibid_indexer.config import is_loopback
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode
from ibid_server.config import Settings
from ibid_server.errors import Code, ModelError
from ibid_server.models.api import Endpoint

DEFAULT_PORT = 11434


@dataclass(frozen=True, slots=True)
class Variables:
    """What a user corrects when a kind of server cannot be reached."""

    address: str
    secret: str
    """No setting holds the secret itself, because settings are printed and saved."""
    bad_address: Code
    bad_secret: Code


OLLAMA = Variables("OLLAMA_HOST", "IBID_OLLAMA_TOKEN", "bad-host", "bad-token")
OPENAI = Variables("IBID_OPENAI_URL", "IBID_OPENAI_KEY", "bad-openai-url", "bad-openai-key")


class AccessError(ModelError):
    """A server is there, but it does not trust ibid or ibid does not trust it."""


def token_for(url: str, settings: Settings) -> str:
    token = os.environ.get(OLLAMA.secret, "").strip() or _read_token(settings.ollama_token_file)
    return _safe_to_send(token, url, OLLAMA)


def key_for(url: str) -> str:
    return _safe_to_send(os.environ.get(OPENAI.secret, "").strip(), url, OPENAI)


def _safe_to_send(secret: str, url: str, variables: Variables) -> str:
    if not re.fullmatch(r"[!-~]*", secret):
        raise AccessError(
            f"The token or key for {variables.address} is not one word of ASCII. "
            "Give it alone, without `Bearer`.",
            variables.bad_secret,
        )
    if (secret or urlsplit(url).password) and not url.startswith("https:") and not is_loopback(url):
        raise AccessError(
            f"A token, key or password would reach {urlsplit(url).hostname} unencrypted. "
            f"Give {variables.address} as https://.",
            variables.bad_address,
        )
    return secret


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


def tls_fault(error: BaseException | None, address: str, variables: Variables) -> AccessError | None:
    while error and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    if isinstance(error, ssl.SSLCertVerificationError):
        return AccessError(
            f"The certificate of {address} is not trusted: {error.verify_message.rstrip('.')}. "
            "Check the host's name, or set `ollama_ca_file` to your team's CA.",
            "bad-certificate",
        )
    if error and not isinstance(error, ssl.SSLWantReadError | ssl.SSLWantWriteError):
        return AccessError(
            f"{address} does not speak TLS. Check the port in {variables.address}.", variables.bad_address
        )
    return None


def _read_token(file: str) -> str:
    try:
        return decode(Path(file).expanduser().read_bytes()).strip() if file else ""
    except (OSError, ValueError, RuntimeError, SkippedError):
        # The name is left out in case the token itself stands there.
        raise AccessError(
            "`ollama_token_file` names no readable text file. Correct the setting.", "bad-token"
        ) from None


def remote_host(settings: Settings) -> str | None:
    """Where prompts go, unless they stay on this machine. TLS on loopback is taken to be a tunnel."""
    if not (settings.openai_url or settings.ollama_host):
        return None
    try:
        url = openai_url_of(settings.openai_url) if settings.openai_url else url_of(settings.ollama_host)
    except ModelError:
        return None
    return None if is_loopback(url) and url.startswith("http:") else Endpoint(url).address


def url_of(host: str) -> str:
    """Reads a host as Ollama reads OLLAMA_HOST, where the scheme and the port are optional."""
    import httpx  # slow to import, and a search has no use for it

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


def openai_url_of(text: str) -> str:
    """Takes an address as people paste it: without a scheme or `/v1`, or with an endpoint's path."""
    text = text.strip().strip("\"'")
    if re.search("[@?#]", text):
        raise ModelError(
            f"{OPENAI.address} holds a login or a query. Leave that out, and put a key in {OPENAI.secret}.",
            OPENAI.bad_address,
        )
    try:
        url = url_of(text if "://" in text else f"http://{text}")
    except ModelError as error:
        raise ModelError(
            f"{text!r} is not an address. Set {OPENAI.address} to a URL such as http://localhost:8080/v1.",
            OPENAI.bad_address,
        ) from error
    url = re.sub("/(chat/completions|completions|embeddings|models)$", "", url)
    return url if urlsplit(url).path else f"{url}/v1"


def _bracketed(name: str) -> str:
    try:
        return f"[{ipaddress.IPv6Address(name)}]"
    except ValueError:
        return name
