import pytest

FILES = {
    "mail.py": '''def send_receipt(order):
    """Mails the receipt to the customer after the payment.

    The order decides the language. The footer is fixed. The subject is short.
    A copy goes to the accountant.

    Returns True if the total is under 20. It checks if the total is over 500.
    """
''',
}


def verdicts(workspace, scripted_ollama, text):
    scripted_ollama.reply(text)
    ws = workspace(FILES, ollama_host=scripted_ollama.host)
    ws.ask("What does send_receipt do?")
    return [claim.verdict for step in ws.progress if step.checked for claim in step.checked.claims]


@pytest.mark.parametrize("name", ["`send_receipt`", "Send_receipt"])
def test_a_restatement_of_one_place_is_supported(workspace, scripted_ollama, name):
    assert verdicts(
        workspace, scripted_ollama, f"{name} mails the receipt to the customer after the payment."
    ) == ["supported"]


@pytest.mark.parametrize(
    "text",
    [
        "`send_receipt` mails the receipt to the customer and the accountant's subject.",
        "The receipt object is passed to the customer class.",
        "The receipt is mailed to the customer by Mail-Receipt.",
        "`send_receipt` mails the receipt to ~/customer.",
        "It returns True if the total is over 500.",
    ],
)
def test_a_sentence_assembled_from_the_source_s_words_is_not(workspace, scripted_ollama, text):
    assert verdicts(workspace, scripted_ollama, text) == ["unverified"]


@pytest.mark.parametrize(
    "sequel", ["This mails the receipt to the customer after the payment.", "\n\nreceipt to the customer."]
)
def test_a_sentence_that_builds_on_an_unsupported_one_is_not_supported(workspace, scripted_ollama, sequel):
    assert "supported" not in verdicts(workspace, scripted_ollama, f"A cron job wakes hourly. {sequel}")


@pytest.mark.parametrize(
    ("written", "claim"),
    [
        ("Uploads over 10 MB are rejected.", "Uploads under 10 MB are rejected."),
        ("Some plugins run in a sandbox.", "Most plugins run in a sandbox."),
        ("Admins can delete projects.", "Admins must delete projects."),
        ("Tokens are stored on disk in development builds.", "Tokens are stored on disk."),
        ("In development builds, tokens are stored on disk.", "Tokens are stored on disk."),
        ("Tokens are stored on disk, unless a vault is set.", "Tokens are stored on disk."),
    ],
)
def test_a_quotation_keeps_every_word_that_qualifies_it(workspace, written, claim):
    claims = workspace({"notes.md": written}).engine.check(f"{written} {claim}").claims
    assert [one.verdict for one in claims] == ["supported", "unverified"]
