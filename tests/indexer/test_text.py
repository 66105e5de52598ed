import codecs
import random
import struct

import pytest

from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, encoding_of, split_lines


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_gives_the_same_text(encoding):
    text = "# Café\r\nA “quoted” price of 5 €\n"
    assert decode(text.encode(encoding)) == text


LEGACY = {
    "gbk": "订单退回后三天内退款。",
    "shift_jis": "注文が返品されたら三日以内に返金します。",
    "cp1251": "Деньги возвращаются в течение трёх дней.",
    "cp1252": "Le remboursement a lieu dès que la commande est reçue.",
    "cp1250": "Pieniądze są zwracane w ciągu trzech dni od złożenia wniosku.",
    "euc_kr": "주문이 반품되면 사흘 안에 환불합니다.",
}


@pytest.mark.parametrize("encoding", LEGACY)
@pytest.mark.parametrize("lines_above", [0, 30_000])
def test_a_legacy_encoding_is_read_wherever_its_first_letter_stands(encoding, lines_above):
    text = "total = 0\n" * lines_above + f"# {LEGACY[encoding]}\ndef refund(order): ...\n"
    data = text.encode(encoding)
    assert decode(data).splitlines()[-2] == f"# {LEGACY[encoding]}"
    assert text.encode(encoding_of(data)) == data


@pytest.mark.parametrize(
    "text", ["", "é", "# coding: latin-1\nname = 'é'\n", "%PDF-1.4 opens a PDF.\n", "GIF89a", "a\ufffd\n"]
)
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("words", ["£5", "naïve", "5 µs", "déjà vu", "± 3", "è vero", "§ 3", "“½ cup”"])
def test_one_or_two_letters_among_code_are_windows_1252(words):
    text = f"import os\n# {words}\ndef refund(order): ...\n"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("# テスト\n", "shift_jis"), ("# coding: cp1250\n# Michał\n", "cp1250")]
)
def test_few_letters_keep_a_wide_or_declared_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("head", "words", "encoding"),
    [
        ('<meta charset="iso-8859-2">', "Łódź", "iso-8859-2"),
        ('<META HTTP-EQUIV="Content-Type"\nCONTENT="text/html; CHARSET=ISO-8859-5">', "Привет", "iso-8859-5"),
        ('<?xml version="1.0" encoding="ISO-8859-15"?>', "5 €", "iso-8859-15"),
        ("<meta charset=iso-8859-1>", "“café”", "cp1252"),
        ("<meta charset=utf-8>", "Le café est fermé.", "cp1252"),
        ("<meta charset=iso-8859-2>", "Łódź", "utf-8"),
        ("<meta charset=iso-8859-2>", "Łódź", "utf-16"),
    ],
)
def test_a_declared_charset_counts_unless_the_bytes_deny_it(head, words, encoding):
    text = f"{head}\n<p>{words}</p>\n"
    assert decode(text.encode(encoding)) == text


def test_a_big_endian_mark_is_obeyed():
    assert decode(codecs.BOM_UTF16_BE + "笔记".encode("utf-16-be")) == "笔记"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Возврат денег\n", "# 退款\n订单一退回就退款。\n", "words"])
def test_utf16_without_a_mark_is_read_in_any_script(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_stray_byte_leaves_the_rest_in_utf8():
    assert decode("café ".encode() + b"\xff end") == "café \ufffd end"


@pytest.mark.parametrize(
    "data",
    [
        b"\0" * 64,
        b"\x7fELF\x02\x01\x01\0\0\0",
        "# Zürich queue\n\nOne  \0stray zero in a short note!\n".encode(),
        b"some text\0and more of it, after a zero",
        struct.pack("<200H", *range(1, 201)),
        random.Random(0).randbytes(4000),
        random.Random(0).randbytes(4000).replace(b"\0", b""),
    ],
    ids=["zeros", "program", "a stray zero", "one zero", "numbers", "noise", "noise without zeros"],
)
def test_binary_data_is_refused(data):
    with pytest.raises(SkippedError, match="binary"):
        decode(data)


@pytest.mark.parametrize("text", ["\x1b[31méchec\x1b[0m de la connexion\n", "Le café est prêt.\r\n\x1a"])
def test_colours_and_ctrl_z_do_not_make_windows_text_binary(text):
    assert decode(text.encode("cp1252")) == text


def test_a_coloured_log_is_text():
    assert decode(b"\x1b[31mfail\x1b[0m\n" * 9) == "\x1b[31mfail\x1b[0m\n" * 9


def test_lines_end_at_lf_crlf_and_cr_only():
    assert split_lines("a\r\nb\rc\nd\fe\u2028f\x85g\n") == ["a", "b", "c", "d\fe\u2028f\x85g", ""]


def test_a_stray_nul_in_text_is_named():
    with pytest.raises(SkippedError, match="a NUL character"):
        decode(b"The ferry sails at six.\n" * 9 + b"\0")
