"""Which lines an answer is made from, and what is shown of them without a model."""

import pytest

FILLER = "".join(f"    ledger.note_{n}(basket.item_{n})\n" for n in range(40))
SHOP = {
    "shop/limits.py": "# Copyright 2020 The Shop\nimport os\n\nMOST_PARCELS = 63\nCOLOUR = 'red'\n",
    "shop/post.py": (
        "import logging\n\nfrom shop.limits import MOST_PARCELS\n\n\n"
        f"def dispatch(basket, ledger):\n{FILLER}"
        "    if basket.is_abroad:\n"
        "        if len(basket.parcels) > MOST_PARCELS:\n"
        '            raise ValueError(f"too many parcels for {basket.country}: split the order")\n'
        f"{FILLER}"
    ),
    "shop/desk.py": "from shop.post import dispatch\n\n\ndef close_day(all):\n    dispatch(all[0], BOOK)\n",
    "tests/test_post.py": "def test_too_many_parcels():\n    assert 'too many parcels' in attempt(99)\n",
}


def read(answer):
    return "\n".join(source.quote for source in answer.sources)


def test_a_statement_comes_with_its_signature_its_guards_and_the_constant_from_another_file(workspace):
    answer = workspace(SHOP, evidence_chars=500).ask("How many parcels are too many?", generate=False)
    for line in ("def dispatch(", "if basket.is_abroad:", "raise ValueError", "MOST_PARCELS = 63"):
        assert line in read(answer)
    for line in ("Copyright", "import logging", "note_20"):
        assert line not in read(answer)


def test_without_a_model_the_answer_is_the_deciding_lines(workspace):
    answer = workspace(SHOP).ask("How many parcels are too many?", generate=False)
    assert "MOST_PARCELS = 63" in answer.text[:600] and "raise ValueError" in answer.text[:600]
    assert {claim.verdict for claim in answer.claims} == {"supported"} and len(answer.text) < 1000


def test_the_model_is_shown_the_gaps(workspace, scripted_ollama):
    workspace(SHOP, ollama_host=scripted_ollama.host, evidence_chars=500).ask(
        "When are there too many parcels?"
    )
    assert "def dispatch(basket, ledger):\n    ...\n" in scripted_ollama.sent()[0]["messages"][-1]["content"]


def test_a_message_with_its_parts_filled_in_leads_to_its_line(workspace):
    answer = workspace(SHOP).ask("ValueError: too many parcels for Peru: split the order", generate=False)
    assert "raise ValueError" in answer.claims[0].text


def test_a_frame_s_own_line_comes_first(workspace):
    answer = workspace(SHOP, evidence_chars=300).ask(
        'File "/srv/shop/post.py", line 27, in dispatch', generate=False
    )
    assert "ledger.note_20(" in answer.claims[0].text


def test_a_long_signature_does_not_part_a_function_from_its_body(workspace):
    parameters = "".join(f"    option_{n}: int,\n" for n in range(20))
    ws = workspace({"a.py": f"def ship(\n{parameters}) -> None:\n    raise Overweight(scale.reading)\n"})
    assert ws.ask("When is a parcel overweight on the scale?", generate=False).sources[0].symbol == "ship"


def test_of_a_note_the_paragraph_that_answers_is_chosen(workspace):
    others = "".join(f"Shelf {n} holds tins of paint and some brushes.\n\n" for n in range(12))
    ws = workspace(
        {"shed.md": f"# Shed\n\n{others}The spare key hangs behind the ladder.\n"}, evidence_chars=150
    )
    answer = ws.ask("Where does the spare key hang?", generate=False)
    assert "behind the ladder" in answer.text and "Shelf 3" not in read(answer)


@pytest.mark.parametrize(
    ("question", "asked", "most_tokens"),
    [
        ("How many parcels are too many?", "exact value", 200),
        ("Explain dispatch step by step", "steps in order", 600),
        ("How do I dispatch parcels abroad?", "lines of code", 400),
        ("Wann wird der Fehler in dispatch mit den parcels geworfen?", "Write in German.", 320),
    ],
)
def test_the_question_decides_the_shape_of_the_answer(
    workspace, scripted_ollama, question, asked, most_tokens
):
    workspace(SHOP, ollama_host=scripted_ollama.host).ask(question)
    request = scripted_ollama.sent()[-1]
    assert asked in request["messages"][-1]["content"] and request["options"]["num_predict"] == most_tokens


def test_the_model_gives_the_code_s_words_for_a_question_in_everyday_ones(workspace, scripted_ollama):
    files = {
        "net.py": "def resend(call):\n    for attempt in range(3):\n        backoff(attempt)\n",
        "desk.py": "def greet(who):\n    # The other side hears hello, and may hang up.\n    who.say(1)\n",
    }
    ws = workspace(files, ollama_host=scripted_ollama.host)
    question = (
        "if the other side just hangs up on us, will it maybe dial again a bit later, or does it give up?"
    )
    assert "backoff" not in read(ws.ask(question, generate=False))
    scripted_ollama.reply('["resend", "backoff", "attempt", "socket", "delay"]')
    scripted_ollama.reply("It tries three times.")
    answer = ws.ask(question)
    assert "backoff" in read(answer) and answer.text == "It tries three times."
    again = ws.ask(question)
    assert (again.cached, again.sources, len(scripted_ollama.sent())) == (True, answer.sources, 2)


def test_a_question_about_the_tests_is_answered_from_them(workspace):
    answer = workspace(SHOP).ask("What does test_too_many_parcels attempt?", generate=False)
    assert "tests/test_post.py" in [citation.path for citation in answer.citations]


def test_an_answer_that_lacks_a_word_names_the_linked_folder_that_may_have_it(workspace, tmp_path_factory):
    ws = workspace({"home.md": "# Home\n\nThe roses by the shed are red.\n"})
    (ws.root / "Garden").symlink_to(tmp_path_factory.mktemp("garden"))
    answer = ws.ask("Are the red roses by the shed fragrant?", generate=False)
    assert answer.kind == "quoted" and "Garden" in answer.notices[0]
    assert ws.ask("Are the roses by the shed red?", generate=False).notices == []
