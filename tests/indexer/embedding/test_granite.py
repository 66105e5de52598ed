import numpy as np
import pytest

from ibid_indexer.embedding import granite
from ibid_indexer.embedding.granite import Granite
from ibid_indexer.errors import IbidError


@pytest.mark.slow
def test_the_converted_model_gives_the_cosines_on_its_model_card(tmp_path):
    embedder = Granite(tmp_path)
    passage = "富士山は、静岡県と山梨県にまたがる活火山で、標高3776.12 mで日本最高峰の独立峰である。"
    vectors = embedder.embed(
        ["What is the tallest mountain in Japan?", "ドイツの首都はどこですか？", "", "a " * 900]
    )
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[:2] @ embedder.embed_query(passage) == pytest.approx([0.8869, 0.7534], abs=0.015)


@pytest.mark.slow
def test_a_question_finds_a_note_in_another_language_and_no_other(workspace):
    notes = {
        "a.md": "Die Kündigungsfrist für die Wohnung beträgt drei Monate zum Monatsende.\n",
        "b.md": "La chaudière est révisée chaque année en septembre par le plombier.\n",
        "c.md": "領収書は翌月五日までに経理部へ提出する。\n",
    }
    ws = workspace(notes, embedder="granite")
    ws.engine.update(all_vectors=True)
    assert ws.paths("When is the boiler serviced?")[0] == "b.md"
    assert "五日" in ws.ask("What is the deadline for handing in receipts?", generate=False).text
    assert ws.ask("Which planets have rings?", generate=False).kind == "abstained"


def test_damaged_weights_are_named(tmp_path, monkeypatch):
    (weights := tmp_path / "model.safetensors").write_text("cut short")
    monkeypatch.setattr(granite, "model_file", lambda *_: weights)
    with pytest.raises(IbidError, match=r"model\.safetensors is damaged"):
        Granite(tmp_path).embed_query("x")
