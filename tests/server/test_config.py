import pytest
from support.disk import write

from ibid_server.config import load_settings
from ibid_server.errors import ConfigError
from ibid_server.folders import config_file


def test_each_source_overrides_the_weaker_ones(tmp_path, monkeypatch):
    config_file().write_text('version = 1\nmodel = "user"')
    assert load_settings(tmp_path).model == "user"
    write(tmp_path, {".ibid.toml": 'model = "workspace"'})
    assert load_settings(tmp_path, {"model": ""}).model == "workspace"
    assert load_settings(tmp_path, {"model": "editor", "serverPath": "x"}).model == "editor"
    monkeypatch.setenv("IBID_MODEL", "variable")
    assert load_settings(tmp_path, {"model": "editor"}, {"model": None}).model == "variable"
    assert load_settings(tmp_path, {"model": "editor"}, {"model": "flag"}).model == "flag"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    write(tmp_path, {".ibid.toml": '# mine\r\nexclude = ["café/"]\r\n'.encode(encoding)})
    assert load_settings(tmp_path).exclude == ("café/",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model = ", r"\.ibid\.toml cannot be read as TOML.*Correct it"),
        pytest.param("max_file_bytes = " + "9" * 5000, "cannot be read as TOML", id="a huge number"),
        ('modle = "x"', "Did you mean `model`"),
        ('max_file_bytes = "big"', "a whole number"),
        ("max_file_bytes = true", "a whole number"),
        ('exclude = "build"', "a list of patterns"),
        ('embedder = "bert"', '"minilm", "granite", "none"'),
        ("version = 2", "Upgrade ibid"),
        ('ollama_host = "example.org"', "may not set `ollama_host`"),
        ("index_secrets = true", "may not set `index_secrets`"),
        ('model = "example.org/team/model"', "may not set `model`"),
    ],
)
def test_a_wrong_workspace_file_gets_its_cause_and_cure(tmp_path, text, message):
    write(tmp_path, {".ibid.toml": text})
    with pytest.raises(ConfigError, match=message):
        load_settings(tmp_path)


def test_a_wrong_variable_is_named(monkeypatch):
    monkeypatch.setenv("IBID_MAX_FILES", "many")
    with pytest.raises(ConfigError, match="IBID_MAX_FILES is 'many'"):
        load_settings()
