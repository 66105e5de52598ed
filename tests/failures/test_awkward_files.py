"""Odd names, encodings and contents, from the disk to a hit, a citation and a hover."""

import os
from urllib.parse import quote

import pytest
from pygls.uris import to_fs_path
from support.disk import write
from support.lsp import ReplyError, eventually

from ibid_server.lsp.session import path_of

CODE = "import ledger\n\n\ndef rembourser(café):\n" + "    ledger.credit(café)  # déjà payé\n" * 3
SAVED_AS = {
    "bom": CODE.encode("utf-8-sig"),
    "utf16": CODE.encode("utf-16"),
    "cp1252": CODE.encode("cp1252"),
    "crlf": CODE.replace("\n", "\r\n").encode(),
    "cr": CODE.replace("\n", "\r").encode(),
    "mixed": CODE.replace("\n", "\r\n", 1).replace(":\n", ":\r").encode(),
}
ODD_NAMES = ["it's.py", 'say "so".py', "100%25.py", "#1 a+b?.py", "résumé.py", "文档/支付.py", "[id].py"]


def test_every_encoding_and_line_end_gives_the_clean_file_s_hits(workspace):
    ws = workspace({f"{name}/pay.py": data for name, data in {"clean": CODE, **SAVED_AS}.items()})
    found = {}
    for hit in ws.search("déjà payé", limit=50):
        found.setdefault(hit.path, []).append((hit.start_line, hit.end_line, hit.text, hit.symbol))
    assert found["clean/pay.py"][0][1] == 7
    assert list(found.values()) == [found["clean/pay.py"]] * (len(SAVED_AS) + 1)


def test_only_the_editor_s_line_ends_count_in_a_citation(workspace, scripted_ollama):
    above = "# a\x0cb\u2028c\x85d\x0be\r\n\x0c\r"
    ws = workspace({"pay.py": above + "RETRY_LIMIT = 5\n"}, ollama_host=scripted_ollama.host)
    scripted_ollama.reply("`RETRY_LIMIT` is 5.")
    [citation] = ws.ask("What is `RETRY_LIMIT`?").citations
    assert (citation.start_line, citation.end_line, citation.quote) == (3, 3, "RETRY_LIMIT = 5")
    ws.write("pay.py", above + ws.read("pay.py"))
    assert ws.engine.tracker().locate(citation.anchor).start_line == 5


def test_secrets_are_in_no_hit_and_the_status_says_why(workspace):
    key = "-----BEGIN PRIVATE KEY-----\n" + "QUJD" * 16 + "\n-----END PRIVATE KEY-----\nledger\n"
    secrets = {".env": "ledger=1\n", "deploy.txt": key, ".aws/credentials": "ledger=1\n"}
    ws = workspace(secrets | {"pay.py": CODE})
    assert ws.paths("ledger") == ["pay.py"]
    assert {it.path for it in ws.engine.status().skipped if "index_secrets" in it.reason} == secrets.keys()


def test_no_kind_of_line_is_lost_to_search(workspace):
    gap = "def first():\n" + "    work()\n" * 30
    ws = workspace(
        {
            "a.py": f"import aardvark\n\nBADGER = 1\n\n{gap}\n# cheetah\n\n{gap}\ndef dingo(): 1\n",
            "broken.py": "def (((:\n  egret ]]\n",
            "unknown.zzz": "ferret := 1\n",
            "long.md": "Some words go here. " * 1000 + "gazelle\n",
        }
    )
    for word in ("aardvark", "BADGER", "cheetah", "dingo", "egret", "ferret", "gazelle"):
        assert word in ws.search(word)[0].text


def test_a_bundle_and_a_huge_log_are_skipped_with_their_reasons(workspace):
    ws = workspace({"pay.py": CODE, "app.js": "function a(b){return b+1};" * 999, "run.log": "started\n"})
    os.truncate(ws.root / "run.log", 2_000_000_000)
    reasons = {skipped.path: skipped.reason for skipped in ws.engine.status().skipped}
    assert reasons.keys() == {"app.js", "run.log"}
    assert "minified" in reasons["app.js"] and "max_file_bytes" in reasons["run.log"]


def test_questions_in_other_languages_are_answered(workspace):
    notes = {
        "zh.md": ("退款会在三天内到账。", "退款几天到账？"),
        "ja.md": ("返金は三日以内に行われます。", "返金はいつ行われますか？"),
        "ru.md": ("Возврат денег занимает три дня.", "Сколько занимает возврат денег?"),
        "fr.md": (
            "Le remboursement est crédité sous trois journées.",
            "Quand le remboursement est-il crédité ?",
        ),
    }
    ws = workspace({path: note for path, (note, _) in notes.items()})
    for path, (_, question) in notes.items():
        answer = ws.ask(question, generate=False)
        assert (answer.kind, [citation.path for citation in answer.citations[:1]]) == ("quoted", [path])


def test_a_windows_drive_is_one_place_however_the_editor_spells_it():
    spellings = ["file:///c%3A/My%20Code/a.py", "file:///C:/My%20Code/a.py", "file:///c:/My Code/a.py"]
    assert {path_of(uri).as_posix() for uri in spellings} == {"c:/My Code/a.py"}


@pytest.mark.slow
def test_odd_names_in_a_linked_folder_keep_the_editor_s_own_uris(tmp_path, editor):
    real = write(tmp_path / "real", {name: f"def animal{n}(): ...\n" for n, name in enumerate(ODD_NAMES)})
    (root := tmp_path / "my link #1").symlink_to(real)
    (real / "loop").symlink_to(real)
    (real / "outside").symlink_to(write(tmp_path / "elsewhere", {"secret.py": "def animal0(): ...\n"}))
    os.mkfifo(real / "pipe.py")
    client = editor(root)

    def files_with(word):
        hits = client.request("ibid/search", {"query": word})["hits"]
        return [to_fs_path(hit["uri"]) for hit in hits if word in hit["text"]]

    for number, name in enumerate(ODD_NAMES):
        assert files_with(f"animal{number}") == [str(root / name)]
        assert (root / name).as_uri() in client.hover(root / name, 0, 5)
        write(real, {name: "def giraffe(): ...\n"})
        eventually(lambda: files_with("giraffe"), [str(root / name)])
        [citation] = client.request("ibid/ask", {"question": "giraffe", "generate": False})["citations"]
        assert client.request("ibid/locate", {"anchor": citation["anchor"]})["uri"] == (root / name).as_uri()
        write(real, {"stays.py": "x = 1\n"})
        (real / name).unlink()
        eventually(lambda: files_with("giraffe"), [])


@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "codec"), [("utf-16", "utf-16-le"), ("utf-32", "utf-32-le")])
def test_hover_counts_cjk_and_emoji_in_the_agreed_units(tmp_path, editor, encoding, codec):
    before = 'print("支付😀𠮷😀😀", a, '
    root = write(tmp_path, {"it's.py": "def a(): ...\ndef b(): ...\ndef c(): ...\n"})
    client = editor(root, capabilities={"general": {"positionEncodings": [encoding]}})
    # Neovim leaves more characters of a URI unescaped than VS Code does.
    document = {"uri": "file://" + quote(str(root / "it's.py"), safe="/'")}
    text = (root / "it's.py").read_text() + before + "b, c)\n"
    opened = {**document, "languageId": "python", "version": 1, "text": text}
    client.notify("textDocument/didOpen", {"textDocument": opened})
    column = len(before.encode(codec)) // len("a".encode(codec))
    assert "def b()" in client.hover(root / "it's.py", 3, column)


@pytest.mark.slow
def test_the_home_folder_is_refused_until_the_user_allows_it(tmp_path, editor):
    home = write(tmp_path / "me", {"pay.py": CODE, ".ibid.toml": ""})
    client = editor(home, HOME=str(home))
    with pytest.raises(ReplyError, match=r"too broad.*allow_broad_root"):
        client.paths("ledger")
    assert client.request("ibid/status")["state"] == "error"
    client.notify("workspace/didChangeConfiguration", {"settings": {"ibid": {"allowBroadRoot": True}}})
    eventually(lambda: client.request("ibid/status")["state"], "ready")
    assert client.paths("ledger") == ["pay.py"]
