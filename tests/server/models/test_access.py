"""A team's Ollama, behind a proxy on loopback that has TLS and asks for a token."""

import asyncio
import ipaddress
import logging
import os
import ssl
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from support.scripted_ollama import Refusal
from support.team import bytes_in

from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.models.access import remote_host, token_for
from ibid_server.models.server_choice import find_server

TOKEN = "swordfish-1234"


def self_signed(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Team")
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (folder / "ca.pem").write_bytes(
        builder.add_extension(address, False).sign(key, hashes.SHA256()).public_bytes(pem)
    )
    (folder / "key.pem").write_bytes(key.private_bytes(pem, form, serialization.NoEncryption()))
    return folder / "ca.pem", folder / "key.pem"


async def copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()


@pytest.fixture
def proxy(tmp_path, scripted_ollama):
    async def serve(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if f"\r\nAuthorization: Bearer {TOKEN}\r\n".encode() not in head:
            writer.write(b"HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n")
            return writer.close()
        replies, requests = await asyncio.open_connection("127.0.0.1", scripted_ollama.server_port)
        requests.write(head)
        await asyncio.gather(copy(reader, requests), copy(replies, writer))

    async def run():
        async with server:
            await stopping.wait()

    files, tls = self_signed(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*files)
    with asyncio.Runner() as runner:
        server, stopping = runner.run(asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)), asyncio.Event()
        (thread := threading.Thread(target=runner.run, args=[run()])).start()
        yield {
            "ollama_host": f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}",
            "ollama_ca_file": str(files[0]),
        }
        runner.get_loop().call_soon_threadsafe(stopping.set)
        thread.join()


def test_an_answer_comes_over_tls_and_the_token_is_written_nowhere(
    proxy, scripted_ollama, workspace, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("IBID_OLLAMA_TOKEN", TOKEN)
    ws = workspace({"pay.py": "def refund(order):\n    return order.total\n"}, **proxy)
    scripted_ollama.reply("It returns the total.")
    assert ws.ask("What does refund return?").kind == "generated"
    scripted_ollama.reply(Refusal(f"upstream refused Bearer {TOKEN}"))
    answer = ws.ask("What does refund return?", fresh=True)
    assert "upstream refused" in answer.notices[0]
    written = (
        f"{answer} {caplog.text} {find_server(Settings(**proxy))} {bytes_in(Path(os.environ['IBID_HOME']))}"
    )
    assert "upstream refused" in written and TOKEN not in written


def test_each_fault_of_access_is_named(proxy, tmp_path, scripted_ollama):
    def fault(**settings):
        with pytest.raises(ModelError) as error:
            find_server(Settings(**proxy | settings))
        return str(error.value)

    file = tmp_path / "token"
    assert "(HTTP 401). Set IBID_OLLAMA_TOKEN" in fault()
    assert "names no readable" in fault(ollama_token_file=str(file))
    file.write_text("wrong")
    assert "Ask for a valid token" in fault(ollama_token_file=str(file))
    file.write_text("two\nlines")
    assert "not one word" in fault(ollama_token_file=str(file))
    assert "is not trusted" in fault(ollama_ca_file="")
    assert "holds no PEM certificate" in fault(ollama_ca_file=str(file))
    assert not scripted_ollama.requests
    file.write_text(f"\ufeff{TOKEN}\r\n", "utf-8")
    assert find_server(Settings(**proxy, ollama_token_file=str(file))).version()


def test_no_secret_is_given_out_for_plain_http_beyond_loopback(monkeypatch):
    with pytest.raises(ModelError, match="unencrypted"):
        token_for("http://me:word@gpu.invalid:80", Settings())
    assert token_for("http://gpu.invalid:80", Settings()) == ""
    monkeypatch.setenv("IBID_OLLAMA_TOKEN", TOKEN)
    for url in ("http://gpu.invalid:80", "http://127.0.0.1.invalid:80", "http://localhost@gpu.invalid:80"):
        with pytest.raises(ModelError, match="unencrypted"):
            token_for(url, Settings())
    assert {token_for(url, Settings()) for url in ("https://gpu.invalid:443", "http://[::1]:80")} == {TOKEN}


@pytest.mark.parametrize(
    ("host", "shown"),
    [
        ("", None),
        ("0.0.0.0:9", None),
        ("localhost:9", None),
        ("a b:c", None),
        ("https://me:pw@gpu", "gpu:443"),
    ],
)
def test_the_status_names_only_another_host(host, shown):
    assert remote_host(Settings(ollama_host=host)) == shown
