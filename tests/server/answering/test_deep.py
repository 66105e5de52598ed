FILES = {
    "signup.py": 'from vault import keep\ndef join(user):\n    """Sign up a visitor."""\n    keep(user)\n',
    "vault.py": "from grind import scramble\n\n\ndef keep(who):\n    rows.append(scramble(who.secret))\n",
    "grind.py": "ROUNDS = 12\n\n\ndef scramble(text):\n    return bcrypt(text, ROUNDS)\n",
    "audit.py": "def write_audit_log():\n    pass\n",
}
QUESTION = "How does a visitor sign up?"


def paths(answer):
    return [source.path for source in answer.sources]


def test_calls_are_followed_to_code_that_shares_no_word_with_the_question(workspace):
    ws = workspace(FILES)
    assert paths(ws.ask(QUESTION, generate=False)) == ["signup.py"]
    assert paths(ws.ask(QUESTION, generate=False, mode="deep")) == ["signup.py", "vault.py", "grind.py"]


def test_a_question_about_a_flow_follows_a_call_unasked_and_gives_the_caller_first(workspace):
    answer = workspace(FILES).ask("Walk me through how a visitor signs up", generate=False)
    assert [citation.path for citation in answer.citations][:2] == ["signup.py", "vault.py"]


def test_a_real_model_gets_through_deep_mode(workspace, ollama):
    answer = workspace(FILES, ollama_host=ollama.host, model=ollama.model).ask(QUESTION, mode="deep")
    assert (answer.kind, paths(answer)[:3]) == ("generated", ["signup.py", "vault.py", "grind.py"])


def test_a_contradicted_claim_stays_marked_and_gets_one_correction(workspace, scripted_ollama):
    for reply in ("Ciphers vary widely. `ROUNDS` is 4.", "`ROUNDS` is 12. More words."):
        scripted_ollama.reply(reply)
    answer = workspace(FILES, ollama_host=scripted_ollama.host).ask(
        "How many ROUNDS does scramble take?", mode="deep"
    )
    assert answer.text == "Ciphers vary widely. `ROUNDS` is 4.\n\n**Correction:** `ROUNDS` is 12."
    assert [claim.verdict for claim in answer.claims[1:]] == ["contradicted", "none", "supported"]
    assert "ROUNDS = 12" in scripted_ollama.sent()[1]["messages"][-1]["content"]
