"""Which questions get an exact answer."""

from support import worlds
from support.exact import said

CALLERS = [
    "callers of refund",
    "Where is `refund` called from?",
    "Which functions call refund()?",
    "How many functions call `refund`?",
    "Who calls the refund function?",
    "Who calls `refund` outside the tests?",
    "I want to delete it. Who calls `refund`?",
]
ONLY_LOOK_EXACT = [
    "What is `refund`?",
    "What is `refund` used for?",
    "Who calls `refund` first?",
    "Who never calls `refund`?",
    "Which functions do not call `refund`?",
    "Who calls `refund` and `charge`?",
    "Who calls `refund` indirectly?",
    "Who calls `refund`? Explain why.",
    "What arguments is `refund` called with?",
    "What does `charge` call?",
    "What calls does `charge` make?",
    "Which error does the code raise in `refund`?",
    "When is PayError raised?",
    "Where should I call `refund`?",
    "Who raises describe?",
    "Where is the order read?",
    "Who calls `nothing_here`?",
    "Who calls `refund`? " + "a " * 1_000,
]


def test_wordings_of_one_question(workspace):
    ws = workspace(worlds.PYTHON)
    assert [one for one in CALLERS if not said(ws, one).startswith("refund is called in charge,")] == []


def test_questions_that_only_look_exact(workspace):
    ws = workspace(worlds.PYTHON)
    assert [one[:80] for one in ONLY_LOOK_EXACT if said(ws, one)] == []


def test_deep_nesting_and_unclosed_text_are_answered(workspace):
    nested = "".join(f"{' ' * depth}if (a) {{\n" for depth in range(600)) + " " * 600 + "do_it();\n"
    files = {"deep.js": f"function do_it() {{}}\n{nested}" + "}\n" * 600, "open.js": "/* do_it(\n" * 500}
    assert said(workspace(files), "Who calls do_it?").startswith("do_it is called in deep.js.")


def test_the_noun_after_which_may_name_what_the_heirs_are(workspace):
    ws = workspace({"a.py": "class Codec: ...\n\n\nclass Gzip(Codec): ...\n"})
    assert said(ws, "Which compressors extend `Codec`?") == "Codec is extended by Gzip."
