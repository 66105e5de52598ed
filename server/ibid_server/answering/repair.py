"""Gives each contradicted claim one more try, with the lines that contradict it."""

from ibid_server.answering import prompt
from ibid_server.answering.generation import complete
from ibid_server.answering.verifier import Verifier
from ibid_server.checking.claims import split_claims
from ibid_server.models.chat import ChatModel
from ibid_server.types import Claim

MOST_REPAIRS = 3
REPAIR_TOKENS = 80
REPAIR_SECONDS = 90


def contradicted(verifier: Verifier) -> list[Claim]:
    return [claim for claim in verifier.claims if claim.verdict == "contradicted"][:MOST_REPAIRS]


async def repair(model: ChatModel, verifier: Verifier, claim: Claim) -> None:
    """The wrong claim stays, marked. Its correction follows the answer, and is checked like the rest."""
    against = [citation for citation in verifier.checker.citations.all() if citation.id in claim.citations]
    reply = await complete(model, prompt.repair_messages(claim, against), REPAIR_TOKENS, REPAIR_SECONDS)
    if reply.strip():
        await verifier.remark("\n\n**Correction:** ")
        await verifier.feed(split_claims(reply.strip())[0].rstrip())
        await verifier.finish()
