"""pygls's protocol, changed so that every request gets a reply and custom params stay plain JSON.

On its own, pygls only logs a malformed message, and the editor waits for ever.
"""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcParseError
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

from ibid_server.lsp.limited_input import LimitedInput, TooLongError
from ibid_server.wire import to_wire


@dataclass(frozen=True)
class _Refused:
    id: int | str | None
    error: JsonRpcException


class Protocol(LanguageServerProtocol):
    @property
    def has_shut_down(self) -> bool:
        return self._shutdown

    async def listen(self, reader: LimitedInput) -> None:
        """Returns when the editor closes the stream."""
        self._loop = asyncio.get_running_loop()
        await self._loop.run_in_executor(ThreadPoolExecutor(1, "ibid-input"), self._read, reader)

    def _read(self, reader: LimitedInput) -> None:
        def not_json(error: Exception, _kind: object) -> None:
            problem = f"The message is not JSON: {error}. Send valid JSON."
            self._loop.call_soon_threadsafe(self._refuse, None, JsonRpcParseError(problem))

        while True:
            try:
                io_.run(threading.Event(), reader, self, error_handler=not_json)
                return
            except TooLongError as error:
                refusal = JsonRpcInvalidRequest(str(error), data=to_wire(error.notice))
                self.handle_message(_Refused(error.request_id, refusal))

    def structure_message(self, data: dict[str, Any]) -> Any:
        method, params = data.get("method"), data.get("params")
        if "jsonrpc" not in data or not isinstance(method, str):
            # The JSON parser offers every object, innermost first; responses are structured on arrival.
            return data
        if self.get_message_type(method) is None:
            if "id" in data:
                return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], params)
            return JsonRPCNotification(method, data["jsonrpc"], params)
        try:
            return super().structure_message(data)
        except JsonRpcException:
            problem = (
                f"The params of {method} are malformed. Send them as the LSP specification defines them."
            )
            return _Refused(data.get("id"), JsonRpcInvalidParams(problem))

    def handle_message(self, message: Any) -> None:
        """pygls calls this on the thread that reads."""
        self._loop.call_soon_threadsafe(self._dispatch, message)

    def _dispatch(self, message: Any) -> None:
        if isinstance(message, dict) and "method" not in message and {"result", "error"} & message.keys():
            message = super().structure_message({"jsonrpc": self.VERSION, **message})
        if getattr(message, "jsonrpc", None) == self.VERSION:
            super().handle_message(message)
        elif not isinstance(message, _Refused):
            request_id = message.get("id") if isinstance(message, dict) else getattr(message, "id", None)
            problem = 'The message is not a request. Send an object with "jsonrpc": "2.0" and a "method".'
            self._refuse(request_id, JsonRpcInvalidRequest(problem))
        elif message.id is None:
            warning = types.LogMessageParams(types.MessageType.Warning, message.error.message)
            self.notify(types.WINDOW_LOG_MESSAGE, warning)
        else:
            self._refuse(message.id, message.error)

    def _refuse(self, request_id: int | str | None, error: JsonRpcException) -> None:
        """pygls would leave out an id that is null."""
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error.to_response_error()})
