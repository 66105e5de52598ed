import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support.ollama import ollama_program

from ibid_server.errors import ModelError

START = "from ibid_server.models.own_server import OwnOllama; print(OwnOllama().start().url)"


@pytest.fixture
def own(bare_machine):
    bare_machine.adopt(ollama_program(), private=True)
    return bare_machine


def state(own):
    return json.loads((own.folder / "server.json").read_text())


def test_processes_share_one_server_that_outlives_them_and_holds_no_pipe(own):
    callers = [subprocess.Popen([sys.executable, "-c", START], stdout=subprocess.PIPE) for _ in range(2)]
    urls = {caller.communicate()[0].decode().strip() for caller in callers}
    assert urls == {own.start().url}


def test_it_listens_on_loopback_with_the_cloud_off(own):
    own.start()
    process = psutil.Process(state(own)["pid"])
    assert {c.laddr.ip for c in process.net_connections()} == {"127.0.0.1"}
    assert process.environ()["OLLAMA_NO_CLOUD"] == "1"


def test_it_starts_again_after_a_stop(own):
    first = own.start()
    assert (own.stop(), own.stop(), first.version()) == (True, False, None)
    assert own.start().version()


def test_a_pid_and_a_port_that_others_took_after_a_reboot_are_left_alone(own, scripted_ollama):
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as other:
        stale = {**state(own), "pid": other.pid, "port": scripted_ollama.server_port}
        (own.folder / "server.json").write_text(json.dumps(stale))
        assert not own.stop()
        assert own.start().address != scripted_ollama.host
        assert (other.poll(), scripted_ollama.requests) == (None, [])


def test_a_program_that_exits_points_to_its_log(bare_machine):
    bare_machine.adopt(Path(sys.executable), private=True)
    with pytest.raises(ModelError, match=r"did not start.*server\.log"):
        bare_machine.start()
    assert "serve" in bare_machine.log.read_text()


@pytest.mark.parametrize("damage", ["", '{"version": 1, "pid": "x"}', '{"version": 99}'])
def test_a_damaged_record_means_not_set_up(own, damage):
    (own.folder / "server.json").write_text(damage)
    assert not own.is_set_up()
