"""With the real entailment model."""

from ibid_server.checking.checker import check_text
from ibid_server.cross_encoders.judge import entailment
from ibid_server.errors import IbidError

NOTES = {
    "billing.md": "# Billing\n\nThe accountant sends each invoice to the customer "
    "on the first of the month.\n"
}
PARAPHRASE = "Customers get their invoices from the accountant at the start of each month."


def test_the_judge_vouches_for_a_paraphrase_and_not_for_its_words_in_other_roles(workspace, monkeypatch):
    monkeypatch.delenv("IBID_JUDGE")
    engine = workspace(NOTES, embedder="minilm").engine
    [claim] = engine.check(PARAPHRASE).claims
    assert (claim.verdict, claim.grounds) == ("supported", "judge")
    for false in ("The accountant never sends an invoice.", "Invoices are sent at the end of the month."):
        assert engine.check(false).claims[0].verdict == "unverified"
    assert entailment("The bank was slow.", "The bank was fast.") < 0.1


def test_without_the_judge_a_paraphrase_is_unverified(workspace):
    assert workspace(NOTES).engine.check(PARAPHRASE).claims[0].verdict == "unverified"


def test_a_judge_that_cannot_be_had_is_asked_once_and_loses_no_other_verdict(workspace):
    asked = []

    def offline(*pair):
        asked.append(pair)
        raise IbidError("No connection.")

    quotation = "The accountant sends each invoice to the customer on the first of the month."
    text = f"{PARAPHRASE} {PARAPHRASE} {quotation}"
    claims = check_text(workspace(NOTES).engine.workspace.view(), text, judge=offline).claims
    assert [claim.verdict for claim in claims] == ["unverified", "unverified", "supported"]
    assert len(asked) == 1
