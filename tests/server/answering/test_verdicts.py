FILES = {"config.py": "retry_limit = 5\ntimeout_seconds = 30\n"}


def test_a_verdict_arrives_before_the_next_sentence_ends(workspace, scripted_ollama):
    scripted_ollama.reply("`retry_limit` is 3. ", "The value ", "of `timeout_seconds` ", "is 30.")
    ws = workspace(FILES, ollama_host=scripted_ollama.host)
    answer = ws.ask("What does retry_limit control?")
    events = [
        p.checked.claims[0].verdict if p.checked else p.delta for p in ws.progress if p.delta is not None
    ]
    assert events.index("contradicted") < events.index("is 30.") < events.index("supported")
    assert [claim for p in ws.progress if p.checked for claim in p.checked.claims][1:] == answer.claims


def test_a_contradicted_sentence_does_not_lead_an_answer(workspace, scripted_ollama):
    scripted_ollama.reply("`retry_limit` is 3.")
    answer = workspace(FILES, ollama_host=scripted_ollama.host).ask("What does retry_limit control?")
    assert "is 3" not in answer.text and "retry_limit = 5" in answer.text and answer.kind == "generated"
    assert answer.notices == [
        'The model began with "`retry_limit` is 3.", which is left out: '
        "`retry_limit` is 5 at config.py:1, not 3."
    ]


def test_a_saved_answer_is_no_support_for_a_later_one(workspace, scripted_ollama):
    claim = "The retry limit protects the billing gateway."
    scripted_ollama.reply(claim)
    note = f'<!-- ibid note 1 -->\n\n# Why?\n\n{claim} [config.py:1](config.py#L1 "ibid:1.abc")\n'
    answer = workspace(FILES | {"why.md": note}, ollama_host=scripted_ollama.host).ask("Why a retry limit?")
    assert [source.path for source in answer.sources] == ["config.py"]
    assert answer.claims[-1].verdict == "unverified"


def test_the_answer_comes_first_even_if_nothing_in_it_is_supported(workspace, scripted_ollama):
    scripted_ollama.reply("It depends on the phase of the moon.")
    answer = workspace(FILES, ollama_host=scripted_ollama.host).ask("What does retry_limit control?")
    assert (answer.kind, answer.text) == ("generated", "It depends on the phase of the moon.")
    assert [claim.verdict for claim in answer.claims] == ["unverified"]
    assert "retry_limit = 5" in answer.sources[0].quote
