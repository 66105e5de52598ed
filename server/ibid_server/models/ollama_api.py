"""Ollama's API, through the `ollama` package, with every failure turned into a line of cause and cure."""

import functools
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

import httpx

from ibid_indexer.config import is_loopback
from ibid_server.errors import ModelError
from ibid_server.models.access import OLLAMA, AccessError, tls, tls_fault
from ibid_server.models.api import (
    CONNECTING_SECONDS,
    PATIENT_SECONDS,
    QUICK_SECONDS,
    Endpoint,
    Json,
    RefusedError,
    encodable,
    one_line,
)
from ibid_server.models.progress import run_reporting

if TYPE_CHECKING:
    from ollama import AsyncClient, Client

QUICK = httpx.Timeout(QUICK_SECONDS, connect=CONNECTING_SECONDS)
PATIENT = httpx.Timeout(PATIENT_SECONDS, connect=CONNECTING_SECONDS)

Report = Callable[[int, int | None], None]
"""Takes the bytes that are done, and their total if that is known."""


class OllamaApi(Endpoint):
    @property
    def kind(self) -> str:
        return "Ollama"

    def version(self) -> str | None:
        """None when no Ollama answers here."""
        try:
            version = self.request("GET", "/api/version", timeout=httpx.Timeout(5, connect=2)).get("version")
        except AccessError:
            raise
        except ModelError:
            return None
        return one_line(version) if version else None

    def embed(self, model: str, texts: list[str]) -> Sequence[Sequence[float]]:
        with self._client(PATIENT) as client:
            return client.embed(model, list(map(encodable, texts))).embeddings

    def pull(self, model: str, report: Report) -> None:
        self._follow("pull", model, report)

    def create(self, model: str, report: Report, **fields: Any) -> None:
        self._follow("create", model, report, **fields)

    def request(
        self, method: str, path: str, body: Json | None = None, timeout: httpx.Timeout = QUICK
    ) -> Json:
        """For what the package lacks: the version, and `remote_host` in its `list` and `show`."""
        with self._client(timeout) as client:
            response = client._client.request(method, path, content=_encoded(body))
            return self._parsed(response.text, response.status_code)

    async def chat_events(self, request: Json) -> AsyncGenerator[Json, None]:
        """The package's `chat` cannot send `truncate`, and ends a line at U+0085, which JSON allows."""
        async with (
            self._async_client() as client,
            client._client.stream("POST", "/api/chat", content=_encoded(request)) as response,
        ):
            if not response.is_success:
                self._parsed(await response.aread(), response.status_code)
            pending = b""
            async for data in response.aiter_bytes():
                *lines, pending = (pending + data).split(b"\n")
                for line in filter(bytes.strip, lines):
                    yield self._parsed(line)

    def upload(self, digest: str, content: Iterable[bytes]) -> None:
        """The package's `create_blob` reports no progress, and sends a file that Ollama has already."""
        with self._client(PATIENT) as client:
            if client._client.head(f"/api/blobs/{digest}").is_success:
                return
            response = client._client.post(f"/api/blobs/{digest}", content=content)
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

    def _follow(self, job: Literal["pull", "create"], model: str, report: Report, **fields: Any) -> None:
        last: tuple[int, int | None] = (0, None)

        async def read() -> None:
            nonlocal last
            async with self._async_client() as client:
                async for event in await getattr(client, job)(model, stream=True, **fields):
                    if event.status == "success":
                        return
                    report(*(last := (event.completed or 0, event.total)))
            raise self.broke_off()

        run_reporting(read(), lambda: report(*last))

    @contextmanager
    def _client(self, timeout: httpx.Timeout) -> Iterator["Client"]:
        with self._explained(), self._made(_package().Client, timeout) as client:
            yield client

    @asynccontextmanager
    async def _async_client(self) -> AsyncIterator["AsyncClient"]:
        with self._explained():
            async with self._made(_package().AsyncClient, PATIENT) as client:
                yield client

    def _made(self, kind: Any, timeout: httpx.Timeout) -> Any:
        # A proxy variable or a redirect could take the workspace's text to another machine.
        verify = tls(self.url.startswith("https:"), self.ca_file)
        client = kind(self.url, timeout=timeout, verify=verify, trust_env=False, follow_redirects=False)
        # The package drops a URL's login, and sends any host OLLAMA_API_KEY, which is ollama.com's.
        client._client.base_url = self.url
        client._client.headers.pop("authorization", None)
        client._client.headers.update({"Authorization": f"Bearer {self.token}"} if self.token else {})
        return client

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from pydantic import ValidationError

        try:
            yield
        except _package().ResponseError as error:
            # Only the reply itself shows whether the words are Ollama's or a proxy's.
            if isinstance(cause := error.__context__, httpx.HTTPStatusError):
                self._parsed(cause.response.text, error.status_code)
            raise self.refusal(error.error) from None
        except (ValidationError, json.JSONDecodeError) as error:
            raise RefusedError("its reply cannot be read") from error
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise tls_fault(error, self.address, OLLAMA) or self.not_running() from error
        except httpx.TimeoutException as error:
            raise self.too_slow() from error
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
            cure = "Ask for a valid token" if self.token else f"Set {OLLAMA.secret} or `ollama_token_file`"
            raise AccessError(
                f"The server at {self.address} refuses access (HTTP {status}). {cure}.", "bad-token"
            ) from None
        if isinstance(value, dict) and "error" in value:
            raise self.refusal(str(value["error"]), status) from None
        if not isinstance(value, dict) or status >= 300:
            raise ModelError(
                f"The server at {self.address} does not reply like Ollama (HTTP {status}). "
                "Check OLLAMA_HOST.",
                "bad-host",
            ) from None
        return value


@functools.cache
def _package() -> ModuleType:
    """Imported late, because that is slow and a search has no use for it.

    The import ends by making a default client, which fails on a SOCKS ALL_PROXY or a malformed OLLAMA_HOST.
    The module with the classes is loaded by then.
    """
    with suppress(ImportError, ValueError, OSError, httpx.InvalidURL):
        import_module("ollama")
    return import_module("ollama._client")


def _encoded(body: Json | None) -> bytes | None:
    """ASCII escapes carry even a lone surrogate, which an editor can send and UTF-8 cannot hold."""
    return None if body is None else json.dumps(body).encode()
