import pytest
from support.ollama import ollama_program

from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.models.server_choice import PROBE_VARIABLE, find_server, installed_program


def test_with_nothing_there_ollama_is_not_installed(bare_machine):
    with pytest.raises(ModelError, match=r"not installed\. Run `ibid setup`"):
        find_server(Settings())


def test_an_installed_ollama_is_not_started_before_setup(bare_machine, closed_host, monkeypatch):
    monkeypatch.setenv("PATH", str(ollama_program().parent))
    with pytest.raises(ModelError, match=f"not running at {closed_host}"):
        find_server(Settings())


def test_a_running_ollama_is_found(bare_machine, scripted_ollama, monkeypatch):
    monkeypatch.setenv(PROBE_VARIABLE, scripted_ollama.host)
    assert find_server(Settings()).address == scripted_ollama.host


def test_ibids_own_comes_before_one_that_was_started_later(bare_machine, scripted_ollama, monkeypatch):
    bare_machine.adopt(ollama_program(), private=True)
    monkeypatch.setenv(PROBE_VARIABLE, scripted_ollama.host)
    assert find_server(Settings()).own


def test_a_named_host_is_never_replaced_by_ibids_own(bare_machine, closed_host):
    bare_machine.adopt(ollama_program(), private=True)
    with pytest.raises(ModelError, match=f"not running at {closed_host}"):
        find_server(Settings(ollama_host=closed_host))
    assert not bare_machine.stop()


def test_the_current_folder_cannot_supply_the_program(bare_machine, monkeypatch):
    monkeypatch.chdir(ollama_program().parent)
    monkeypatch.setenv("PATH", ".")
    assert installed_program() is None
