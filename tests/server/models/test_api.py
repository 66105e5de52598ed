import pytest

from ibid_server.errors import ModelError
from ibid_server.models.api import RefusedError, Server, url_of


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("box", "http://box:11434"),
        (" 'box:1' ", "http://box:1"),
        (":1234", "http://127.0.0.1:1234"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("::1", "http://[::1]:11434"),
        ("[::]:9", "http://[::1]:9"),
        ("http://box", "http://box:80"),
        ("https://me:word@box/ollama/", "https://me:word@box:443/ollama"),
    ],
)
def test_a_host_is_read_as_ollama_reads_it(host, url):
    assert url_of(host) == url


@pytest.mark.parametrize(
    "host", ["box:port", "box:99999", "ftp://box", "ftp://box:21", "[::1", "a box", "a..b"]
)
def test_a_malformed_host_is_named(host):
    with pytest.raises(ModelError, match=r"is not an address\. Set OLLAMA_HOST"):
        url_of(host)


def test_a_message_holds_no_password():
    assert "word" not in str(Server(url_of("https://me:word@box")).not_running())


def test_ollamas_words_become_one_harmless_line():
    assert str(RefusedError("bad\n\x1b[2Jnews.")) == "Ollama failed: bad [2Jnews. Run `ibid doctor`."
