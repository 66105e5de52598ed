"""What the user adds to a saved answer is evidence, and what ibid wrote is not."""

from hashlib import sha256

import pytest

from ibid_indexer.chunking.saved_answers import written_rows
from ibid_server.notes import note_text

FILES = {"pay.py": "def refund(order):\n    return ledger.credit(order.total)\n"}
ADDED = "Dana approves every `CHARGEBACK_WAIVER` on Thursdays."
LINK = '[pay.py:1-2](pay.py#L1-L2 "ibid:1.abc")'


def exported(text):
    hashes = " ".join(sha256(line.strip().encode()).hexdigest()[:6] for line in text.split("\n"))
    return f"<!-- ibid conversation 1 {hashes} -->\n\n{text}"


@pytest.mark.parametrize("mention", ["", " @note.md"])
@pytest.mark.parametrize("is_conversation", [False, True])
def test_an_answer_reads_what_the_user_added_and_nothing_that_ibid_wrote(workspace, mention, is_conversation):
    ws, question = workspace(FILES), "How does refund credit the ledger?"
    text = note_text(question, ws.ask(question, generate=False), ws.root / "note.md")
    if is_conversation:
        text = exported(f"## {question}\n\n`refund` credits the ledger. (`pay.py:2`)\n")
    ws.write("note.md", text)
    assert {source.path for source in ws.ask(question, generate=False).sources} == {"pay.py"}
    assert ("note.md" in ws.paths(question)) != is_conversation
    ws.write("note.md", f"{text}\n{ADDED}\n")
    answer = ws.ask(f"Who approves a `CHARGEBACK_WAIVER`?{mention}", generate=False)
    assert answer.kind == "quoted"
    assert ADDED in answer.text
    assert "ledger.credit" not in "".join(one.quote for one in answer.sources if one.path == "note.md")
    assert ws.paths("Dana approves") == ["note.md"]


@pytest.mark.parametrize(
    "body",
    [
        f"It pays, e.g. `refund`. {LINK} It is slow. *(unverified: No `a`. Closest: `b`.)*\n\nMINE.",
        f"It pays. {LINK}\nMINE.",
        f"MINE.\nIt pays. {LINK}",
        f"It pays. {LINK} MINE",
        f"It pays. {LINK} Says MINE. It is slow. *(unverified)*",
        f"- It pays. {LINK}\n- MINE\n- It is slow. **(contradicted: No.)**",
        f"```\ncode\n```\n\n{LINK}\n\n## MINE\n\n~~~MINE\nMINE\n~~~\n\n*(notice: So.)*",
        f"It pays\nback.\n{LINK} It is\nslow. _(unverified: Nothing\nsays this.)_\n\n> MINE",
    ],
)
def test_the_user_s_lines_are_told_from_ibid_s(body):
    lines = f"<!-- ibid note 1 -->\n\n# Why?\n\n{body}\n".split("\n")
    written = written_rows("\n".join(lines))
    theirs = [line for row, line in enumerate(lines) if line and row not in written]
    assert theirs == [line for line in lines if "MINE" in line or "~~~" in line]
