import pytest
from support.disk import write
from support.lsp import ReplyError

FILES = {
    "pay.py": "def refund(order):\n    return order.total\n",
    "shop.py": 'def cancel(order):\n    print("😀😀😀😀😀😀😀😀", refund(order))\n',
}


def test_the_chat_s_methods_answer_over_the_wire(editor, tmp_path):
    client, shop = editor(write(tmp_path, FILES)), (tmp_path / "shop.py").as_uri()
    assert "Where is `refund` used?" in client.request("ibid/starters", {})["questions"]
    assert client.request("ibid/complete", {"word": "@ref"}) == {
        "items": [{"text": "@refund", "kind": "symbol", "detail": "function in pay.py"}]
    }
    diagram = client.request("ibid/connections", {"uri": shop, "line": 2, "column": 35})
    assert diagram == client.request("ibid/connections", {"symbol": "refund"})
    assert [(node["id"], node["name"]) for node in diagram["nodes"]] == [(1, "refund"), (2, "cancel")]
    assert diagram["edges"] == [{"source": 2, "target": 1, "kind": "call"}]
    related = client.request("ibid/related", {"uri": shop, "startLine": 1, "endLine": 2})
    assert [hit["path"] for hit in related["hits"]] == ["pay.py"]
    with pytest.raises(ReplyError, match="The known values are python"):
        client.request("ibid/search", {"query": "refund lang:go"})


def test_references_take_filters_a_limit_and_other_spellings(tmp_path, editor):
    client = editor(write(tmp_path, {"a.py": "MAX_FEE = 1\n", "b.yaml": "max-fee: 1\n", "c.md": "MAX_FEE"}))
    params = {"name": "MAX_FEE", "follow": True, "filters": ["-lang:py"], "limit": 1}
    found = client.request("ibid/references", params)
    assert ([(one["role"], one["text"]) for one in found["references"]], found["total"]) == (
        [("config", "max-fee: 1")],
        2,
    )
