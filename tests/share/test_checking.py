"""`ibid check` reads remote sources."""

import shutil

from support.team import BILLING

from ibid_server.engine import NoteFile

TAX = {"tax.py": "def sales_tax(amount):\n    return amount * 21 // 100\n"}
CLAIMS = ["Invoices go out on the first Monday of each month.", "`sales_tax()` returns `amount * 21 // 100`."]


def test_a_note_s_claims_and_names_are_checked_against_a_remote_source(user, store):
    user(BILLING | TAX).ibid("share", "publish", store)
    reader = user()
    reader.ibid("source", "add", "team", store)
    filler = " ".join(f"Walrus{number} sleeps." for number in range(80))
    note = reader.root / "note.md"
    note.write_text(f"{CLAIMS[0]}\n\n{filler}\n\n{CLAIMS[1]}\n\n`lost_levy()` is in `billing/tax.py:2`.\n")
    checked = reader.ibid("check", note)
    cited = {one["id"]: (one["source"], one["path"]) for one in checked["citations"]}
    supported = {one["text"].strip(): one for one in checked["claims"] if one["verdict"] == "supported"}
    places = [cited[supported[claim]["citations"][0]] for claim in CLAIMS]
    assert places == [("team", "billing/README.md"), ("team", "billing/tax.py")]
    assert "".join(claim["text"] for claim in checked["claims"]) == NoteFile.read(str(note)).text
    assert [one["message"].split()[3] for one in checked["stale"]] == ["`lost_levy`"]

    shutil.rmtree(store)
    result = reader.run("check", "--strict", note)
    assert (result.exit_code, result.stderr.count("The source team was not searched")) == (0, 1)
