"""Reduces a question to what it asks, so that rewordings are equal and nothing else is.

Vectors cannot do this: they put "enable X" nearer to "disable X" than to most of its rewordings.
"""

import re

from ibid_server.query.words import is_code_shaped

_COURTESY = re.compile(
    r"^\s*((please|(can|could|would) you|(tell|show) me|explain( to me)?|describe|do you know"
    r"|i('d| would) like to know|i want to know|i wonder)\b[ ,:]*)+|[ ,]*\b(please|thanks)\W*$",
    re.IGNORECASE,
)
_QUOTED = r"`[^`]+`|\"[^\"]*\"|(?<!\w)'[^']+'(?!\w)"
_TOKEN = re.compile(rf"{_QUOTED}|\w+(?:n't)?|'s\b|(?:[^\w\s?,.]|[?,.](?=\S))+")
_VERBS = frozenset(
    {"return", "call", "work", "use", "raise", "throw", "mean", "take", "need", "contain", "happen"}
)
_FILLER = frozenset(
    {"a", "an", "the", "do", "does", "is", "are", "'s", "exactly", "actually", "really", "just"}
)
_SAME = {"which": "what", "doesn't": "not", "don't": "not", "isn't": "not", "aren't": "not"}
_KINDS = frozenset({"function", "method", "class"})


def gist(question: str) -> list[str]:
    """The words that carry meaning, in order. Negations, prepositions, numbers and operators all do."""
    tokens = _TOKEN.findall(_COURTESY.sub("", question.replace("\u2019", "'")).rstrip("!?. "))
    names = [token.startswith("`") or is_code_shaped(token) for token in tokens]
    words = [
        token.strip("`").removesuffix("()") if names[place] else _normal(token, first=not place)
        for place, token in enumerate(tokens)
        if names[place] or not _is_filler(token, beside_a_name=any(names[max(place - 1, 0) : place + 2]))
    ]
    return _active(words)


def _is_filler(token: str, beside_a_name: bool) -> bool:
    if token.lower() in _FILLER:
        return token != "A"  # as in "plan A"
    return beside_a_name and (token in _KINDS or token == "()")


def _normal(token: str, first: bool) -> str:
    """A capital inside a sentence may tell a class from a variable, so it stays."""
    word = token.lower() if first and token.istitle() else token
    return _SAME.get(word, word[:-1] if word.endswith("s") and word[:-1] in _VERBS else word)


def _active(words: list[str]) -> list[str]:
    """To ask what is returned by X is to ask what X returns."""
    match words:
        case ["what", participle, "by", agent]:
            verbs = [verb for verb in _VERBS if participle == f"{verb.removesuffix('e')}ed"]
            return ["what", agent, *verbs] if verbs else words
    return words
