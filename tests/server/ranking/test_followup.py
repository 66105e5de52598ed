import pytest

from ibid_server.query.followup import standalone


@pytest.mark.parametrize(
    "question",
    [
        *("Who calls it?", "And on failure?", "Why?", "Where is that tested?", "Where are the tests?"),
        *("What is returned?", "What is the limit?", "How is the result cached?", "How are they stored?"),
        *("Where is the config?", "How do I call it?"),
    ],
)
def test_a_follow_up_inherits_the_subject(question):
    query = standalone(question, ["What does refund_order return?"])
    assert "refund_order" in [name.text for name in query.names]
    assert "refund" in query.terms


@pytest.mark.parametrize(
    "question",
    [
        "How are invoices numbered and stored?",
        "What is `send_mail`?",
        "How are blueprints registered?",
        "How does the router work?",
        "How do I register blueprints?",
        "What is a signal?",
        "How is the price cache filled, and who clears it?",
        "Which database engine does this project use?",
    ],
)
def test_a_new_subject_stands_alone(question):
    assert "refund" not in standalone(question, ["What does refund_order return?"]).terms


def test_a_subject_carries_through_several_follow_ups():
    assert "refund" in standalone("Why?", ["What does refund_order return?", "Who calls it?"]).terms
