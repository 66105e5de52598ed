"""The OpenAI protocol, through the `openai` package, with each failure as a line of cause and cure."""

import json
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx2
import openai

from ibid_server.errors import ModelError
from ibid_server.models.access import OPENAI, AccessError, tls, tls_fault
from ibid_server.models.api import (
    CONNECTING_SECONDS,
    PATIENT_SECONDS,
    QUICK_SECONDS,
    Endpoint,
    Json,
    encodable,
)

# The package adds headers from OPENAI_* variables, which are meant for another host.
_HEADERS = frozenset({"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"})


class OpenAIApi(Endpoint):
    """Replies are read as plain JSON, since much that ibid needs is outside OpenAI's own types."""

    def get(self, path: str) -> Json:
        """`path` is below the API's address, or else a whole URL."""
        with self._client(QUICK_SECONDS) as client:
            return self._checked(client.get(path, cast_to=object))

    def embed(self, model: str, texts: list[str]) -> Sequence[Sequence[float]]:
        body = {"model": model, "input": list(map(encodable, texts)), "encoding_format": "float"}
        with self._client(PATIENT_SECONDS) as client:
            rows = self._checked(client.post("/embeddings", body=body, cast_to=object)).get("data") or ()
        return [row.get("embedding") for row in sorted(rows, key=lambda row: row.get("index", 0))]

    async def chat_chunks(self, body: Json) -> AsyncGenerator[Json, None]:
        async def scrub(request: httpx2.Request) -> None:
            self._scrub(request)

        with self._explained():
            http = httpx2.AsyncClient(**self._transport(), event_hooks={"request": [scrub]})
            async with openai.AsyncOpenAI(**self._options(PATIENT_SECONDS), http_client=http) as client:
                chunks = await client.post(
                    "/chat/completions",
                    body={**body, "stream": True},
                    cast_to=object,
                    stream=True,
                    stream_cls=openai.AsyncStream[object],
                )
                async with chunks:
                    async for chunk in chunks:
                        yield self._checked(chunk)

    def unlike_the_api(self, status: int = 200) -> ModelError:
        return ModelError(
            f"{self.url} does not reply like an OpenAI-compatible server (HTTP {status}). "
            f"Check {OPENAI.address}, which usually ends in /v1.",
            OPENAI.bad_address,
        )

    @contextmanager
    def _client(self, seconds: float) -> Iterator[openai.OpenAI]:
        with self._explained():
            http = httpx2.Client(**self._transport(), event_hooks={"request": [self._scrub]})
            with openai.OpenAI(**self._options(seconds), http_client=http) as client:
                yield client

    def _transport(self) -> dict[str, Any]:
        # A proxy variable or a redirect could take the workspace's text to another machine.
        verify = tls(self.url.startswith("https:"), self.ca_file)
        return {"verify": verify, "trust_env": False, "follow_redirects": False}

    def _options(self, seconds: float) -> dict[str, Any]:
        timeout = httpx2.Timeout(seconds, connect=CONNECTING_SECONDS)
        return {"base_url": self.url, "api_key": "set by _scrub", "timeout": timeout, "max_retries": 0}

    def _scrub(self, request: httpx2.Request) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers.update({"Authorization": f"Bearer {self.token}"} if self.token else {})

    def _checked(self, reply: object) -> Json:
        if not isinstance(reply, dict):
            raise self.unlike_the_api()
        if reply.get("error"):  # LM Studio sends some with status 200
            raise self.refusal(_reason(reply["error"]))
        return reply

    @contextmanager
    def _explained(self) -> Iterator[None]:
        # The package's errors quote the reply, which may quote the key, so none is kept as a cause.
        try:
            yield
        except openai.APIStatusError as error:
            raise self._status_fault(error.status_code, error.body) from None
        except openai.APIConnectionError as error:
            raise self._connection_fault(error) from None
        except openai.APIError as error:
            raise self.refusal(_reason(error.body)) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise self.refusal("its reply cannot be read") from None

    def _status_fault(self, status: int, body: object) -> ModelError:
        if status in (401, 403):
            cure = f"{'Correct' if self.token else 'Set'} {OPENAI.secret}"
            return AccessError(
                f"The server at {self.address} refuses access (HTTP {status}). {cure}.", OPENAI.bad_secret
            )
        is_a_page = not body or (isinstance(body, str) and body.startswith("<"))
        if status < 400 or (status < 500 and is_a_page):
            return self.unlike_the_api(status)
        reason = f"HTTP {status}" if is_a_page else _reason(body)
        if status == 503 and "loading" in reason.lower():
            return ModelError(f"The server at {self.address} is still loading its model. Try again soon.")
        return self.refusal(reason, status)

    def _connection_fault(self, error: openai.APIConnectionError) -> ModelError:
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            return tls_fault(error, self.address, OPENAI) or ModelError(
                f"No server answers at {self.address}. Start it, or correct {OPENAI.address}.",
                OPENAI.bad_address,
            )
        return self.too_slow() if isinstance(error, openai.APITimeoutError) else self.broke_off()


def _reason(error: object) -> str:
    return str(error.get("message") or error.get("detail") or error if isinstance(error, dict) else error)
