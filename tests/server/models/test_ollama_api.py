import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ibid_server.errors import ModelError
from ibid_server.models.access import url_of
from ibid_server.models.api import RefusedError
from ibid_server.models.ollama_server import OllamaServer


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
    assert "word" not in str(OllamaServer(url_of("https://me:word@box")).not_running())


def test_ollamas_words_become_one_harmless_line():
    assert str(RefusedError("bad\n\x1b[2Jnews.")) == "Ollama failed: bad [2Jnews. Run `ibid doctor`."


@pytest.mark.parametrize(
    ("login", "token", "sent"), [("", "", None), ("", "ours", "Bearer ours"), ("a:b@", "", "Basic YTpi")]
)
def test_a_host_gets_its_own_credentials_and_never_the_key_for_ollamas_cloud(
    scripted_ollama, monkeypatch, login, token, sent
):
    monkeypatch.setenv("OLLAMA_API_KEY", "for-the-cloud")
    assert OllamaServer(url_of(login + scripted_ollama.host), token=token).version()
    assert scripted_ollama.credentials == [sent]


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ALL_PROXY", "socks5://{}"),
        ("ALL_PROXY", "socks://{}"),
        ("HTTP_PROXY", "http://{}"),
        ("OLLAMA_HOST", "{}:port"),
        ("SSL_CERT_FILE", "missing.pem"),
    ],
)
def test_no_variable_keeps_the_package_from_loading(scripted_ollama, closed_host, variable, value):
    code = f"from ibid_server.models.ollama_api import OllamaApi; print(OllamaApi('http://{scripted_ollama.host}').version())"
    environment = os.environ | {"NO_PROXY": "", "no_proxy": "", variable: value.format(closed_host)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "0.24.0\n"


@pytest.fixture
def gateway():
    """Answers every POST with an error page whose status is the path's first part."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(int(self.path.split("/")[1]))
            self.send_header("Location", "/401/")
            self.end_headers()
            self.wfile.write(b"<html>Sorry</html>")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("status", [307, 502])
def test_a_redirect_or_an_error_page_is_not_taken_for_ollama(gateway, status):
    server = OllamaServer(f"{gateway}/{status}")
    for call in (lambda: server.embed("m", ["a"]), lambda: server.pull("m", lambda *_: None)):
        with pytest.raises(ModelError, match=rf"does not reply like Ollama \(HTTP {status}\)"):
            call()
