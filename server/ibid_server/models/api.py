"""Ollama's HTTP API, with every failure turned into a line of cause and cure."""

import ipaddress
import json
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import httpx

from ibid_indexer.share.options import is_loopback
from ibid_server.errors import ModelError
from ibid_server.models.access import TOKEN_VARIABLE, AccessError, tls, tls_fault

DEFAULT_PORT = 11434
QUICK = httpx.Timeout(15, connect=3)
# Ollama sends nothing while a slow CPU loads the model and reads the prompt.
PATIENT = httpx.Timeout(900, connect=3)

Json = dict[str, Any]


class RefusedError(ModelError):
    """Ollama is there, and answers with an error."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        self.reason = one_line(reason).rstrip(".")
        self.status = status
        short_of_memory = "memory" in self.reason.lower()
        cure = "Free some memory, or choose a smaller model" if short_of_memory else "Run `ibid doctor`"
        super().__init__(
            f"Ollama failed: {self.reason}. {cure}.", "model-failed" if short_of_memory else "unexplained"
        )


def one_line(text: object) -> str:
    """Another program's words, made fit for an error message."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())[:300]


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


@dataclass(frozen=True, slots=True)
class Server:
    url: str
    own: bool = False
    """Whether ibid starts and stops it."""
    token: str = field(default="", repr=False)
    ca_file: str = ""

    @property
    def address(self) -> str:
        """For messages, so without a password."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def version(self) -> str | None:
        """None when no Ollama answers here."""
        try:
            version = self.request("GET", "/api/version", timeout=httpx.Timeout(5, connect=2)).get("version")
        except AccessError:
            raise
        except ModelError:
            return None
        return one_line(version) if version else None

    def request(
        self, method: str, path: str, body: Json | None = None, timeout: httpx.Timeout = QUICK
    ) -> Json:
        with self._client(timeout) as client:
            response = client.request(method, path, content=_encoded(body))
            return self._parsed(response.text, response.status_code)

    async def events(self, path: str, body: Json) -> AsyncGenerator[Json, None]:
        """Closing this closes the connection, which is how Ollama learns to stop."""
        with self._explained():
            async with (
                httpx.AsyncClient(**self._options(PATIENT)) as client,
                client.stream("POST", path, content=_encoded(body)) as response,
            ):
                if not response.is_success:
                    self._parsed(await response.aread(), response.status_code)
                pending = b""
                # httpx's own line reader also splits at U+0085, which JSON leaves unescaped.
                async for data in response.aiter_bytes():
                    *lines, pending = (pending + data).split(b"\n")
                    for line in filter(bytes.strip, lines):
                        yield self._parsed(line)

    def upload(self, digest: str, content: Iterable[bytes]) -> None:
        with self._client(PATIENT) as client:
            if client.head(f"/api/blobs/{digest}").is_success:
                return
            response = client.post(f"/api/blobs/{digest}", content=content)
            if not response.is_success:
                self._parsed(response.text, response.status_code)

    def not_running(self) -> ModelError:
        if self.own:
            return ModelError(
                "ibid's own Ollama has stopped. Try again to restart it, or run `ibid doctor`.", "unexplained"
            )
        if not is_loopback(self.url):
            return ModelError(
                f"Ollama at {self.address} cannot be reached. Check the network and OLLAMA_HOST.", "bad-host"
            )
        return ModelError(
            f"Ollama is not running at {self.address}. Start it, or run `ibid setup`.", "not-set-up"
        )

    def broke_off(self) -> ModelError:
        return ModelError(
            f"Ollama at {self.address} stopped before it finished. Try again, or run `ibid doctor`.",
            "unexplained",
        )

    def _options(self, timeout: httpx.Timeout) -> Json:
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        # Without trust_env, a proxy variable cannot take the workspace's text to another machine.
        return {
            "base_url": self.url,
            "timeout": timeout,
            "trust_env": False,
            "verify": tls(self.url.startswith("https:"), self.ca_file),
            "headers": {"Content-Type": "application/json", **bearer},
        }

    @contextmanager
    def _client(self, timeout: httpx.Timeout) -> Iterator[httpx.Client]:
        with self._explained(), httpx.Client(**self._options(timeout)) as client:
            yield client

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise tls_fault(error, self.address) or self.not_running() from error
        except httpx.TimeoutException as error:
            raise ModelError(
                f"Ollama at {self.address} did not reply in time. Restart it, or choose a smaller model.",
                "model-failed",
            ) from error
        except httpx.HTTPError as error:
            raise self.broke_off() from error

    def _parsed(self, text: str | bytes, status: int = 200) -> Json:
        try:
            value = json.loads(text)
        except ValueError:
            value = None
        if status in (401, 403) and (
            self.token or self.url.startswith("https:") or not is_loopback(self.url)
        ):
            cure = "Ask for a valid token" if self.token else f"Set {TOKEN_VARIABLE} or `ollama_token_file`"
            raise AccessError(
                f"The server at {self.address} refuses access (HTTP {status}). {cure}.", "bad-token"
            )
        if isinstance(value, dict) and "error" in value:
            # A proxy may quote the request's headers, and this message goes into the trace.
            reason = str(value["error"])
            raise RefusedError(reason.replace(self.token, "…") if self.token else reason, status)
        if not isinstance(value, dict) or status >= 300:
            raise ModelError(
                f"The server at {self.address} does not reply like Ollama (HTTP {status}). "
                "Check OLLAMA_HOST.",
                "bad-host",
            )
        return value


def _encoded(body: Json | None) -> bytes | None:
    """ASCII escapes carry even a lone surrogate, which an editor can send and UTF-8 cannot hold."""
    return None if body is None else json.dumps(body).encode()
