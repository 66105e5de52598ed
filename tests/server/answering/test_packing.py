from ibid_server.answering.prompt import evidence_budget
from ibid_server.config import Settings


def function(name, filler_lines, last="pass"):
    body = "".join(f"    value_{n} = compute({n}, {name!r:.3}x')\n" for n in range(filler_lines))
    return f"def {name}():\n{body}    {last}\n"


def test_a_long_chunk_is_trimmed_to_the_lines_that_matter(workspace):
    ws = workspace({"a.py": function("run", 18, "retry_forever()")}, evidence_chars=400)
    quotes = [source.quote for source in ws.ask("Where is retry_forever?").sources]
    assert quotes[0].startswith("def run():") and quotes[-1].endswith("retry_forever()")
    assert sum(map(len, quotes)) <= 400


def test_neighbours_become_one_passage_with_the_lines_between(workspace):
    text = function("open_valve", 11) + "\n \n" + function("close_valve", 11)
    [source] = workspace({"a.py": text}).ask("What do open_valve and close_valve do?").sources
    assert source.quote == text.rstrip()


def test_the_model_reads_a_duplicate_once(workspace):
    ws = workspace({"a/x.py": function("refund", 2), "b/x.py": function("refund", 2)})
    assert len(ws.ask("What does refund do?").sources) == 1


def test_the_budget_follows_the_model_s_speed_within_its_context():
    slow, usual, fast = (evidence_budget(Settings(), speed) for speed in (2, 30, 5000))
    assert 1000 < slow < usual < fast < Settings().context_tokens * 3
