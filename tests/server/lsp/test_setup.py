import pytest
from support.lsp import ReplyError
from support.scripted_ollama import HANG, Refusal

from ibid_server.config import Settings
from ibid_server.models import catalogue
from ibid_server.models.setup import Setup


def test_a_plan_downloads_nothing_and_a_run_reports_and_can_be_cancelled(editor, scripted_ollama):
    scripted_ollama.models.clear()
    scripted_ollama.add_model("vectors", "embedding")
    client = editor(capabilities={"workspace": {"workspaceFolders": True}}, OLLAMA_HOST=scripted_ollama.host)
    plan = client.request("ibid/setup")
    [suited] = [choice for choice in plan["choices"] if choice["recommended"]]
    assert (plan["ready"], plan["model"]) == (False, suited["name"])
    assert [step["downloadBytes"] for step in plan["steps"]] == [suited["downloadBytes"]]
    assert (scripted_ollama.sent("/api/pull"), client.request("ibid/models")["models"]) == ([], [])

    scripted_ollama.pull = (Refusal("no such host"),)
    with pytest.raises(ReplyError, match="cannot be pulled: no such host"):
        client.request("ibid/setup", {"run": True})

    scripted_ollama.pull = ({"total": 500_000, "completed": 1}, HANG)
    running = client.begin("ibid/setup", {"run": True, "token": 7})
    client.wait_for(lambda message: message.get("params", {}).get("total") == 500_000)
    client.notify("$/cancelRequest", {"id": running})
    with pytest.raises(ReplyError, match="ancel"):
        client.reply(running)
    assert scripted_ollama.disconnected.wait(60)

    scripted_ollama.pull = ()
    done = client.request("ibid/setup", {"run": True})
    assert (done["ready"], done["needsSetting"]) == (True, False)
    assert client.request("ibid/setup", {"run": True, "model": "other"})["needsSetting"]
    listed = client.request("ibid/models")
    assert ([m["name"] for m in listed["models"]], listed["current"]) == (
        [plan["model"], "other"],
        plan["model"],
    )


def test_a_bare_machines_plan_has_ollama_and_the_model(bare_machine):
    steps = Setup(Settings(embedder="none")).preview()
    assert [step.title.split()[0] for step in steps] == ["Install", "Pull"]
    assert all(step.download_bytes for step in steps)
    assert not bare_machine.folder.exists()


@pytest.mark.parametrize(
    ("gigabytes", "size"), [(2, "0.8b"), (4, "0.8b"), (8, "2b"), (16, "4b"), (128, "4b")]
)
def test_the_model_suits_the_memory(monkeypatch, gigabytes, size):
    monkeypatch.setattr(catalogue, "machine_memory", lambda: gigabytes * catalogue.GB)
    assert catalogue.suited_model() == f"qwen3.5:{size}"
