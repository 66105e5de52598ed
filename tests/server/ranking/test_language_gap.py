"""The default embedder knows English only, and says so where that may be why little was found."""

import pytest

ENGLISH = {"boiler.md": "The boiler is serviced in September, and the plumber sends the bill.\n"}
GERMAN = {"miete.md": "Die Kündigungsfrist für die Wohnung ist mit dem Vermieter noch nicht geklärt.\n"}


@pytest.mark.parametrize(
    ("notes", "question", "embedder", "opening"),
    [
        (ENGLISH, "Wann wird die Heizung gewartet?", "minilm", "The question is not in English"),
        (GERMAN, "What is the notice period of the flat?", "minilm", "Some notes are not in English"),
        (GERMAN, "Wie lang ist die Kündigungsfrist der Wohnung?", "minilm", None),
        (ENGLISH, "Which planets have rings?", "minilm", None),
        (ENGLISH, "Wann wird die Heizung gewartet?", "none", None),
    ],
)
def test_the_other_embedder_is_offered(workspace, notes, question, embedder, opening):
    ws = workspace(notes, embedder=embedder)
    for result in (ws.engine.search(question), ws.ask(question, generate=False)):
        offers = [one.text.partition(",")[0] for one in result.problems if one.code == "english-only"]
        assert offers == [opening] * bool(opening)
