import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid_indexer.terms import Field, packed_terms, terms, whole_id, word_parts


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("getUserName", ["get", "user", "name"]),
        ("HTTPServer", ["http", "server"]),
        ("parseURLs", ["parse", "urls"]),
        ("__MAX_SIZE", ["max", "size"]),
        ("sha256", ["sha", "256"]),
        ("größeÄndern", ["grosse", "andern"]),
    ],
)
def test_identifiers_split_into_words(word, parts):
    assert word_parts(word) == parts


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("get_user", "getUser"),
        ("retries", "retry"),
        ("café", "CAFE"),
        ("cafe\u0301", "café"),
        ("платежи", "платежей"),
        ("ｒｅｔｒｙ", "retry"),
    ],
)
def test_spellings_of_one_word_share_their_terms(one, other):
    assert terms(one) == terms(other) != []


def test_a_word_is_found_inside_a_sentence_without_spaces():
    assert set(terms("退款")) <= set(terms("订单退款需要三天"))


def test_a_name_is_found_inside_a_sentence_without_spaces():
    assert set(terms("refund_order")) <= set(terms("调用refund_order即可"))


@given(st.text(st.sampled_from("aB_9 .-é́文档ж\n"), max_size=40))
def test_packed_terms_are_the_ids_of_the_terms(text):
    expected = [whole_id(Field.BODY, term) for term in terms(text)]
    assert np.frombuffer(packed_terms(Field.BODY, text), "<u8").tolist() == expected
