"""What `impact` says of the lines that it is not sure of, and of those that it did not read."""

from support.exact import said

from ibid_server.evidence.impact import MOST_FILES_OF_ONE, MOST_FOLLOWED

BANKS = """\
class Bank:
    def settle(self): ...

class SlowBank(Bank):
    def settle(self): ...

def any_bank(bank: Bank):
    bank.settle()

def slow_bank(bank: SlowBank):
    bank.settle()
"""


def impact(ws, name):
    return ws.ask(f"What breaks if I change {name}?").text.replace("`", "")


def test_a_call_on_a_base_may_run_an_override_but_not_the_reverse(workspace):
    ws = workspace({"bank.py": BANKS})
    assert "Used directly: any_bank." in impact(ws, "Bank.settle")
    of_the_override = impact(ws, "SlowBank.settle")
    assert "Used directly: any_bank and slow_bank." in of_the_override
    assert of_the_override.count("(through a base or an override)") == 1


def test_a_name_with_many_meanings_is_listed_apart_and_never_called_unused(workspace):
    ws = workspace(
        {
            "a.py": "class Cache:\n    def get(self): ...\nclass Shelf:\n    def get(self): ...\n",
            "b.py": "def load(store):\n    return store.get()\n",
        }
    )
    text = impact(ws, "Cache.get")
    assert "Only the name matches, and it may well mean something else, in load." in text
    assert "(by name alone)" in text and "Used directly" not in text and "No use" not in text


def test_it_says_which_users_it_did_not_follow(workspace):
    users = "".join(f"def user_{n}():\n    core()\n" for n in range(MOST_FOLLOWED + 2))
    far = {f"far_{n}.py": "from a import user_0\nuser_0()\n" for n in range(MOST_FILES_OF_ONE)}
    text = impact(workspace({"a.py": f"def core(): ...\n{users}", **far}), "core")
    assert "The uses of 2 more functions were not followed." in text
    assert "Not every file that may use user_0 was read." in text


def test_a_suite_s_setup_is_no_test(workspace):
    suite = "from a import core\nclass CoreTests:\n    def setUp(self):\n        core()\n"
    suite += "    def test_it(self):\n        core()\n"
    assert "Tests: test_it." in impact(workspace({"a.py": "def core(): ...\n", "test_a.py": suite}), "core")


def test_many_test_files_are_counted_but_not_read(workspace):
    tests = {f"tests/test_{n}.py": "from a import do_it\ndo_it()\n" for n in range(9)}
    ws = workspace({"a.py": "def do_it(): ...\ndef run():\n    do_it()\n", **tests})
    assert said(ws, "Who calls do_it?") == (
        "do_it is called in run. Tests, examples and data have the name in 9 more files."
    )


def test_a_constructor_is_reached_by_making_its_class_and_not_by_naming_it(workspace):
    code = "def core(): ...\nclass Cart:\n    def __init__(self):\n        core()\n"
    code += "def make():\n    return Cart()\ndef show(cart: Cart): ...\n"
    assert "2 calls away: make." in impact(workspace({"a.py": code}), "core")


def test_a_file_of_no_known_language_matches_by_name_alone(workspace):
    ws = workspace({"a.py": "def do_it(): ...\n", "run.xyz": "then do_it()\n"})
    assert "run.xyz:1: then do_it() (by name alone)" in impact(ws, "do_it")
