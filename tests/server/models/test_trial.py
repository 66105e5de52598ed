import json

import pytest
from click.testing import CliRunner
from support.scripted_ollama import chances, done

from ibid_server.cli import main
from ibid_server.models.trial import PROBES

RIGHT = [
    "Up to 12 redirects are allowed, as `MAX_REDIRECTS` says.",
    'It goes with "Bison".',
    "It calls `_tidy`, which puts the user on the `shredder` queue.",
    "A restart of Redis logged everyone out.",
    "It doesn't use MD5; it hashes with `hashlib.scrypt`.",
    "The excerpt does not say.",
]
WRONG = [
    "7 are allowed.",
    "Swift, or perhaps Bison.",
    "The letters queue.",
    "Because the disks are slow by day.",
    "It hashes with MD5 because scrypt is not quick.",
    "It is not stated, so port 25.",
]


def test_each_probe_tells_a_right_answer_from_a_wrong_one_and_from_an_echo():
    for probe, right, wrong in zip(PROBES, RIGHT, WRONG, strict=True):
        assert [probe.accepts(text) for text in (right, wrong, probe.question, "")] == [
            True,
            False,
            False,
            False,
        ]


def tried(tmp_path, *arguments):
    result = CliRunner().invoke(main, ["doctor", "--model", *arguments, "--root", str(tmp_path), "--json"])
    report = json.loads(result.stdout)
    assert result.exit_code == (not report["ok"])
    return {check["name"]: f"{check['state']} {check['detail']}" for check in report["checks"]}


@pytest.fixture
def answering(scripted_ollama, monkeypatch):
    def queue(answers, seconds):
        monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
        scripted_ollama.add_model("other")
        figures = {"prompt_eval_count": 130, "prompt_eval_cached_count": 0, "eval_count": 20}
        scripted_ollama.reply("Hello.")
        for answer in answers:
            scripted_ollama.reply(
                answer, done(**figures, prompt_eval_duration=seconds * 10**9, eval_duration=10**9)
            )
        scripted_ollama.reply("Seven.")
        scripted_ollama.reply(chances(Seven=0.5))

    return queue


def test_a_good_and_quick_model_passes_with_one_miss(tmp_path, answering):
    answering([*RIGHT[:5], WRONG[5]], seconds=2)
    checks = tried(tmp_path, "other")
    assert checks["model"].startswith("ok other answers")
    assert checks["answers"].startswith("ok Good enough: 5 of 6 right. It failed to admit ignorance.")
    assert checks["speed"].startswith("ok Quick enough. It reads 65 tokens a second and writes 20")
    assert checks["abilities"].startswith("ok JSON schemas: no, log-probabilities: yes, tools: no.")


def test_a_weak_and_slow_model_fails_twice(tmp_path, answering):
    answering([*WRONG[:2], *RIGHT[2:]], seconds=13)
    checks = tried(tmp_path)
    assert checks["answers"].startswith("failed Too weak: 4 of 6") and "7 are allowed" in checks["answers"]
    assert checks["speed"].startswith("failed Too slow.") and "about 65 s" in checks["speed"]


def test_a_missing_model_is_asked_nothing(tmp_path, answering):
    answering([], seconds=1)
    assert list(tried(tmp_path, "typo")) == ["model"]


@pytest.mark.slow
def test_the_real_135m_model_is_too_weak_and_its_server_able(tmp_path, llama_server, monkeypatch):
    monkeypatch.setenv("IBID_OPENAI_URL", llama_server.url)
    checks = tried(tmp_path)
    assert checks["answers"].startswith("failed Too weak"), checks
    assert "tokens a second and writes" in checks["speed"]
    assert checks["abilities"].startswith("ok JSON schemas: yes, log-probabilities: yes")
