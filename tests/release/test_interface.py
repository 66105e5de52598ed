"""A program that was written against a release keeps working."""

import json

import pytest
from release.calls import CALLS
from release.declared import declared
from release.facts import broken, extension_facts, fields
from release.user import HERE, RELEASES, read_json


@pytest.fixture
def interface(release):
    return read_json(release / "interface.json")


def test_there_is_a_release_to_compare_with():
    assert RELEASES


def test_commands_flags_settings_and_public_functions_remain(interface):
    assert broken(interface["declared"], declared()) == []


def test_the_extensions_commands_and_settings_remain(interface):
    assert broken(interface["extension"], extension_facts(HERE.parents[1] / "vscode-extension")) == []


@pytest.mark.parametrize("part", CALLS)
def test_calls_work_and_their_results_keep_their_fields(interface, user, part):
    assert broken(interface[part], CALLS[part](user)) == []


def test_each_switch_and_number_is_still_read_from_its_variable(interface, user, monkeypatch):
    defaults = dict(fact.split(" = ") for fact in interface["declared"]["settings"])
    for name in [name for name, default in defaults.items() if isinstance(json.loads(default), int)]:
        with monkeypatch.context() as patch:
            patch.setenv(variable := f"IBID_{name.upper()}", "nonsense")
            status, _, errors = user.execute(["status", "--root", str(user.root)])
        assert status == 1 and variable in errors


@pytest.mark.parametrize(
    ("result", "faults"),
    [
        ({"hits": [{"path": "a", "rank": 1}], "error": "No", "more": True}, []),
        ({"hits": [{}], "error": None}, ["search lost `$.hits[].path: string`"]),
        ({"hits": [{"path": 1}], "error": None}, ["search lost `$.hits[].path: string`"]),
        ({"hits": [{"path": "a"}]}, ["search lost `$.error`"]),
    ],
)
def test_a_field_may_be_added_but_not_removed_or_retyped(result, faults):
    released = {"search": list(fields({"hits": [{"path": "a"}], "error": None}))}
    assert broken(released, {"search": list(fields(result))}) == faults


def test_a_command_may_be_added_or_ask_for_less_but_not_go_or_ask_for_more():
    released = {"ask": ["requires question"]}
    assert broken(released, {"ask": [], "refs": ["requires name"]}) == []
    assert broken(released, {}) == ["ask is gone"]
    assert broken(released, {"ask": ["requires model"]}) == ["ask now requires model"]
