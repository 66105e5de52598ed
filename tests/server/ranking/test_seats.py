"""A reason is seen although a great deal of code is named for the question's subject."""

import pytest
from support.history import record

CODE = {
    f"app/{name}/token_cache.py": f"def expire_token_cache(hourly):\n    return {name}(hourly)\n"
    for name in ("web", "jobs", "mail", "admin", "cli", "feeds")
}
WHY = "Why does the token cache expire hourly?"
STATEMENT = "Tokens are cached, and cached tokens expire hourly"


@pytest.fixture
def commented(workspace):
    ws = workspace(CODE)
    record(ws.root, f"Act on the audit\n\n{STATEMENT}, as the auditors demand.")
    ws.engine.update()
    return ws


def test_a_commit_comes_second_and_so_reaches_the_model(commented):
    hits = commented.search(WHY)
    assert [bool(hit.commit) for hit in hits[:2]] == [False, True]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert any(source.commit for source in commented.ask(WHY, generate=False).sources[:2])


@pytest.mark.parametrize("query", ["Where does the token cache expire hourly?", f"{WHY} -kind:commit"])
def test_it_has_no_seat_unless_why_is_asked_and_the_filters_allow_it(commented, query):
    assert not any(hit.commit for hit in commented.search(query)[:5])


def test_mentions_keep_their_places(commented):
    hits = commented.search("Why do auditors demand that tokens expire in @web/ and @cli/?")
    assert [bool(hit.commit) for hit in hits[:3]] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "is_seated"),
    [
        (f"{STATEMENT}, because keys leak.", True),
        (f"{STATEMENT}.", False),
        ("Boats wait, because the tide turns hourly.", False),
        (f"---\nstatus: deprecated\n---\n{STATEMENT}, because keys leak.", False),
    ],
)
def test_a_manual_has_a_seat_for_a_matching_reason_that_still_holds(workspace, text, is_seated):
    ws = workspace(CODE | {"manual.md": text})
    assert any(hit.path.endswith(".md") for hit in ws.search(WHY)[:5]) == is_seated
