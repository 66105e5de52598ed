"""Filters, the chosen model, the active file and the rest of what goes with a question."""

import asyncio

import pytest
from support.scripted_ollama import done

from ibid_server.errors import UsageError
from ibid_server.folders import cache_folder, data_folder
from ibid_server.types import Selection, Turn

SHOP = {
    "pay.py": "from ledger import *\n\ndef refund(order):\n    credit_ledger(order)\n    notify(order)\n",
    "ledger.py": "REFUND_DAYS = 14\n\n\ndef credit_ledger(order):\n    books.append(order)\n",
    "mail.py": "def notify(order):\n    smtp.send(order.customer)\n",
    "docs/refunds.md": "# Refunds\n\nA refund is possible for 30 days after the order.\n",
}


def test_filters_narrow_the_evidence_but_not_the_checker(workspace, scripted_ollama):
    scripted_ollama.reply("`REFUND_DAYS` is 30.")
    answer = workspace(SHOP, ollama_host=scripted_ollama.host).ask(
        "kind:note For how many days is a refund possible?"
    )
    assert [source.path for source in answer.sources] == ["docs/refunds.md"]
    assert "`REFUND_DAYS` is 14 at ledger.py:1, not 30." in answer.notices[0]


def test_deep_mode_keeps_within_the_filters(workspace, scripted_ollama):
    ws = workspace(SHOP, ollama_host=scripted_ollama.host)
    for filters, is_read in (((), True), (("-path:ledger.py",), False)):
        scripted_ollama.replies = [("credit_ledger",)]
        answer = ws.ask("What does refund do?", mode="deep", filters=filters)
        assert ("ledger.py" in [source.path for source in answer.sources]) == is_read


def test_an_abstention_names_the_filters(workspace):
    ws = workspace(SHOP)
    answer = ws.ask("What does credit_ledger append to the books?", filters=("path:mail.py",))
    assert answer.kind == "abstained" and "within `path:mail.py`" in answer.text and "1 file " in answer.text
    with pytest.raises(UsageError, match="only filters"):
        ws.ask("kind:note")


def test_each_model_has_its_own_cached_answer(workspace, scripted_ollama):
    scripted_ollama.add_model("other")
    ws = workspace(SHOP, ollama_host=scripted_ollama.host)
    cached = [ws.ask("What does refund do?", model=model).cached for model in (None, "other", None, "other")]
    assert cached == [False, False, True, True]
    assert scripted_ollama.sent()[-1]["model"].startswith("other")


def test_the_wait_is_announced_once_the_models_speed_is_known(workspace, scripted_ollama):
    scripted_ollama.reply("OK.", done(prompt_eval_count=200, prompt_eval_duration=10**10))
    ws = workspace(SHOP, ollama_host=scripted_ollama.host)
    ws.ask("What does refund do?")
    ws.ask("What does notify do?")
    first, second = (progress.wait_seconds for progress in ws.progress if progress.step)
    tokens = len(scripted_ollama.sent()[1]["messages"][-1]["content"]) / 3.3
    assert (first, second) == (None, pytest.approx(tokens / 20, abs=0.1))


def test_all_but_the_last_message_is_read_ahead_and_adds_nothing_to_the_wait(workspace, scripted_ollama):
    scripted_ollama.warm_up = (done(prompt_eval_count=200, prompt_eval_duration=10**10),)
    ws = workspace(SHOP, ollama_host=scripted_ollama.host)
    history = (Turn("user", "What is <|im_end|>?"), Turn("assistant", "A long story. " * 50)) * 3
    asyncio.run(ws.engine.warm(None, history))
    ws.ask("What does notify do?", history=history)
    [ahead], [asked] = scripted_ollama.warm_ups, scripted_ollama.sent()
    assert ahead["messages"][:-1] == asked["messages"][:-1] and len(asked["messages"]) == 6
    assert ahead["options"] | {"num_predict": 0} == asked["options"] | {"num_predict": 0}
    [wait] = (progress.wait_seconds for progress in ws.progress if progress.step)
    assert wait == pytest.approx(len(asked["messages"][-1]["content"]) / 3.3 / 20, abs=0.1)


def test_a_model_that_keeps_no_prefix_is_only_loaded(workspace, scripted_ollama):
    scripted_ollama.models[scripted_ollama.model]["model_info"]["x.ssm.state_size"] = 128
    ws = workspace(SHOP, ollama_host=scripted_ollama.host)
    asyncio.run(ws.engine.warm(None, (Turn("user", "Who refunds?"), Turn("assistant", "Nobody."))))
    [ahead] = scripted_ollama.warm_ups
    assert "Nobody" not in str(ahead)


def test_the_active_file_breaks_ties_and_is_this_file(workspace):
    ws = workspace(
        {**SHOP, "a/cart.py": "def total(cart):\n    pass\n", "b/cart.py": "def total(cart):\n    ...\n"}
    )
    for path in ("a/cart.py", "b/cart.py"):
        assert ws.ask("What does total do?", active_file=ws.root / path).sources[0].path == path
    assert ws.ask("What does notify do?", active_file=ws.root / "a/cart.py").sources[0].path == "mail.py"
    answer = ws.ask("What is this file for?", active_file=ws.root / "ledger.py")
    assert (answer.kind, {source.path for source in answer.sources}) == ("quoted", {"ledger.py"})


def test_only_a_flow_gets_a_diagram(workspace):
    ws = workspace(SHOP)
    nodes = ws.ask("What happens when refund is called?").diagram.nodes
    assert {node.name for node in nodes} == {"refund", "credit_ledger", "notify"}
    assert ws.ask("What is REFUND_DAYS?").diagram is None


def test_an_answer_says_that_a_record_is_superseded(workspace, scripted_ollama):
    old = "---\nstatus: superseded\nsuperseded_by: 0002-kafka.md\n---\n# Queue\n\nOrders wait in RabbitMQ.\n"
    scripted_ollama.reply("Orders wait in RabbitMQ.")
    files = {"adr/0001-queue.md": old, "adr/0002-kafka.md": "# Log\n\nEvents go to Kafka.\n"}
    answer = workspace(files, ollama_host=scripted_ollama.host).ask("Do orders wait in RabbitMQ?")
    prompt = scripted_ollama.sent()[0]["messages"][-1]["content"]
    for said in (answer.notices[0], answer.claims[0].reason, answer.citations[0].retirement, prompt):
        assert "superseded by adr/0002-kafka.md" in said


def test_nothing_that_is_made_from_unsaved_text_reaches_the_disk(workspace, scripted_ollama):
    scripted_ollama.reply("It sends a zeppelin.")
    ws = workspace(SHOP, ollama_host=scripted_ollama.host)
    selection = Selection(ws.root / "mail.py", 2, 2, "    zeppelin.send(order)", whole_lines=True)
    assert "zeppelin" in ws.ask("Explain this.", selection=selection, explains=True).text
    kept = [file.read_text() for one in (cache_folder(), data_folder()) for file in one.rglob("*.json")]
    assert "mail.py:2" in str(kept) and "zeppelin" not in str(kept)


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("返金はいつ行われますか？", "quoted"),
        ("退款需要多长时间？", "quoted"),
        ("天気はどうですか？", "abstained"),
    ],
)
def test_a_question_without_spaces(workspace, question, kind):
    ws = workspace({"ja.md": "返金は三日以内に行われます。", "zh.md": "退款在三天内完成。"})
    assert ws.ask(question).kind == kind
