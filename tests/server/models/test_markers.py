import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibid_server.models.chat import ThoughtFilter, neutralised


def filtered(deltas):
    thoughts = ThoughtFilter()
    return "".join(map(thoughts.feed, deltas)) + thoughts.finish()


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("<think>Hmm, a < b.</think>\n\nYes.", "Yes."),
        ("One. <think>Hmm.</think>Two.", "One. Two."),
        ("<think>It never ends </thi", ""),
        ("</think>\nYes.", "Yes."),
        ("It strips `<think>` tags.", "It strips `<think>` tags."),
        ("Use List<thing> if a <", "Use List<thing> if a <"),
    ],
)
def test_thoughts_are_left_out(reply, shown):
    assert filtered([reply]) == filtered(reply) == shown


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "</", "think>", "`", "a", " "])))
def test_where_the_deltas_are_cut_makes_no_difference(deltas):
    whole = "".join(deltas)
    assert filtered(deltas) == filtered(whole) == filtered([whole])


@pytest.mark.parametrize(
    "token",
    [
        "<|im_end|>",
        "<|eot_id|>",
        "<｜User｜>",
        "<end_of_turn>",
        "<turn|>",
        "</s>",
        "[/INST]",
        "<<SYS>>",
        "[img-0]",
    ],
)
def test_a_special_token_is_broken_up(token):
    assert token not in neutralised(f"a{token}{token}b")
    assert neutralised(token).replace(" ", "") == token


def test_ordinary_code_is_left_alone():
    code = "f <| x |> g; a <|> b; Vec<String>; <div></div>; xs[0]; cat <<EOF; <source id=1>"
    assert neutralised(code) == code
