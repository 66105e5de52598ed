import pytest

from ibid_server.folders import cache_folder
from ibid_server.models.api import Ending, Model
from ibid_server.models.ollama_server import OllamaServer
from ibid_server.models.track_record import TrackRecord


def record(host="host", digest="model"):
    return TrackRecord(OllamaServer(f"http://{host}"), Model("name", digest))


def timed(prompt, tokens, seconds):
    record().end(record().begin(prompt), Ending(prompt_tokens=tokens, reading_seconds=seconds))
    return record().reading_speed()


def test_the_speed_is_remembered_for_one_host_and_model():
    timed("a" * 1000, 200, 10)
    assert record().reading_speed() == 20
    assert record("other", "model").reading_speed() is record("host", "other").reading_speed() is None


def test_a_cached_prefix_does_not_count_as_read():
    record().begin("a" * 1024)
    assert timed("a" * 1024 + "b" * 1024, 400, 10) == 20


def test_a_repeated_or_tiny_prompt_is_no_measure():
    timed("a" * 1000, 200, 10)
    assert timed("a" * 1000, 200, 0.01) == timed("b", 5, 2) == 20


def test_one_odd_timing_does_not_move_the_speed():
    speeds = [
        timed(letter * 1000, 200, seconds) for letter, seconds in zip("abc", [10, 10, 0.1], strict=True)
    ]
    assert speeds[-1] == 20


@pytest.mark.parametrize(
    "damage", ["{", "[]", '{"version": 9, "samples": [1.0], "prompts": []}', '{"version": 1, "samples": 1}']
)
def test_a_damaged_file_starts_afresh(damage):
    timed("a" * 1000, 200, 10)
    [file] = (cache_folder() / "speed").iterdir()
    file.write_text(damage)
    assert timed("b" * 1000, 200, 5) == 40
