import pytest
from click.testing import CliRunner
from release.declared import command_line
from release.user import RELEASES, User


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def user(release, tmp_path, scripted_ollama, monkeypatch):
    """Someone who has used the release, and has just upgraded."""

    def execute(words):
        result = CliRunner().invoke(command_line(), words, catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr

    upgraded = User(tmp_path.resolve(), execute, scripted_ollama, monkeypatch)
    upgraded.restore(release)
    return upgraded
