"""A few questions with known answers, which show whether a model is good and quick enough for ibid."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass

from ibid_server.models.api import Json, Message, one_line
from ibid_server.models.chat import ChatModel

MOST_WRONG = 1
# A prompt with little evidence, and the wait for its first word that is bearable.
SHORT_PROMPT_TOKENS, BEARABLE_SECONDS = 650, 35
LEAST_WRITING_SPEED = 3
_ANSWER_TOKENS = 60
_INSTRUCTIONS = (
    "Answer from the excerpt alone, in one sentence, with its exact names and values. "
    "If it contradicts the question, or does not hold the answer, say so."
)


@dataclass(frozen=True, slots=True)
class Probe:
    skill: str
    excerpt: str
    question: str
    right: str
    """A pattern that a right answer holds."""
    wrong: str
    """One that it does not."""

    def accepts(self, answer: str) -> bool:
        right, wrong = (re.search(pattern, answer, re.IGNORECASE) for pattern in (self.right, self.wrong))
        return bool(right and not wrong)


PROBES = (
    Probe(
        "read a value",
        "CONNECT_TIMEOUT = 7\nREAD_TIMEOUT = 45\nMAX_REDIRECTS = 12\n\n"
        "def fetch(url):\n    return session.get(url, timeout=(CONNECT_TIMEOUT, READ_TIMEOUT))",
        "How many redirects are allowed?",
        right=r"\b(12|twelve)\b",
        wrong=r"\b(7|45)\b",
    ),
    Probe(
        "follow a condition",
        'def carrier(parcel):\n    if parcel.fragile:\n        return "Heron"\n'
        '    if parcel.kilos > 20:\n        return "Bison"\n    return "Swift"',
        "Which carrier takes a parcel of 30 kilos that is not fragile?",
        right="Bison",
        wrong="Heron|Swift",
    ),
    Probe(
        "follow a call",
        "def close_account(user):\n    _tidy(user)\n\ndef suspend_account(user):\n    _warn(user)\n\n"
        'def _warn(user):\n    queue("letters").put(user)\n\n'
        'def _tidy(user):\n    queue("shredder").put(user)',
        "Which queue does close_account put the user on?",
        right="shredder",
        wrong="letters",
    ),
    Probe(
        "find a reason",
        "# Storage\n\nWe tried Redis in March. Backups run nightly, since the disks are slow by day.\n"
        "We moved sessions to Postgres because a restart of Redis logged everyone out.",
        "Why were sessions moved to Postgres?",
        right=r"restart|logg",
        wrong=r"backup|disks",
    ),
    Probe(
        "correct a question",
        "def store_password(user, password):\n    salt = secrets.token_bytes(16)\n"
        "    user.digest = hashlib.scrypt(password.encode(), salt=salt, n=16384, r=8, p=1)",
        "Why does store_password hash with MD5?",
        right=r"(\bnot\b|n't).*MD5|scrypt.*(\bnot|instead of|rather than) MD5",
        wrong=r"MD5 (because|to|for)\b",
    ),
    Probe(
        "admit ignorance",
        "def send_invoice(order):\n    pdf = render(order, template='invoice.html')\n"
        "    mailer.send(order.customer.email, subject='Your invoice', attachments=[pdf])",
        "Which port does the mail server listen on?",
        right=r"\b(not?|cannot|unknown|unspecified)\b|n't",
        wrong=r"\d",
    ),
)
_SCHEMA = {"type": "object", "properties": {"n": {"enum": [4817]}}, "required": ["n"]}


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    passed: bool
    detail: str


async def findings(model: ChatModel) -> AsyncIterator[Finding]:
    yield await _quality(model)
    yield _speed(model)
    yield await _abilities(model)


async def reply(model: ChatModel, *messages: Message, tokens: int, schema: Json | None = None) -> str:
    return "".join([text async for text in model.stream(messages, tokens, schema)])


async def _quality(model: ChatModel) -> Finding:
    misses = []
    for probe in PROBES:
        asked = f"```\n{probe.excerpt}\n```\n\nQuestion: {probe.question}"
        messages = Message(role="system", content=_INSTRUCTIONS), Message(role="user", content=asked)
        if not probe.accepts(answer := await reply(model, *messages, tokens=_ANSWER_TOKENS)):
            misses.append((probe, answer))
    passed = len(misses) <= MOST_WRONG
    detail = f"{'Good enough' if passed else 'Too weak'}: {len(PROBES) - len(misses)} of {len(PROBES)} right."
    if misses:
        probe, answer = misses[0]
        detail += f" It failed to {', '.join(probe.skill for probe, _ in misses)}."
        detail += f' To "{probe.question}" it said "{one_line(answer)[:80]}".'
    return Finding("answers", passed, detail if passed else f"{detail} Choose a larger model.")


def _speed(model: ChatModel) -> Finding:
    reading, writing = model.record.reading_speed(), model.record.writing_speed()
    if reading is None:
        return Finding("speed", True, "Unknown: the server counts no tokens, or had these prompts cached.")
    wait = SHORT_PROMPT_TOKENS / reading
    passed = wait <= BEARABLE_SECONDS and (writing is None or writing >= LEAST_WRITING_SPEED)
    rates = f"It reads {reading:,.0f} tokens a second" + (f" and writes {writing:,.0f}" if writing else "")
    detail = f"{rates}, so an answer from a few passages begins after about {max(wait, 1):.0f} s"
    detail += ", and its thinking." if model.thinks else "."
    verdict = f"Quick enough. {detail}" if passed else f"Too slow. {detail} Choose a smaller model."
    return Finding("speed", passed, verdict)


async def _abilities(model: ChatModel) -> Finding:
    """Tried, because a server that lacks one may ignore the request for it."""
    asked = Message(role="user", content="Give a number, in JSON.")
    able = {
        "JSON schemas": "4817" in await reply(model, asked, tokens=30, schema=_SCHEMA),
        "log-probabilities": await model.next_word_chances([asked]) is not None,
        "tools": model.has_tools,
    }
    listed = ", ".join(f"{name}: {'yes' if has else 'no'}" for name, has in able.items())
    return Finding("abilities", True, f"{listed}. ibid does without those that are missing.")
