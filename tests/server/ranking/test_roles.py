import pytest

from ibid_server.corpus.roles import Role, role_of

PATHS = {
    Role.CODE: ["app/authors_controller.rb", "license_check.py", "scripts/release", "src/history.ts"],
    Role.NOTE: [
        "README",
        "docs/testing/index.rst",
        "docs/history.md",
        "History/Rome.md",
        "apps/news/about.md",
    ],
    Role.TEST: ["tests/pay.py", "pay_test.go", "src/PayTest.java", "pay.spec.ts"],
    Role.CHANGELOG: [
        "CHANGELOG",
        "History.md",
        "docs/releases/1.2.txt",
        "cli/HISTORY.rst",
        "news/12.bugfix.rst",
    ],
    Role.GENERATED: ["vendor/x.go", "api_pb2.py", "locale/de.po"],
    Role.DATA: ["LICENSE", "LICENSE-MIT", "fixtures.json"],
}


@pytest.mark.parametrize("role", PATHS)
def test_a_path_tells_its_role(role):
    assert {path: role_of(path) for path in PATHS[role]} == dict.fromkeys(PATHS[role], role)
