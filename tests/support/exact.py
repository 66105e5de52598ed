"""Reads an exact answer: its sentences, the places of its items, and what it says that it left out."""

from ibid_server.types import FROM_THE_INDEX


def _stated(ws, question):
    claims = ws.ask(question, generate=False).claims
    return claims if any(claim.reason == FROM_THE_INDEX for claim in claims) else []


def said(ws, question):
    """All but the items, without backticks. It is empty if the answer is not exact."""
    texts = (claim.text.strip() for claim in _stated(ws, question))
    return " ".join(text for text in texts if not text.startswith("- ")).replace("`", "")


def places(ws, question):
    return [claim.text.split("`")[1] for claim in _stated(ws, question) if claim.text.startswith("- ")]
