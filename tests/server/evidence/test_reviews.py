"""`impact` and `changes`."""

import json

import pytest
from click.testing import CliRunner
from support.disk import git, isolate_home
from support.history import record

from ibid_server.cli import main
from ibid_server.errors import IbidError, UsageError
from ibid_server.types import Selection

PAY = """\
RETRY_LIMIT = 3


class Bank:
    def settle(self, amount, timeout=30):
        return amount


class SlowBank(Bank):
    def settle(self, amount, timeout=30):
        return amount - 1


def refund_order(bank: Bank, order):
    return bank.settle(order.total)
"""
GUIDE = """\
# Guide

Call `refund_order` to give money back.

`RETRY_LIMIT` is 3, so a payment is tried that often.

Pass `--dry-run` to try it out. `--port` defaults to 8000.

It [waits for the bank](../pay.py#L5-L6).
"""
KEYS = "".join(f'    "KEY_{number}": 0,\n' for number in range(20)) + "}"
FILES = {
    "pay.py": PAY,
    "desk.py": "from pay import refund_order\n\n\ndef cancel(bank, order):\n    refund_order(bank, order)\n",
    "till.py": "def close(drawer):\n    drawer.settle(0)\n",
    "cli.py": 'parser.add_argument("--dry-run")\nparser.add_argument("--port", default=8000)\n',
    "web.ts": "export function quarrel(people) {\n  people.settle();\n}\n",
    "tests/test_desk.py": "from desk import cancel\n\n\ndef test_cancel():\n    cancel(None, None)\n",
    "docs/guide.md": GUIDE,
    "docs/upgrading.md": "# Upgrading\n\n`refund_order` was once slower.\n",
    "CHANGELOG.md": "# 1.0\n\nAdd `refund_order`.\n",
}


@pytest.fixture
def shop(workspace, tmp_path, monkeypatch):
    isolate_home(tmp_path, monkeypatch)
    ws = workspace(FILES)
    record(ws.root, "Open the shop")
    return ws


def places(answer, verdict="supported"):
    """Of the listed lines, each with its remark."""
    labels = {one.id: one.label for one in answer.citations}
    items = (one for one in answer.claims if one.text.startswith("- ") and one.verdict == verdict)
    return {
        labels[one.citations[0]]: one.text.rpartition("` (")[2].strip(")\n") * ("` (" in one.text)
        for one in items
    }


def untrue(answer):
    labels = {one.id: one.label for one in answer.citations}
    return {labels[one.citations[0]]: one.reason for one in answer.claims if one.verdict == "contradicted"}


def test_impact_has_users_by_distance_overrides_tests_and_notes(shop):
    answer = shop.ask("What breaks if I change Bank.settle?")
    assert places(answer) == {
        "pay.py:5": "",
        "pay.py:15": "",
        "till.py:2": "by name alone",
        "desk.py:5": "through `refund_order`",
        "pay.py:10": "",
        "tests/test_desk.py:5": "through `cancel`",
        "docs/guide.md:9": "",
    }
    assert "2 calls away: `cancel`" in answer.text and "overridden in `SlowBank`" in answer.text
    assert "Call `refund_order` to give" in shop.ask("The impact of refund_order").text


def test_a_selection_stands_for_the_definition_around_it(shop):
    def opening(start, end):
        return (
            shop.ask("What breaks if I change this?", selection=Selection(shop.root / "pay.py", start, end))
            .claims[0]
            .text
        )

    assert ("`Bank.settle`" in opening(6, 6), "`Bank` reaches" in opening(4, 6)) == (True, True)
    with pytest.raises(UsageError, match="in no definition"):
        shop.ask("What breaks if I change this?", selection=Selection(shop.root / "desk.py", 1, 1))


def test_impact_names_the_files_that_usually_change_too(shop):
    for fee in (1, 2):
        record(shop.root, f"Charge {fee}", {"pay.py": f"{PAY}FEE = {fee}\n", "fees.sql": f"select {fee};\n"})
    shop.engine.update()
    assert (
        "Of 3 commits to `pay.py`, 2 changed `fees.sql` too." in shop.ask("The impact of refund_order").text
    )


def test_a_called_variable_that_has_methods_of_its_own_is_resolved(workspace):
    script = """\
export class Door {
  close() {}
}
export const make = build()
make.extra = 1
export function run() {
  const made = make()
  made.close()
}
"""
    assert "`run`" in workspace({"make.js": script}).ask("What breaks if I change Door.close?").text


def test_words_that_only_sound_like_a_review_are_searched_for(shop):
    assert "reaches" not in shop.ask("What is the impact of refunds?", generate=False).text


def test_changes_are_told_by_symbol_with_what_they_reach(shop):
    edited = PAY.replace("return amount\n", "return amount * 2\n").replace("= 3\n", "=  3  # Enough.\n")
    shop.write("pay.py", edited + "\n\ndef audit(): ...\n")
    shop.remove("till.py")
    text = shop.ask("What do my changes affect?").text
    for said in ("Added: `audit`.", "Changed: `Bank.settle`.", "Removed: `close`.", "Tests: `test_cancel`."):
        assert said in text
    assert "No line of the docs" in text


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("pay.py", "LIMIT = 3", "LIMIT = 7", {"docs/guide.md:5": "`RETRY_LIMIT` is now `7`"}),
        ("pay.py", "RETRY_LIMIT", "TRIES", {"docs/guide.md:5": "`RETRY_LIMIT` is gone"}),
        ("cli.py", "--dry-run", "--pretend", {"docs/guide.md:7": "`--dry-run` is gone"}),
        ("cli.py", "8000", "9000", {"docs/guide.md:7": "`--port` is now `9000`"}),
        ("pay.py", "timeout=30", "timeout=60", {}),
        ("pay.py", "\n", "\r\n", {}),
    ],
)
def test_the_docs_that_a_change_makes_untrue(shop, path, old, new, expected):
    shop.write(path, FILES[path].replace(old, new))
    assert untrue(shop.ask("Review my changes")) == expected


@pytest.mark.parametrize(
    ("path", "old", "new", "page", "reason"),
    [
        ("cli.py", 'option("--eager/--lazy")', "", "Pass `--lazy` to wait.", "`--lazy` is gone"),
        ("cli.js", 'option("-p, --port <n>")', "", "Pass `--port`.", "`--port` is gone"),
        (
            "app.py",
            "D = {\n" + '    "ENV": 1,\n' + KEYS,
            "D = {\n" + KEYS,
            "Set `ENV` first.",
            "`ENV` is gone",
        ),
        (
            "app.py",
            'D = {"USE_TLS":   True}',
            'D = {"USE_TLS":   False}',
            "`USE_TLS` is `True`.",
            "`USE_TLS` is now `False`",
        ),
        (
            "log.js",
            "const { mergeRule, level } = opts",
            "const { level } = opts",
            "Give a `mergeRule`.",
            "`mergeRule` is gone",
        ),
        (
            "app.js",
            "function f(o) {\n  const useHead = o.useHead ?? false\n}",
            "const defaults = { useHead: true }",
            "### `useHead`\n\nDefault: `false`",
            "`useHead` is now `true`",
        ),
        (
            "api.py",
            "def get(url, retries=1): ...",
            "def get(url): ...",
            "Call `get(url, retries=2)`.",
            "`retries` is gone from `get`",
        ),
        ("shop/ext.py", "x = 1", None, "Import from `shop.ext`.", "`shop/ext.py` is gone"),
        (
            "app.py",
            "class J:\n    def is_json(self): return self.is_json",
            "class J(lib.J): ...",
            "See `is_json`.",
            None,
        ),
        ("app.js", "router({ mustMatch: true })", "router({})", "```js\nuse({ mustMatch: true })\n```", None),
        ("a.d.ts", "interface P {\n  levelFirst: boolean\n}", "interface P {}", "Set `levelFirst`.", None),
        (
            "old.py",
            "class TakeFirst: ...",
            "x = 1",
            "    from loaders import TakeFirst\n\nUse `TakeFirst`.",
            None,
        ),
        ("shop/__init__.py", "x = 1", "", "It is all in `shop/__init__.py`.", None),
        (
            "a.js",
            "const idleTimeout = 30e3",
            "const idleTimeout = 60e3",
            "`idleTimeout` defaults to `30e3`.",
            "`idleTimeout` is now `60000`",
        ),
        (
            "demo.py",
            "root_logger = get()",
            "x = 1",
            "```\nroot_logger = get()\n```\n\nUse `root_logger`.",
            None,
        ),
        ("tls.py", "def shake(client_cert): ...", "x = 1", "Give it `keys/client_cert.pem`.", None),
        ("env.py", 'get("LC_ALL")', "x = 1", "```\nexport LC_ALL=C\n```", None),
        ("a.go", "const MaxIdle int = 5", "const MaxIdle int = 6", "`MaxIdle` is 5.", "`MaxIdle` is now `6`"),
        (
            "A.java",
            "class A {\n  static int maxIdle = 5;\n}",
            "class A {\n  static int maxIdle = 6;\n}",
            "`maxIdle` is 5.",
            "`maxIdle` is now `6`",
        ),
        (".eslintrc.json", '{"rules": {"no-unused-vars": 1}}', "{}", "Turn on `no-unused-vars`.", None),
        ("package.json", '{\n"standard": {}\n}', "{}", "We use `standard`.", None),
    ],
)
def test_what_docs_can_and_cannot_lose(workspace, tmp_path, monkeypatch, path, old, new, page, reason):
    isolate_home(tmp_path, monkeypatch)
    ws = workspace({path: f"{old}\n", "guide.md": f"# Guide\n\n{page}\n"})
    record(ws.root, "Begin")
    ws.remove(path) if new is None else ws.write(path, f"{new}\n")
    assert list(untrue(ws.ask("Review my changes")).values()) == [reason] * bool(reason)


def test_a_renamed_function_is_untrue_in_the_guide_and_not_in_what_tells_of_the_past(shop):
    shop.write("pay.py", PAY.replace("refund_order", "repay"))
    assert "still named in `cancel`" in shop.ask("Review my changes").text
    shop.write("desk.py", FILES["desk.py"].replace("refund_order", "repay"))
    assert list(untrue(shop.ask("Review my changes"))) == ["docs/guide.md:3"]


@pytest.mark.parametrize(
    ("caller", "is_left"),
    [
        ("import bank.utils\ndef cancel():\n    bank.utils.refund_order()\n", False),
        ("from bank import utils\ndef cancel():\n    utils.refund_order()\n", False),
        ("from bank import refund_order\ndef cancel():\n    refund_order()\n", False),
        ("from bank import refund_order as undo\ndef cancel():\n    undo()\n", False),
        ("import bank, pay\ndef cancel():\n    bank.refund_order(pay.refund_order())\n", True),
        (FILES["desk.py"], True),
    ],
)
def test_a_librarys_namesake_is_no_use_of_what_was_removed(shop, caller, is_left):
    shop.write("desk.py", caller)
    shop.remove("pay.py")
    assert ("still named" in shop.ask("Review my changes").text) == is_left


def test_a_rename_counts_while_an_import_of_the_old_name_is_left(shop):
    shop.write("docs/api.md", "# API\n\nSee `pay.refund_order`.\n")
    record(shop.root, "Tell more")
    shop.write("pay.py", PAY.replace("refund_order", "repay"))
    assert "docs/api.md:3" in untrue(shop.ask("Review my changes"))


def test_a_key_that_the_tests_still_use_is_built_and_not_gone(shop):
    shop.write("web.py", 'accept = environ["HTTP_ACCEPT"]\n')
    shop.write("tests/test_web.py", 'get({"HTTP_ACCEPT": "*"})\n')
    shop.write("docs/web.md", "# Web\n\nSend `HTTP_ACCEPT`.\n")
    record(shop.root, "Serve")
    shop.write("web.py", 'accept = environ["HTTP_" + name]\n')
    assert not untrue(shop.ask("Review my changes"))


def test_a_moved_definition_is_not_gone_and_unsaved_text_counts(shop):
    shop.write("limits.py", "RETRY_LIMIT = 3\n")
    shop.write("pay.py", PAY.replace("RETRY_LIMIT = 3\n", ""))
    answer = shop.ask("Review my changes")
    assert "Removed" not in answer.text and not untrue(answer)
    shop.engine.edited(shop.root / "limits.py", "RETRY_LIMIT = 4\n")
    assert list(untrue(shop.ask("Review my changes"))) == ["docs/guide.md:5"]


def test_the_commands_and_their_ranges(shop, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.chdir(shop.root)
    git(shop.root, "branch", "-M", "main")
    git(shop.root, "checkout", "-qb", "retries")
    record(shop.root, "Try harder", {"pay.py": PAY.replace("LIMIT = 3", "LIMIT = 7")})
    assert "No indexed file has changed" in run("changes", "--strict").stdout
    for written in ("main", "main..retries", "main...", "HEAD~1"):
        result = run("changes", written, "--strict")
        assert (result.exit_code, "docs/guide.md:5" in result.stdout) == (1, True)
    assert [run("changes", *words).exit_code for words in (["main"], ["nowhere"], ["--", "--all"])] == [
        0,
        2,
        2,
    ]
    assert "Added: " in run("changes", "since", "2001-01-01").stdout
    assert list(untrue(shop.ask("What does this branch change?"))) == ["docs/guide.md:5"]
    assert "desk.py" in {
        one["path"] for one in json.loads(run("impact", "pay.py:15", "--json").stdout)["citations"]
    }


def test_without_a_repository_there_is_nothing_to_compare(workspace):
    with pytest.raises(IbidError, match="no git history"):
        workspace(FILES).ask("Review", changes="")
