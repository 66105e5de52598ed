"""The markers that a chat model reads and writes as structure, not as text."""

import re

_WORDS = (
    r"s|bos|eos|pad|unk|think|SYS|tool_call|tool_response|(?:start|end)_of_\w+|(?:start|end)_function_\w+"
    r"|unused\d+|extra_id_\d+|SPECIAL_\d+|im_start|im_end|endoftext"
)
_BAR = r"[|\uff5c]"
_SPECIAL = re.compile(
    rf"<(?={_BAR}[^\s<>]{{1,60}}>|\w{{1,60}}{_BAR}>|/?(?:{_WORDS})>)"
    r"|\[(?=/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|THINK|IMG|gMASK|img|img-\d+)\])"
)
_OPEN, _CLOSE = "<think>", "</think>"
# After a quotation mark, the tag is the answer's subject.
_TAG = re.compile(r"(?<![`\"'])</?think>")


def neutralised(text: str) -> str:
    """A tokenizer matches a special token exactly, so one space inside makes it ordinary text."""
    return _SPECIAL.sub(r"\g<0> ", text)


class ThoughtFilter:
    """Takes a reasoning model's `<think>` text out of a stream, wherever the deltas are cut."""

    def __init__(self) -> None:
        self._held = ""
        self._last = ""
        self._thinking = False

    def feed(self, delta: str) -> str:
        self._held += delta
        shown = ""
        while tag := self._next_tag():
            shown += self._release(tag[0])
            self._held = self._held[len(tag[1]) :]
            self._thinking = tag[1] == _OPEN
        return shown + self._release(self._settled())

    def finish(self) -> str:
        return self._release(len(self._held))

    def _next_tag(self) -> tuple[int, str] | None:
        if self._thinking:
            return (self._held.index(_CLOSE), _CLOSE) if _CLOSE in self._held else None
        match = _TAG.search(self._last + self._held, len(self._last))
        return (match.start() - len(self._last), match[0]) if match else None

    def _settled(self) -> int:
        """How much of the held text cannot be the start of a tag."""
        start = self._held.rfind("<")
        tail = self._held[start:]
        may_be_tag = start >= 0 and (_OPEN.startswith(tail) or _CLOSE.startswith(tail))
        return start if may_be_tag else len(self._held)

    def _release(self, length: int) -> str:
        text, self._held = self._held[:length], self._held[length:]
        if self._thinking:
            return ""
        text = text if self._last else text.lstrip()
        self._last = text[-1:] or self._last
        return text
