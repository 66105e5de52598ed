import json

import pytest
from support.disk import write
from support.lsp import ReplyError


def test_an_oversized_message_is_refused_by_its_id_and_the_next_is_answered(editor, tmp_path):
    client = editor(write(tmp_path, {"pay.py": "def refund(): ...\n"}), IBID_MAX_MESSAGE_BYTES="100000")
    method, params = {"method": "ibid/search"}, {"params": {"id": 7, "query": "x" * 200_000}}
    for message in ({"id": 501, **method, **params}, {**method, **params, "id": "last", "jsonrpc": "2.0"}):
        client.send_bytes(json.dumps(message).encode())
        with pytest.raises(ReplyError, match=r"over 100,000 bytes.*`max_message_bytes`") as refusal:
            client.reply(message["id"])
        assert refusal.value.data["cure"] == {"setting": "max_message_bytes"}
    client.notify("ibid/search", {"query": "x" * 200_000})
    assert "over 100,000 bytes" in client.wait_for(lambda one: "method" in one)["params"]["message"]
    assert client.paths("refund") == ["pay.py"]


@pytest.mark.parametrize("header", [b"content-length:", b'the rest"}Content-Length: '])
def test_a_header_is_found_in_any_case_and_behind_a_miscounted_message(editor, tmp_path, header):
    client, body = editor(tmp_path), b'{"jsonrpc": "2.0", "id": "odd", "method": "ibid/status"}'
    client.process.stdin.write(b"%s%d\r\n\r\n%s" % (header, len(body), body))
    client.process.stdin.flush()
    assert client.reply("odd")["files"] == 0
